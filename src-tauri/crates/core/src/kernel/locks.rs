//! Locks among a home's processes, for work on files that must not hold the trail's lock.

use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use wakeline_host::{FileLock, create_private_dir, expect_no_transaction};

use super::{Call, Error, Fault, Result, Wakeline};

const POLL: Duration = Duration::from_millis(5);

impl Wakeline {
    pub(super) fn locks(&self) -> PathBuf {
        self.home().join("locks")
    }
}

impl Call<'_> {
    /// Takes the lock of this name alone. It waits no longer than it would for the trail.
    pub fn lock(&self, name: &str) -> Result<FileLock> {
        self.wait_for(name, FileLock::try_take)
    }

    /// Like [`Call::lock`], but together with any others who share it.
    pub fn share_lock(&self, name: &str) -> Result<FileLock> {
        self.wait_for(name, FileLock::try_share)
    }

    fn wait_for(
        &self,
        name: &str,
        try_lock: fn(&Path) -> io::Result<Option<FileLock>>,
    ) -> Result<FileLock> {
        expect_no_transaction("a file's lock");
        let folder = self.app.locks();
        create_private_dir(&folder).map_err(Error::home_file(&folder))?;
        let path = folder.join(name);
        let deadline = Instant::now() + self.patience();
        loop {
            if let Some(lock) = try_lock(&path).map_err(Error::home_file(&path))? {
                return Ok(lock);
            }
            if Instant::now() >= deadline {
                let error =
                    Fault::Busy.because(format!("another process holds the lock on {name}"));
                return Err(error.hint("Try again shortly."));
            }
            std::thread::sleep(POLL);
        }
    }
}
