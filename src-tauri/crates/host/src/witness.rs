//! Shows from inside a container that a process there still runs.
//!
//! Its id means nothing outside. So a witness beside it holds a lock on a file that both sides can
//! reach, and the lock ends when the process exits or the container is killed.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, UNIX_EPOCH};

use crate::programs::detached;
use crate::{create_private_dir, process};

const POLL: Duration = Duration::from_millis(500);
/// By then every lease of the process has run out anyway.
const KEPT: Duration = Duration::from_secs(30 * 24 * 60 * 60);

/// The lock that stands for one process. Whoever holds it is the witness.
pub struct Witness {
    lock: File,
    path: PathBuf,
}

impl Witness {
    /// The file in `folder` that stands for a process.
    pub fn file(folder: &Path, pid: u32, started: &str) -> PathBuf {
        folder.join(format!("{pid}-{}", started.replace(':', "-")))
    }

    /// `None` if the process has a witness already.
    pub fn try_become(path: &Path) -> io::Result<Option<Witness>> {
        if let Some(folder) = path.parent() {
            create_private_dir(folder)?;
        }
        let lock = File::options().write(true).create(true).truncate(false).open(path)?;
        match lock.try_lock() {
            Ok(()) => Ok(Some(Witness { lock, path: path.to_owned() })),
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(cause)) => Err(cause),
        }
    }

    /// Whether the witness is still there. `None` if there never was one. It needs no leave to write.
    pub fn is_present(path: &Path) -> Option<bool> {
        match File::open(path).ok()?.try_lock_shared() {
            Ok(()) => Some(false),
            Err(TryLockError::WouldBlock) => Some(true),
            Err(TryLockError::Error(_)) => None,
        }
    }

    /// Passes the lock to a new process, as its standard input, so that it is never free meanwhile.
    pub fn hand_to(self, command: &mut Command) -> io::Result<()> {
        if let Err(cause) = detached(command).stdin(self.lock).spawn() {
            // A file that nobody holds would say that the process has exited.
            fs::remove_file(&self.path)?;
            return Err(cause);
        }
        Ok(())
    }

    /// What that new process does: waits until the process has exited, or the file is gone.
    pub fn attend(path: &Path, pid: u32, started: &str) {
        while path.exists() && process::find(pid).is_some_and(|found| found.started == started) {
            std::thread::sleep(POLL);
        }
    }

    /// Deletes the files of processes that exited long ago.
    pub fn sweep(folder: &Path, now: jiff::Timestamp) -> io::Result<()> {
        let now = UNIX_EPOCH + Duration::from_millis(now.as_millisecond().unsigned_abs());
        for entry in fs::read_dir(folder)? {
            let entry = entry?;
            let is_old = entry.metadata()?.modified()? + KEPT < now;
            if is_old && Witness::is_present(&entry.path()) == Some(false) {
                fs::remove_file(entry.path())?;
            }
        }
        Ok(())
    }
}
