//! What no hook tells of, such as Escape or an approval, can be seen only on a run's own machine.
//! That machine follows the run's phase too, reads the signs that `watch` would, and sends what it saw.

use std::path::Path;

use wakeline_host::Host;

use super::super::Hook;
use super::super::phase::Phase;
use super::super::watch::{self, Sighting, Watched};
use super::placing::Visiting;
use super::report::RemoteRun;
use crate::kernel::prelude::*;
use crate::record::intent;

/// Where a run is in its turn, as its own machine knows it.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct RunWatch {
    phase: Phase,
    /// The time of its last hook's report.
    pub heard_at: Option<Time>,
}

#[derive(Serialize, Deserialize)]
pub struct SeenSign {
    sighting: Sighting,
    /// The last hook before it.
    after: Option<Time>,
}

impl RunWatch {
    pub fn follow(&mut self, hook: &Hook, at: Time) {
        if let Some(phase) = self.phase.after(hook) {
            self.phase = phase;
        }
        self.heard_at = Some(at);
    }

    pub fn is_in_turn(&self) -> bool {
        self.phase.is_in_turn()
    }

    /// Moves on to the phase that the run's signs show. None if they show no other.
    pub fn look(
        &mut self,
        host: &dyn Host,
        run: &RemoteRun,
        log: Option<&Path>,
    ) -> Option<SeenSign> {
        if !watch::is_worth_watching(run.harness, &self.phase) {
            return None;
        }
        let watched = Watched {
            conversation: run.conversation()?,
            process: &run.process,
            log,
            phase: &self.phase,
            heard_at: self.heard_at,
        };
        let sighting = watch::sight(host, &watched).filter(|seen| seen.phase != self.phase)?;
        self.phase = sighting.phase.clone();
        Some(SeenSign { sighting, after: self.heard_at })
    }
}

impl SeenSign {
    /// With `sends_text` off, an error is told without its words.
    pub fn for_server(mut self, sends_text: bool) -> SeenSign {
        if !sends_text && let Some(error) = &mut self.sighting.error {
            error.clear();
        }
        self
    }

    pub(super) fn hear(mut self, writer: &Writer, visiting: &Visiting) -> Result<()> {
        let Some(run) = visiting.find_exactly(writer)? else { return Ok(()) };
        // A hook that came meanwhile knows better.
        if run.state.remote.last_hook > self.after {
            return Ok(());
        }
        self.sighting.error = self.sighting.error.as_deref().map(intent::excerpt);
        watch::apply(writer, &run, self.sighting)
    }
}
