//! Locks on files, by which processes take turns.

use std::fs::{File, TryLockError};
use std::io;
use std::path::Path;

/// A lock among processes. It ends when it is dropped, or however its process ends.
pub struct FileLock(File);

impl FileLock {
    /// Waits for as long as another holds it.
    pub fn take(path: &Path) -> io::Result<FileLock> {
        let file = open(path)?;
        file.lock().map(|()| FileLock(file))
    }

    /// `None` while another holds it.
    pub fn try_take(path: &Path) -> io::Result<Option<FileLock>> {
        let file = open(path)?;
        match file.try_lock() {
            Ok(()) => Ok(Some(FileLock(file))),
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(cause)) => Err(cause),
        }
    }

    /// Holds it together with any others who share it. `None` while another holds it alone.
    pub fn try_share(path: &Path) -> io::Result<Option<FileLock>> {
        let file = open(path)?;
        match file.try_lock_shared() {
            Ok(()) => Ok(Some(FileLock(file))),
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(cause)) => Err(cause),
        }
    }
}

/// Windows cannot lock a file that is open only for appending.
fn open(path: &Path) -> io::Result<File> {
    File::options().read(true).write(true).create(true).truncate(false).open(path)
}

impl Drop for FileLock {
    fn drop(&mut self) {
        // Closing is not enough while another thread's child holds a copy of the descriptor.
        let _ends_with_the_process = self.0.unlock();
    }
}
