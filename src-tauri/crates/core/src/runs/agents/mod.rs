//! Coding agents at work: which run is which peer, and what its hooks and its MCP server do.
//!
//! A hook or a server brings an [`Arrival`]. Outside any transaction, `surroundings` looks at its
//! work tree and processes. Inside one, `recognition` finds its run, `placement` gives a new run its
//! peer, and `holding` takes that peer's lease. Between hooks `watch` follows the run, and `callers`
//! places the commands of its shell.

mod adopt;
mod arrival;
mod asking;
mod briefing;
mod callers;
mod commits;
mod conversations;
mod doorbell;
mod effects;
mod follow_up;
mod holding;
mod hook;
mod hook_times;
mod live_log;
mod mail;
mod past_runs;
mod phase;
mod placement;
mod recognition;
mod remote;
mod requests;
mod run;
mod server;
mod surroundings;
mod telling;
mod tree_peers;
mod typed_ahead;
mod upkeep;
mod watch;

pub use adopt::{AdoptPeer, Adoption};
pub use arrival::Arrival;
pub use asking::{Asker, PermissionAnswered, Verdict};
pub use callers::{Placed, identify};
pub use doorbell::{Arrives, Doorbell, ring, rouse};
pub use follow_up::FollowUp;
pub use hook::{Heard, Hook};
pub use hook_times::last_arrival;
pub use live_log::LiveLog;
pub use past_runs::ImportSessions;
pub use remote::{
    Answer, Claimant, Folder, News, QueuedReceipt, RemoteRun, Report, ReportsFenced, RunWatch,
};
pub use server::Server;
pub use tree_peers::{WorktreeAssigned, first_peer};

use crate::contract::Contributor;
use crate::kernel::prelude::*;
use crate::record::eras::EngineObserved;
use crate::record::messages::WorkHanded;
use crate::team::peers::PeerErased;

/// A `tree` is the HMAC of a work tree's path. Homes from before the count of steps have the first tables already.
const MIGRATIONS: Migrations = Migrations {
    name: "runs",
    steps: &[
        "
        CREATE TABLE IF NOT EXISTS runs (
            pid INTEGER, started TEXT, peer TEXT, state TEXT NOT NULL, PRIMARY KEY (pid, started, peer)
        ) WITHOUT ROWID;
        CREATE TABLE IF NOT EXISTS hook_arrivals (
            harness TEXT, event TEXT, tree TEXT, at INTEGER NOT NULL, PRIMARY KEY (harness, event, tree)
        ) WITHOUT ROWID;
    ",
        // A run that is under way keeps its peer, and its next hook names its conversation.
        "
        ALTER TABLE runs RENAME TO runs_by_process;
        CREATE TABLE runs (
            id INTEGER PRIMARY KEY AUTOINCREMENT, harness TEXT, session TEXT,
            pid INTEGER NOT NULL, started TEXT NOT NULL, peer TEXT NOT NULL, state TEXT NOT NULL
        );
        INSERT INTO runs (pid, started, peer, state) SELECT pid, started, peer, state FROM runs_by_process;
        DROP TABLE runs_by_process;
        CREATE TABLE conversations (
            key TEXT PRIMARY KEY, peer TEXT NOT NULL, nested INTEGER NOT NULL, at INTEGER NOT NULL
        ) WITHOUT ROWID;
    ",
        "
        CREATE INDEX runs_by_host ON runs (started, pid);
        CREATE INDEX runs_by_session ON runs (session);
    ",
    ],
};

pub struct Agents;

impl Concept for Agents {
    fn operations(&self) -> Vec<OperationInfo> {
        operations![AdoptPeer, ImportSessions]
    }

    fn kinds(&self) -> Vec<KindInfo> {
        kinds![WorktreeAssigned, ReportsFenced, PermissionAnswered]
    }

    fn settings(&self) -> Vec<SettingInfo> {
        vec![SettingInfo::of::<asking::PermissionSettings>()]
    }

    fn views(&self) -> &'static str {
        tree_peers::TABLES
    }

    fn migrations(&self) -> Option<Migrations> {
        Some(MIGRATIONS)
    }

    /// A run remembers its model, and the path of its log, which some agents name after the work tree.
    fn forget(&self, fold: &Fold, event: &Event) -> Result<()> {
        if event.is::<EngineObserved>() || event.is::<WorktreeAssigned>() {
            fold.execute(run::SCRUB, [&event.subject])?;
        }
        Ok(())
    }

    fn fold(&self, fold: &Fold, event: &Event) -> Result<()> {
        tree_peers::fold(fold, event)
    }

    fn react(&self, writer: &Writer, event: &Event) -> Result<()> {
        if event.is::<PeerErased>() {
            run::forget(writer, &event.subject())?;
            conversations::forget(writer, &event.subject())?;
        } else if event.is::<WorkHanded>() {
            mail::brief_on_handover(writer, &event.subject())?;
        }
        Ok(())
    }

    fn refresh(&self, call: &Call, peer: Option<&PeerId>) -> Result<()> {
        watch::look(call, peer)?;
        Ok(())
    }

    fn tend(&self, call: &Call) -> Result<Option<Time>> {
        if watch::look(call, None)? { Ok(Some(call.app.now() + watch::POLL)) } else { Ok(None) }
    }
}

impl Contributor for Agents {
    fn delivers_mail(&self, reader: &Reader, peer: &PeerId, fence: i64) -> Result<bool> {
        mail::comes_by_hook(reader, peer, fence)
    }
}
