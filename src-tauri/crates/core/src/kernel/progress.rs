//! Reports of long work, through which its door can also cancel it.

use super::{Code, Result, Seq};

const EVENTS_PER_REPORT: Seq = 4096;

type Listener = dyn Fn(u64, Option<u64>) -> bool + Send + Sync;

/// How long work reports to its door, and learns that it was cancelled.
#[derive(Default)]
pub struct Progress(Option<Box<Listener>>);

impl Progress {
    /// `listener` gets the units done and their total, and returns false to cancel.
    pub fn new(listener: impl Fn(u64, Option<u64>) -> bool + Send + Sync + 'static) -> Progress {
        Progress(Some(Box::new(listener)))
    }

    /// For a walk through a whole trail, where a report of each event would slow it down.
    pub fn report_event(&self, seq: Seq, last: Seq) -> Result<()> {
        if seq % EVENTS_PER_REPORT != 0 {
            return Ok(());
        }
        self.report(seq as u64, Some(last as u64))
    }

    pub fn report(&self, done: u64, total: Option<u64>) -> Result<()> {
        if let Some(listener) = &self.0
            && !listener(done, total)
        {
            let hint = "What was finished is kept. Run it again to go on.";
            return Err(Code::Cancelled.because("cancelled").hint(hint));
        }
        Ok(())
    }
}
