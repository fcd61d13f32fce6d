//! What each peer's work tree changed, when it was last read. A survey compares its own tree with these,
//! and so need not ask Git about the others.

use std::collections::{BTreeMap, BTreeSet};

use super::branch_state::BranchState;
use crate::kernel::prelude::*;
use crate::sources::worktrees::TreeSession;

/// Runtime state, with HMACs for all that is text.
pub const MIGRATIONS: Migrations = Migrations {
    name: "surveys",
    steps: &[
        "CREATE TABLE footprints (peer TEXT PRIMARY KEY, footprint TEXT NOT NULL);",
        "CREATE TABLE pair_trials (pair TEXT PRIMARY KEY, conflicts TEXT NOT NULL);",
    ],
};

/// Every path and commit in it is a [`key`], but for `tip`.
#[derive(Default, Serialize, Deserialize)]
pub struct Footprint {
    /// As [`TreeSession::tree`].
    pub tree: String,
    /// The commit that it was compared with.
    pub base: Option<String>,
    /// The id of the commit that it has checked out, for a trial merge with another's.
    pub tip: Option<String>,
    /// Whether its work is merged, and nothing is uncommitted.
    pub is_done: bool,
    /// The paths of each unmerged commit.
    commits: BTreeMap<String, BTreeSet<String>>,
    dirty: BTreeSet<String>,
}

/// Long enough to tell a repository's paths apart, and short because there is one for each.
pub fn key(db: &Db, text: &str) -> String {
    format!("{:.16}", db.keyed("footprint", &[text]))
}

impl Footprint {
    pub fn of(db: &Db, session: &TreeSession, state: &BranchState) -> Footprint {
        let keys = |paths: &BTreeSet<String>| paths.iter().map(|path| key(db, path)).collect();
        let mut footprint = Footprint {
            tree: session.tree.clone(),
            base: state.comparison().map(|comparison| key(db, &comparison.base.commit)),
            tip: state.report.glance.head.clone(),
            is_done: state.is_done(),
            ..Footprint::default()
        };
        for commit in &state.unmerged {
            footprint.commits.insert(key(db, &commit.id), keys(&commit.paths));
        }
        if let Ok(dirty) = &state.report.glance.dirty {
            footprint.dirty = keys(dirty);
        }
        footprint
    }

    /// None until the session's own work tree has been read.
    pub fn last(db: &Db, session: &TreeSession) -> Result<Option<Footprint>> {
        let stored: Option<Json<Footprint>> =
            db.value("SELECT footprint FROM footprints WHERE peer = ?1", [&session.peer])?;
        Ok(stored.map(|stored| stored.0).filter(|footprint| footprint.tree == session.tree))
    }

    pub fn keep(&self, writer: &Writer, peer: &PeerId) -> Result<()> {
        let keep = "INSERT INTO footprints (peer, footprint) VALUES (?1, ?2)
                    ON CONFLICT (peer) DO UPDATE SET footprint = ?2 WHERE footprint != ?2";
        writer.execute(keep, (peer, Json(self)))?;
        Ok(())
    }

    pub fn forget(writer: &Writer, peer: &PeerId) -> Result<()> {
        writer.execute("DELETE FROM footprints WHERE peer = ?1", [peer])?;
        Ok(())
    }

    /// The paths that both change. Commits that they share, as stacked branches do, are one change.
    pub fn overlap<'f>(&'f self, other: &'f Footprint) -> BTreeSet<&'f String> {
        &self.paths_apart_from(other) & &other.paths_apart_from(self)
    }

    /// Whether the commits of both change one path, so that a merge of the two could conflict.
    pub fn may_clash(&self, other: &Footprint) -> bool {
        !self.committed_apart_from(other).is_disjoint(&other.committed_apart_from(self))
    }

    fn paths_apart_from(&self, other: &Footprint) -> BTreeSet<&String> {
        let mut paths = self.committed_apart_from(other);
        paths.extend(&self.dirty);
        paths
    }

    fn committed_apart_from(&self, other: &Footprint) -> BTreeSet<&String> {
        let mut paths = BTreeSet::new();
        for (commit, changed) in &self.commits {
            if !other.commits.contains_key(commit) {
                paths.extend(changed);
            }
        }
        paths
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each change is `commit:path`, or a bare path that is uncommitted.
    fn footprint(changes: &str) -> Footprint {
        let mut footprint = Footprint::default();
        for change in changes.split(' ') {
            match change.split_once(':') {
                Some((id, path)) => {
                    footprint.commits.entry(id.into()).or_default().insert(path.into())
                }
                None => footprint.dirty.insert(change.into()),
            };
        }
        footprint
    }

    fn overlap(one: &str, other: &str) -> Vec<String> {
        footprint(one).overlap(&footprint(other)).into_iter().cloned().collect()
    }

    #[test]
    fn committed_and_uncommitted_changes_both_overlap() {
        assert_eq!(overlap("one:a b c", "a two:b d"), ["a", "b"]);
    }

    #[test]
    fn a_shared_commit_is_no_overlap_even_with_an_edit_on_top() {
        assert!(overlap("one:a", "one:a a").is_empty());
        assert_eq!(overlap("one:a two:a", "one:a a"), ["a"]);
    }
}
