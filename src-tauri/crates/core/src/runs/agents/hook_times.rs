//! When each hook last arrived from each work tree, which `doctor` shows.

use std::path::Path;

use wakeline_harness::Harness;

use super::holding::HEARTBEAT;
use crate::kernel::prelude::*;
use crate::sources::worktrees::tree_key;

/// To within a minute, so that most hooks write nothing.
pub(super) fn note(
    writer: &Writer,
    harness: Harness,
    event: &str,
    root: &Path,
    at: Time,
) -> Result<()> {
    let last = last_arrival(writer, harness, event, &[root])?;
    if last.is_none_or(|last| last + HEARTBEAT <= at || writer.is_ahead(last)) {
        writer.execute(
            "INSERT OR REPLACE INTO hook_arrivals (harness, event, tree, at) VALUES (?1, ?2, ?3, ?4)",
            (harness.id(), event, tree_key(writer, root), at),
        )?;
    }
    Ok(())
}

/// When a hook last arrived from one of these work trees.
pub fn last_arrival(
    db: &Db,
    harness: Harness,
    event: &str,
    trees: &[&Path],
) -> Result<Option<Time>> {
    let arrived = "SELECT at FROM hook_arrivals WHERE harness = ?1 AND event = ?2 AND tree = ?3";
    let mut latest = None;
    for tree in trees {
        let at: Option<Time> = db.value(arrived, (harness.id(), event, tree_key(db, tree)))?;
        latest = latest.max(at);
    }
    Ok(latest)
}
