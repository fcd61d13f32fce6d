//! The trails that this process has open.
//!
//! On Unix, closing a file ends every lock that the process holds on it, through any descriptor.
//! So nothing but SQLite's ordinary connections may touch a trail while one of them is open.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// One entry for each connection.
static OPEN: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

fn open() -> MutexGuard<'static, Vec<PathBuf>> {
    OPEN.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Counts a trail as open, until it is dropped.
pub(crate) struct OpenFile(PathBuf);

impl OpenFile {
    pub fn new(path: &Path) -> OpenFile {
        open().push(path.to_owned());
        OpenFile(path.to_owned())
    }
}

impl Drop for OpenFile {
    fn drop(&mut self) {
        let mut open = open();
        if let Some(index) = open.iter().position(|path| *path == self.0) {
            open.swap_remove(index);
        }
    }
}

/// Runs `work` if the trail is not open, and keeps it from being opened meanwhile.
pub(crate) fn unless_open<T>(path: &Path, work: impl FnOnce() -> T) -> Option<T> {
    let open = open();
    if open.iter().any(|known| known == path) { None } else { Some(work()) }
}
