use super::{Code, Result};

type Listener = dyn Fn(u64, Option<u64>) -> bool + Send + Sync;

/// How long work reports to its door, and learns that it was cancelled.
#[derive(Default)]
pub struct Progress(Option<Box<Listener>>);

impl Progress {
    /// `listener` gets the units done and their total, and returns false to cancel.
    pub fn new(listener: impl Fn(u64, Option<u64>) -> bool + Send + Sync + 'static) -> Progress {
        Progress(Some(Box::new(listener)))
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
