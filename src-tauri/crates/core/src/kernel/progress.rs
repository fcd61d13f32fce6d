//! Reports of long work, through which its door can also cancel it.

use super::{Code, Result, Seq};

const EVENTS_PER_REPORT: Seq = 4096;

type Listener = dyn Fn(u64, Option<u64>) -> bool + Send + Sync;

/// How long work reports to its door, and learns that it was cancelled.
#[derive(Default)]
pub struct Progress {
    listener: Option<Box<Listener>>,
    is_withdrawn: Option<Box<dyn Fn() -> bool + Send + Sync>>,
}

impl Progress {
    /// `listener` gets the units done and their total, and returns false to cancel.
    pub fn new(listener: impl Fn(u64, Option<u64>) -> bool + Send + Sync + 'static) -> Progress {
        Progress { listener: Some(Box::new(listener)), is_withdrawn: None }
    }

    /// For a request that its sender can take back at any moment. From then on, the call's check
    /// is killed and it writes nothing.
    pub fn withdrawn_when(is_withdrawn: impl Fn() -> bool + Send + Sync + 'static) -> Progress {
        Progress { listener: None, is_withdrawn: Some(Box::new(is_withdrawn)) }
    }

    pub fn is_withdrawn(&self) -> bool {
        self.is_withdrawn.as_ref().is_some_and(|is_withdrawn| is_withdrawn())
    }

    /// For a walk through a whole trail, where a report of each event would slow it down.
    pub fn report_event(&self, seq: Seq, last: Seq) -> Result<()> {
        if seq % EVENTS_PER_REPORT != 0 {
            return Ok(());
        }
        self.report(seq as u64, Some(last as u64))
    }

    pub fn report(&self, done: u64, total: Option<u64>) -> Result<()> {
        if let Some(listener) = &self.listener
            && !listener(done, total)
        {
            let hint = "What was finished is kept. Run it again to go on.";
            return Err(Code::Cancelled.because("cancelled").hint(hint));
        }
        Ok(())
    }
}
