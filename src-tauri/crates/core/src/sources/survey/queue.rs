//! Merges the surveys that wait for one turn. Whichever gets it first reads the tree for them all.
//!
//! A request is a file in `locks/`. Those who want the same share it, and it is removed when its work begins.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use wakeline_host::FileLock;

use crate::kernel::prelude::*;
use crate::sources::worktrees::Pace;

pub struct Request {
    path: PathBuf,
    /// Held by the first who asked.
    lock: Option<FileLock>,
}

impl Request {
    pub fn make(call: &Call, name: &str) -> Result<Request> {
        let folder = call.app.home().join("locks");
        wakeline_host::create_private_dir(&folder).map_err(Error::file(&folder))?;
        let path = folder.join(name);
        Ok(Request { lock: leave_at(&path)?, path })
    }

    /// Whether another process has asked for the same, and has yet to begin.
    pub fn is_repeated(&self) -> bool {
        self.lock.is_none()
    }

    /// Waits for the turn of `subject`, and does `work` unless another has done it since this was asked.
    pub fn serve(self, call: &Call, subject: &Id, work: impl FnOnce() -> Result<()>) -> Result<()> {
        let _turn = Pace::patient().take_turn(call, subject)?;
        match std::fs::remove_file(&self.path) {
            Err(gone) if gone.kind() == ErrorKind::NotFound => return Ok(()),
            removed => removed.map_err(Error::file(&self.path))?,
        }
        let outcome = work();
        if outcome.is_err() {
            // So that those who wait try for themselves.
            leave_at(&self.path)?;
        }
        outcome
    }
}

fn leave_at(path: &Path) -> Result<Option<FileLock>> {
    FileLock::try_take(path).map_err(Error::file(path))
}
