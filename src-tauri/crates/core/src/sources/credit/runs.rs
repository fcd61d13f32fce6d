//! Which peer a run is. Its hooks may see a commit before the trail knows that.

use sha2::{Digest, Sha256};
use wakeline_harness::Harness;

use crate::kernel::prelude::*;
use crate::team::leases::ProcessId;

pub const TABLE: &str = "
    CREATE TABLE run_peers (run TEXT NOT NULL, peer TEXT NOT NULL, wake INTEGER, since INTEGER NOT NULL);
    CREATE INDEX run_peers_by_run ON run_peers (run);
    CREATE INDEX run_peers_by_wake ON run_peers (wake);
";

/// Names a run in its evidence. It takes no trail to make, and holds no text.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RunKey(String);

impl RunKey {
    /// `identity` is whatever stays the same in all of the run's hooks.
    pub fn of(identity: &str) -> RunKey {
        RunKey(digest(identity))
    }

    /// By its conversation, or else by its process.
    pub fn of_run(harness: Option<Harness>, session: Option<&str>, process: &ProcessId) -> RunKey {
        match (harness, session) {
            (Some(harness), Some(session)) => RunKey::of(&format!("{harness} {session}")),
            _ => RunKey::of(&format!("{} {}", process.pid, process.started)),
        }
    }

    pub(super) fn as_str(&self) -> &str {
        &self.0
    }
}

pub(super) fn digest(text: &str) -> String {
    hex::encode(&Sha256::digest(text)[..16])
}

/// A peer, and its wake. A run that never held the lease has none.
#[derive(Clone, Debug, PartialEq)]
pub struct Maker {
    pub peer: PeerId,
    pub wake: Option<WakeId>,
}
from_row!(Maker { peer, wake });

/// From now on the run's commits are this peer's. So are any that it has made as no peer yet.
pub fn assign_run(
    writer: &Writer,
    run: &RunKey,
    peer: &PeerId,
    wake: Option<WakeId>,
) -> Result<()> {
    if let Some(known) = maker_at(writer, run, Time::MAX)?
        && known.peer == *peer
        && (known.wake == wake || wake.is_none())
    {
        return Ok(());
    }
    writer.execute(
        "INSERT INTO run_peers (run, peer, wake, since) VALUES (?1, ?2, ?3, ?4)",
        (run.as_str(), peer, wake, writer.now()),
    )?;
    Ok(())
}

/// Who the run was at that time, or else who it first became.
pub fn maker_at(db: &Db, run: &RunKey, at: Time) -> Result<Option<Maker>> {
    let then =
        "SELECT peer, wake FROM run_peers WHERE run = ?1 AND since <= ?2 ORDER BY rowid DESC";
    if let Some(maker) = db.row(then, (run.as_str(), at))? {
        return Ok(Some(maker));
    }
    db.row("SELECT peer, wake FROM run_peers WHERE run = ?1 ORDER BY rowid", [run.as_str()])
}

/// The runs whose hooks have spoken for a wake.
pub fn of_wake(db: &Db, wake: WakeId) -> Result<Vec<RunKey>> {
    let runs = db.values("SELECT DISTINCT run FROM run_peers WHERE wake = ?1", [wake])?;
    Ok(runs.into_iter().map(RunKey).collect())
}
