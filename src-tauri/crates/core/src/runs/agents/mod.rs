//! Coding agents at work: which run holds which peer, and what its hooks and its MCP server do.

mod arrival;
mod delivery;
mod follow_up;
mod hook;
mod runs;
mod server;
mod worktrees;

pub use arrival::Arrival;
pub use follow_up::FollowUp;
pub use hook::{Heard, Hook, last_arrival};
pub use runs::identify;
pub use server::Server;
pub use worktrees::{AdoptPeer, Adoption, WorktreeAssigned, peer_of};

use crate::kernel::prelude::*;
use crate::team::peers::PeerErased;

/// A `tree` is the HMAC of a work tree's path. Homes from before the count of steps have these tables already.
const MIGRATIONS: Migrations = Migrations {
    name: "runs",
    steps: &["
        CREATE TABLE IF NOT EXISTS runs (
            pid INTEGER, started TEXT, peer TEXT, state TEXT NOT NULL, PRIMARY KEY (pid, started, peer)
        ) WITHOUT ROWID;
        CREATE TABLE IF NOT EXISTS hook_arrivals (
            harness TEXT, event TEXT, tree TEXT, at INTEGER NOT NULL, PRIMARY KEY (harness, event, tree)
        ) WITHOUT ROWID;
    "],
};

pub struct Agents;

impl Concept for Agents {
    fn operations(&self) -> Vec<OperationInfo> {
        operations![AdoptPeer]
    }

    fn kinds(&self) -> Vec<KindInfo> {
        kinds![WorktreeAssigned]
    }

    fn views(&self) -> &'static str {
        "CREATE TABLE view.tree_peers (tree TEXT PRIMARY KEY, peer TEXT NOT NULL UNIQUE) WITHOUT ROWID;"
    }

    fn migrations(&self) -> Option<Migrations> {
        Some(MIGRATIONS)
    }

    fn fold(&self, fold: &Fold, event: &Event) -> Result<()> {
        worktrees::fold(fold, event)
    }

    fn react(&self, writer: &Writer, event: &Event) -> Result<()> {
        if event.is::<PeerErased>() {
            runs::forget(writer, &event.subject())?;
        }
        Ok(())
    }
}
