//! One home, with connections to spare so that a long import does not hold up the screen.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use wakeline_core::{Result, Wakeline};
use wakeline_host::System;

/// A screen makes about this many reads at once.
const MAX_IDLE_CONNECTIONS: usize = 12;

pub struct Team {
    home: PathBuf,
    idle: Mutex<Vec<Wakeline>>,
}

impl Team {
    /// Opens nothing yet, so that a home which cannot be read is reported in the window.
    pub fn new(home: PathBuf) -> Team {
        Team { home, idle: Mutex::default() }
    }

    pub fn home(&self) -> &Path {
        &self.home
    }

    pub fn connect(&self) -> Result<Wakeline> {
        Wakeline::open(&self.home, Arc::new(System))
    }

    /// Lends `work` a connection of its own.
    pub fn with<T>(&self, work: impl FnOnce(&Wakeline) -> Result<T>) -> Result<T> {
        let spare = locked(&self.idle).pop();
        let app = spare.map_or_else(|| self.connect(), Ok)?;
        let outcome = work(&app);
        let mut idle = locked(&self.idle);
        if idle.len() < MAX_IDLE_CONNECTIONS {
            idle.push(app);
        }
        outcome
    }
}

/// Nothing behind these locks can be left half changed, so a panic elsewhere does not spoil it.
pub fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
