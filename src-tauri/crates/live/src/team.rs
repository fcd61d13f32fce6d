//! One home, with connections to spare so that a long import does not hold up the screen.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use wakeline_core::{Result, Wakeline};
use wakeline_host::System;

use crate::locked;
use wakeline_core::kernel::Shared;

/// A screen makes about this many reads at once.
const MAX_IDLE_CONNECTIONS: usize = 12;

pub struct Team {
    home: PathBuf,
    idle: Mutex<Vec<Wakeline>>,
    /// What the tender has found at the sources, which reads use in place of running Git.
    findings: Arc<Shared>,
}

impl Team {
    /// Opens nothing yet, so that a home which cannot be read is reported by each call.
    pub fn new(home: PathBuf) -> Team {
        Team { home, idle: Mutex::default(), findings: Arc::default() }
    }

    pub fn home(&self) -> &Path {
        &self.home
    }

    pub fn connect(&self) -> Result<Wakeline> {
        Ok(Wakeline::open(&self.home, Arc::new(System))?.kept_current(self.findings.clone()))
    }

    /// Lends `work` a connection of its own.
    pub fn with<T>(&self, work: impl FnOnce(&Wakeline) -> Result<T>) -> Result<T> {
        let spare = locked(&self.idle).pop();
        let app = match spare {
            Some(app) => app,
            None => self.connect()?,
        };
        let outcome = work(&app);
        let mut idle = locked(&self.idle);
        if idle.len() < MAX_IDLE_CONNECTIONS {
            idle.push(app);
        }
        outcome
    }
}
