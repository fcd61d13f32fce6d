//! What the agents' own logs tell: token counts, and of a past run also its task and its commits.
//!
//! A log is read outside any transaction, from the cursor that its last reading left. The caller says
//! whose each session is. A lost cursor costs only time, since the trail knows each response.

mod committing;
mod cursors;
mod elsewhere;
mod intake;
mod preview;
mod storing;

pub use elsewhere::{LogsRead, SeenUsage};
pub use intake::{Intake, Placed, SessionsImported};
pub use preview::{AgentLogs, LogsFound, PreviewSessions};
use wakeline_logs::Roots;

use crate::kernel::prelude::*;

pub struct SessionLogs;

impl Concept for SessionLogs {
    fn operations(&self) -> Vec<OperationInfo> {
        operations![PreviewSessions]
    }

    fn migrations(&self) -> Option<Migrations> {
        Some(cursors::MIGRATIONS)
    }
}

/// Where the agents of this user keep their logs.
pub fn roots(call: &Call) -> Roots {
    Roots::from_environment(|name| call.app.host().variable(name))
}
