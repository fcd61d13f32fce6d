//! What each peer's work tree changed, when it was last read. A survey compares its own tree with these,
//! and so need not ask Git about the others.

use std::collections::{BTreeMap, BTreeSet};

use super::branch_state::BranchState;
use super::recall::KeptComparison;
use crate::kernel::prelude::*;
use crate::sources::worktrees::TreeSession;

/// Runtime state, with HMACs for all that is text. `footprint_paths` finds the footprints that have a path.
pub const MIGRATIONS: Migrations = Migrations {
    name: "surveys",
    steps: &[
        "CREATE TABLE footprints (peer TEXT PRIMARY KEY, footprint TEXT NOT NULL);",
        "CREATE TABLE pair_trials (pair TEXT PRIMARY KEY, conflicts TEXT NOT NULL);",
        "CREATE TABLE footprint_paths (peer TEXT, path TEXT, PRIMARY KEY (peer, path)) WITHOUT ROWID;
         CREATE INDEX footprint_paths_by_path ON footprint_paths (path);
         INSERT INTO footprint_paths (peer, path)
             SELECT peer, value FROM footprints, json_each(footprint, '$.dirty')
             UNION SELECT peer, paths.value
             FROM footprints, json_each(footprint, '$.commits') commits, json_each(commits.value) paths;",
    ],
};

/// Every path and commit in it is a [`key`], but for `tip` and the commits of `comparison`.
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
    /// Whether its commits are those of a branch in another work tree.
    #[serde(default)]
    pub is_visiting: bool,
    pub comparison: Option<KeptComparison>,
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
            comparison: KeptComparison::of(db, state.report),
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
        if writer.execute(keep, (peer, Json(self)))? > 0 {
            let paths: BTreeSet<&String> =
                self.commits.values().flatten().chain(&self.dirty).collect();
            writer.execute("DELETE FROM footprint_paths WHERE peer = ?1", [peer])?;
            let list =
                "INSERT INTO footprint_paths (peer, path) SELECT ?1, value FROM json_each(?2)";
            writer.execute(list, (peer, Json(paths)))?;
        }
        Ok(())
    }

    pub fn forget(writer: &Writer, peer: &PeerId) -> Result<()> {
        writer.execute("DELETE FROM footprints WHERE peer = ?1", [peer])?;
        writer.execute("DELETE FROM footprint_paths WHERE peer = ?1", [peer])?;
        Ok(())
    }

    /// The peers, in any repository, whose footprints share a path with that of `peer`.
    pub fn peers_beside(db: &Db, peer: &PeerId) -> Result<Vec<PeerId>> {
        let sharing = "SELECT DISTINCT theirs.peer FROM footprint_paths own
                       JOIN footprint_paths theirs USING (path) WHERE own.peer = ?1";
        db.values(sharing, [peer])
    }

    pub fn has_commits(&self) -> bool {
        !self.commits.is_empty()
    }

    /// The paths of a commit, if it is unmerged.
    pub fn paths_of(&self, commit: &str) -> Vec<&String> {
        self.commits.get(commit).into_iter().flatten().collect()
    }

    /// Leaves out its commits, if it has some and all are among these [`key`]s. Returns whether it did.
    pub fn land(&mut self, landed: &BTreeSet<String>) -> bool {
        if self.commits.is_empty() || !self.commits.keys().all(|commit| landed.contains(commit)) {
            return false;
        }
        self.commits.clear();
        true
    }

    /// The paths that both change. Commits that they share, as stacked branches do, are one change.
    pub fn overlap<'f>(&'f self, other: &'f Footprint) -> BTreeSet<&'f String> {
        // Peers in one tree share its uncommitted files, and differ only by branches that they visit.
        if self.tree == other.tree {
            return &self.committed_apart_from(other) & &other.committed_apart_from(self);
        }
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
        let mut footprint = Footprint { tree: changes.into(), ..Footprint::default() };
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
