//! Coding agents at work: which run holds which peer, and what its hooks say it is doing.

mod activity;
mod delivery;
mod follow_up;
mod hook;
mod runs;
mod seat;
mod server;
mod site;
mod worktrees;

pub use activity::{Activity, ActivityLapsed, ActivityObserved, Presence, is_waiting, presence};
pub use follow_up::FollowUp;
pub use hook::{Heard, Hook, last_arrival};
pub use runs::identify;
pub use seat::Arrival;
pub use server::Server;
pub use site::{Site, tree_key};
pub use worktrees::{AdoptPeer, Adoption, WorktreeAssigned, peer_of};

use crate::kernel::prelude::*;
use crate::leases::{self, PeerState};
use crate::peers::PeerErased;
use crate::self_view::{Item, Section, Topic, quote};

pub struct Agents;

impl Concept for Agents {
    fn operations(&self) -> Vec<OperationInfo> {
        operations![AdoptPeer]
    }

    fn kinds(&self) -> Vec<KindInfo> {
        kinds![WorktreeAssigned, ActivityObserved, ActivityLapsed]
    }

    /// A `tree` is the HMAC of a work tree's path. `due_at` is null once an activity cannot lapse.
    fn tables(&self) -> &'static str {
        "CREATE TABLE IF NOT EXISTS runs (
             pid INTEGER, started TEXT, peer TEXT, state TEXT NOT NULL, PRIMARY KEY (pid, started, peer)
         ) WITHOUT ROWID;
         CREATE TABLE IF NOT EXISTS hook_arrivals (
             harness TEXT, event TEXT, tree TEXT, at INTEGER NOT NULL, PRIMARY KEY (harness, event, tree)
         ) WITHOUT ROWID;
         CREATE TABLE view.tree_peers (tree TEXT PRIMARY KEY, peer TEXT NOT NULL UNIQUE) WITHOUT ROWID;
         CREATE TABLE view.activities (
             wake INTEGER, seq INTEGER, at INTEGER NOT NULL, due_at INTEGER, lapse INTEGER, PRIMARY KEY (wake, seq)
         ) WITHOUT ROWID;
         CREATE INDEX view.activities_due ON view.activities (due_at) WHERE due_at NOT NULL;"
    }

    fn fold(&self, fold: &Fold, event: &Event) -> Result<()> {
        worktrees::fold(fold, event)?;
        activity::fold(fold, event)
    }

    fn react(&self, writer: &Writer, event: &Event) -> Result<()> {
        if event.kind == PeerErased::NAME {
            runs::forget(writer, &Id(event.subject.clone()))?;
        }
        Ok(())
    }

    fn next_due(&self, reader: &Reader) -> Result<Option<Time>> {
        Ok(reader.value("SELECT min(due_at) FROM view.activities WHERE due_at NOT NULL", [])?)
    }

    fn lapse(&self, writer: &Writer) -> Result<()> {
        activity::lapse_overdue(writer)
    }

    fn recall(&self, reader: &Reader, peer: &Id) -> Result<Vec<Section>> {
        let awake =
            leases::latest_wake(reader, peer)?.filter(|wake| wake.state == PeerState::Awake);
        let Some(wake) = awake else { return Ok(Vec::new()) };
        let Presence { repository, worktree, branch, .. } = presence(reader, &wake)?;
        let worktree = worktree.map(|path| path.display().to_string());
        let known = [("repository", repository), ("work tree", worktree), ("branch", branch)]
            .into_iter()
            .filter_map(|(what, name)| Some(format!("{what} {}", quote(&name?))));
        let place = known.collect::<Vec<_>>().join(", ");
        let line = (!place.is_empty()).then(|| Item::new(format!("Awake in {place}."), wake.seq));
        Ok(vec![Section::whole(Topic::Identity, line.into_iter().collect())])
    }
}
