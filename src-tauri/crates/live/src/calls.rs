//! The running calls that a client can cancel.

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use wakeline_core::Progress;

use crate::locked;

#[derive(Default)]
pub struct RunningCalls {
    /// Whether each call has been cancelled, by the id that its client gave it.
    cancelled: Mutex<HashMap<u32, Arc<AtomicBool>>>,
}

impl RunningCalls {
    /// Runs `work`, whose progress goes to `report`. The work is cancelled at its next report after
    /// `cancel(id)`, or when `report` returns false because nobody listens any more.
    pub fn run<T>(
        &self,
        id: u32,
        report: impl Fn(u64, Option<u64>) -> bool + Send + Sync + 'static,
        work: impl FnOnce(&Progress) -> T,
    ) -> T {
        let cancelled = locked(&self.cancelled).entry(id).or_default().clone();
        let progress = Progress::new(move |done, total| {
            report(done, total) && !cancelled.load(Ordering::Relaxed)
        });
        let outcome = work(&progress);
        locked(&self.cancelled).remove(&id);
        outcome
    }

    /// Does nothing if the call has ended.
    pub fn cancel(&self, id: u32) {
        if let Some(cancelled) = locked(&self.cancelled).get(&id) {
            cancelled.store(true, Ordering::Relaxed);
        }
    }
}

#[cfg(test)]
mod tests {
    use wakeline_core::Code;

    use super::*;

    #[test]
    fn cancelling_stops_only_the_running_call_with_that_id() {
        let calls = RunningCalls::default();
        let listening = |_, _| true;
        let error = calls.run(1, listening, |progress| {
            calls.cancel(2);
            progress.report(1, None).unwrap();
            calls.cancel(1);
            progress.report(2, None).unwrap_err()
        });
        assert_eq!(error.code, Code::Cancelled);

        calls.cancel(1);
        calls.run(1, listening, |progress| progress.report(1, None)).unwrap();
    }

    #[test]
    fn a_call_stops_when_nobody_listens() {
        let outcome = RunningCalls::default().run(1, |_, _| false, |call| call.report(1, None));
        assert_eq!(outcome.unwrap_err().code, Code::Cancelled);
    }
}
