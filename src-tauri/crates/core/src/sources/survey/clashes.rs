//! Two branches that change one file may each merge cleanly, and still conflict with each other.
//! A trial merge of the two tells, and its result is kept for as long as neither moves.

use std::collections::BTreeSet;

use wakeline_git::Merge;

use super::footprints::{self, Footprint};
use crate::kernel::prelude::*;
use crate::sources::worktrees::{Pace, TreeSession};

/// How many results are kept.
const KEPT: i64 = 2000;

/// Two work trees whose commits change the same file, at commits that have had no trial together.
pub struct Untried {
    pub head: String,
    pub with: TreeSession,
}

/// Every commit and path in it is a [`footprints::key`].
pub struct Trial {
    pair: String,
    conflicts: BTreeSet<String>,
}

fn pair(one: &str, other: &str) -> String {
    format!("{} {}", one.min(other), one.max(other))
}

/// The keys of the paths in which the two conflict. None if they have had no trial.
pub fn known(db: &Db, own: &Footprint, theirs: &Footprint) -> Result<Option<BTreeSet<String>>> {
    let (Some(one), Some(other)) = (&own.head, &theirs.head) else { return Ok(None) };
    let stored: Option<Json<BTreeSet<String>>> =
        db.value("SELECT conflicts FROM pair_trials WHERE pair = ?1", [pair(one, other)])?;
    Ok(stored.map(|stored| stored.0))
}

impl Untried {
    /// None where Git cannot tell, as for two clones that lack each other's commits.
    pub fn try_merging(&self, call: &Call, pace: Pace) -> Result<Option<Trial>> {
        let Some(tree) = self.with.open(pace) else { return Ok(None) };
        let Ok(Some(their_head)) = tree.git.head() else { return Ok(None) };
        let paths = match tree.git.trial_merge(&their_head, &self.head) {
            Ok(Merge::Conflicts(paths)) => paths,
            Ok(_) => Vec::new(),
            Err(_) => return Ok(None),
        };
        call.read(|reader| {
            let key = |text: &String| footprints::key(reader, text);
            let conflicts = paths.iter().map(key).collect();
            Ok(Some(Trial { pair: pair(&key(&self.head), &key(&their_head)), conflicts }))
        })
    }
}

impl Trial {
    pub fn keep(&self, writer: &Writer) -> Result<()> {
        let keep = "INSERT OR REPLACE INTO pair_trials (pair, conflicts) VALUES (?1, ?2)";
        writer.execute(keep, (&self.pair, Json(&self.conflicts)))?;
        let prune =
            "DELETE FROM pair_trials WHERE rowid <= (SELECT max(rowid) FROM pair_trials) - ?1";
        writer.execute(prune, [KEPT])?;
        Ok(())
    }
}
