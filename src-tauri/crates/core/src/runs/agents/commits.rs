//! A hook's part in credit: it saves its run's new commits before it asks for the trail's lock.

use std::path::Path;

use wakeline_harness::Payload;

use super::Hook;
use crate::kernel::Wakeline;
use crate::sources::credit::{Lookout, RunKey};

impl Hook {
    /// `app` is None if the trail could not be opened. A fault here costs the hook nothing else.
    pub fn save_commits(&self, payload: &Payload, home: &Path, app: Option<&Wakeline>) {
        let run = &self.run_key();
        let lookout =
            Lookout { home, app, run, payload, dir: &self.arrival.dir, at: self.fired_at };
        if let Err(error) = lookout.save_commits() {
            tracing::warn!("new commits are left for the next hook: {error}");
        }
    }

    pub(super) fn run_key(&self) -> RunKey {
        let arrival = &self.arrival;
        RunKey::of_run(arrival.harness, arrival.session.as_deref(), &arrival.process)
    }
}
