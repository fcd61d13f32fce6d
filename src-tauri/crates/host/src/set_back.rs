//! A host for the sample team, whose story begins in the past.

use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering};

use jiff::{SignedDuration, Timestamp};

use crate::{Host, Process};

/// A machine whose clock can be set back, to give a made-up team a past.
pub struct SetBack {
    pub real: Arc<dyn Host>,
    millis: AtomicI64,
}

impl SetBack {
    pub fn new(real: Arc<dyn Host>) -> Arc<SetBack> {
        Arc::new(SetBack { real, millis: AtomicI64::default() })
    }

    /// From now on the clock is this far behind the real one.
    pub fn by(&self, millis: i64) {
        self.millis.store(millis, Ordering::Relaxed);
    }
}

impl Host for SetBack {
    fn now(&self) -> Timestamp {
        self.real.now() - SignedDuration::from_millis(self.millis.load(Ordering::Relaxed))
    }

    fn fill_random(&self, bytes: &mut [u8]) {
        self.real.fill_random(bytes);
    }

    fn process(&self, pid: u32) -> Option<Process> {
        self.real.process(pid)
    }

    fn variable(&self, _: &str) -> Option<String> {
        None
    }

    fn login_name(&self) -> String {
        self.real.login_name()
    }
}
