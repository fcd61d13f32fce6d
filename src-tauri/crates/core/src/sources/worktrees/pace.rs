//! How long a survey of work trees may take, and how surveys take turns.

use std::time::{Duration, Instant};

use wakeline_host::FileLock;

use crate::kernel::prelude::*;

/// How long Git may take where nobody waits for it.
const PATIENT: Duration = Duration::from_secs(120);
const LOCK_POLL: Duration = Duration::from_millis(15);

/// How long a survey may take, and whether a read is waiting for it.
#[derive(Clone, Copy)]
pub struct Pace {
    pub deadline: Instant,
    in_read: bool,
}

impl Pace {
    pub fn patient() -> Pace {
        Pace { deadline: Instant::now() + PATIENT, in_read: false }
    }

    pub fn in_read(deadline: Instant) -> Pace {
        Pace { deadline, in_read: true }
    }

    pub fn write(self, call: &Call, work: impl FnOnce(&Writer) -> Result<()>) -> Result<()> {
        if !self.in_read {
            return call.write(work);
        }
        let written = call.write_beside_read(work)?;
        written.ok_or_else(|| Code::Unavailable.because("the trail could not be written promptly"))
    }

    /// One broken work tree must not stop the survey of the others. Running out of time does.
    pub fn tolerate<T>(self, outcome: Result<T>) -> Result<Option<T>> {
        match outcome {
            Err(error) if Instant::now() < self.deadline => {
                tracing::warn!("a work tree was passed over: {error}");
                Ok(None)
            }
            outcome => outcome.map(Some),
        }
    }

    /// Takes turns with other processes, so that an older reading never replaces a newer one.
    pub fn take_turn(self, call: &Call, subject: &Id) -> Result<FileLock> {
        let folder = call.app.home().join("locks");
        let path = folder.join(subject.as_str());
        wakeline_host::create_private_dir(&folder).map_err(Error::file(&folder))?;
        if !self.in_read {
            return FileLock::take(&path).map_err(Error::file(&path));
        }
        loop {
            match FileLock::try_take(&path).map_err(Error::file(&path))? {
                Some(turn) => return Ok(turn),
                None if Instant::now() < self.deadline => std::thread::sleep(LOCK_POLL),
                None => return Err(Code::Unavailable.because("another survey has the turn")),
            }
        }
    }
}
