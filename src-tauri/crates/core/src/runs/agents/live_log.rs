//! Counts a live run's tokens, from what its agent has added to its own log.

use std::path::PathBuf;

use wakeline_logs::Agent;

use super::run::Run;
use crate::kernel::prelude::*;
use crate::record::usage::Owner;
use crate::sources::session_logs::{self, Intake, Placed};
use crate::team::leases;

#[derive(Serialize, Deserialize)]
pub struct LiveLog {
    wake: WakeId,
    harness: String,
    session: String,
    path: Option<PathBuf>,
}

impl LiveLog {
    /// `None` if the run has no log that holds counts.
    pub(super) fn of(run: &Run, wake: WakeId) -> Option<LiveLog> {
        let agent = Agent::with_id(run.harness?.id())?;
        // OpenCode's hooks name no file, since all its sessions are in one database.
        if run.state.log.is_none() && agent != Agent::OpenCode {
            return None;
        }
        Some(LiveLog {
            wake,
            harness: agent.id().to_owned(),
            session: run.session.clone()?,
            path: run.state.log.clone(),
        })
    }

    pub(super) fn count(&self, call: &Call) -> Result<()> {
        let Some(agent) = Agent::with_id(&self.harness) else { return Ok(()) };
        let wake = call.read(|reader| leases::wake(reader, self.wake))?;
        let owner = Owner { peer: wake.peer, repository: wake.repository };
        let roots = session_logs::roots(call);
        let found = roots.logs_of_session(agent, &self.session, self.path.as_deref());
        let outcome =
            Intake::of_live_run(call).run(found, |_, _| Ok(Placed::With(owner.clone())))?;
        for fault in outcome.faults {
            tracing::warn!("a run's usage was not counted: {fault}");
        }
        Ok(())
    }
}
