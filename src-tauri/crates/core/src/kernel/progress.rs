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
        match seq % EVENTS_PER_REPORT {
            0 => self.report(seq as u64, Some(last as u64)),
            _ => Ok(()),
        }
    }

    pub fn report(&self, done: u64, total: Option<u64>) -> Result<()> {
        match &self.0 {
            Some(listener) if !listener(done, total) => Err(Code::Cancelled
                .because("cancelled")
                .hint("What was finished is kept. Run it again to go on.")),
            _ => Ok(()),
        }
    }
}
