//! Two branches that change one file may each merge cleanly, and still conflict with each other.
//! A trial merge of the two tells, and its result is kept for as long as neither moves.

use std::collections::{BTreeMap, BTreeSet};

use wakeline_git::Git;

use super::footprints::{self, Footprint};
use super::overlaps::Neighbours;
use super::report::TreeReport;
use crate::kernel::prelude::*;
use crate::sources::worktrees::{Pace, TreeSession};

/// The most branches that one is tried with at a time.
pub const TRIED: usize = 100;
/// How many results are kept.
const KEPT: i64 = 5000;

/// The paths in which one commit conflicts with each of some others.
pub type Trials = BTreeMap<String, Vec<String>>;

/// Stands for two commits, in either order.
fn pair(db: &Db, one: &str, other: &str) -> String {
    db.keyed("pair", &[one.min(other), one.max(other)])
}

/// The [`footprints::key`] of each path in which the two conflict. None if they have had no trial.
pub fn known(db: &Db, own: &Footprint, theirs: &Footprint) -> Result<Option<BTreeSet<String>>> {
    let (Some(one), Some(other)) = (&own.tip, &theirs.tip) else { return Ok(None) };
    let stored: Option<Json<BTreeSet<String>>> =
        db.value("SELECT conflicts FROM pair_trials WHERE pair = ?1", [pair(db, one, other)])?;
    Ok(stored.map(|stored| stored.0))
}

/// Merges the branch of a tree that was just read with each that it may conflict with, unless that
/// has been tried. Where Git cannot tell, the two merely overlap.
pub fn try_merges(
    call: &Call,
    in_use: &[TreeSession],
    session: &TreeSession,
    report: &TreeReport,
    pace: Pace,
) -> Result<()> {
    let (Some(tip), Some(tree)) = (&report.glance.head, session.open(pace)) else { return Ok(()) };
    let overlaps = call.read(|reader| {
        Neighbours::of(reader, in_use)?.overlaps(reader, &session.peer, Some(report))
    })?;
    let mut others = Vec::new();
    for overlap in &overlaps {
        // Another clone may lack the commits.
        if let Some(other) = &overlap.untried_tip
            && overlap.with.open(pace).is_some_and(|theirs| theirs.common_dir == tree.common_dir)
        {
            others.push(other.as_str());
        }
    }
    if others.is_empty() {
        return Ok(());
    }
    others.truncate(TRIED);
    let Ok(trials) = try_each(&tree.git, tip, &others) else { return Ok(()) };
    pace.write(call, |writer| keep(writer, tip, &trials))
}

pub fn try_each(git: &Git, tip: &str, others: &[&str]) -> Result<Trials> {
    let conflicts = git.conflicts_with_each(tip, others)?;
    Ok(others.iter().map(|other| other.to_string()).zip(conflicts).collect())
}

pub fn keep(writer: &Writer, tip: &str, trials: &Trials) -> Result<()> {
    for (other, paths) in trials {
        let keys: Vec<String> = paths.iter().map(|path| footprints::key(writer, path)).collect();
        let keep = "INSERT OR REPLACE INTO pair_trials (pair, conflicts) VALUES (?1, ?2)";
        writer.execute(keep, (pair(writer, tip, other), Json(keys)))?;
    }
    let prune = "DELETE FROM pair_trials WHERE rowid <= (SELECT max(rowid) FROM pair_trials) - ?1";
    writer.execute(prune, [KEPT])?;
    Ok(())
}
