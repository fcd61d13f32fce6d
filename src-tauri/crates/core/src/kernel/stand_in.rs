//! Keeps a home readable on a disk that takes no write, through a copy of its trail in memory.

use rusqlite::ffi;

use super::{Call, Fault, Progress, Result, Wakeline};

impl Wakeline {
    /// The connection that the next call must use, if not this one. An older home is brought up to
    /// date here, and where that cannot be stored, its copy in memory is.
    pub(super) fn stand_in(&self, progress: &Progress) -> Result<Option<Wakeline>> {
        if let Some(renewed) = self.renewed()? {
            let stand_in = renewed.stand_in(progress)?;
            return Ok(Some(stand_in.unwrap_or(renewed)));
        }
        if !self.is_outdated(&self.trail.read()?)? {
            return Ok(None);
        }
        let refusal = match Call::as_guest(self, progress).upgrade() {
            Ok(()) => return Ok(None),
            Err(error) => match error.fault {
                Some(Fault::ReadOnly) => ffi::SQLITE_READONLY,
                Some(Fault::DiskFull) => ffi::SQLITE_FULL,
                Some(Fault::Io) => ffi::SQLITE_IOERR,
                _ => return Err(error),
            },
        };
        Ok(Some(self.on_trail(self.trail.stand_in(refusal)?)))
    }

    /// A copy serves one call. By the next, the file may have changed, or take writes again.
    pub(super) fn renewed(&self) -> Result<Option<Wakeline>> {
        if self.trail.is_stand_in() && self.has_served.replace(true) {
            return Ok(Some(self.connect_again()?));
        }
        Ok(None)
    }

    /// Whether this process may not write the trail, as in an agent's sandbox.
    pub fn is_read_only(&self) -> bool {
        self.trail.is_read_only()
    }
}
