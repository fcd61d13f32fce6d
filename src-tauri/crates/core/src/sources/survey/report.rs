//! What one look at a work tree found. It is plain data, so it could as well come from another machine.

use std::collections::BTreeSet;
use std::path::PathBuf;

use wakeline_git::{Merge, Tip};

use crate::kernel::prelude::*;

/// A fact, or why Git could not tell.
pub type Known<T> = Result<T, String>;

/// How many of the commits that a branch is ahead by are read.
pub const AHEAD_LIMIT: usize = 1000;

/// What the trail wants to know of a work tree.
#[derive(Serialize, Deserialize)]
pub struct TreeQuery {
    pub root: PathBuf,
    /// The base branch, if the operator named one.
    pub base: Option<String>,
    /// Folders that the peer's own claims name, which may or may not be of this repository.
    pub folders: BTreeSet<PathBuf>,
}

/// The cheap part of a report. While it stays the same, so does the rest.
#[derive(Clone, Serialize, Deserialize)]
pub struct Glance {
    /// None before the first commit.
    pub head: Option<String>,
    /// None on a detached `HEAD`.
    pub branch: Option<String>,
    /// Changed and untracked paths.
    pub dirty: Known<BTreeSet<String>>,
    /// The local base branch, then that of `origin`, as far as they exist.
    pub bases: Known<Vec<Tip>>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct TreeReport {
    pub root: PathBuf,
    /// A folder of the repository that outlives this work tree.
    pub main_folder: PathBuf,
    pub glance: Glance,
    /// None with no commit yet, or on a base branch that `origin` has no copy of.
    pub comparison: Known<Option<Comparison>>,
    /// Those of the query's folders that are of this repository.
    pub own_folders: BTreeSet<PathBuf>,
}

/// The work tree's commit, beside its base branch.
#[derive(Clone, Serialize, Deserialize)]
pub struct Comparison {
    /// The branch, or `HEAD` if there is none.
    pub tip: Tip,
    pub base: Tip,
    /// The name of `base`, and of its other copy if that is level with it or merely lags.
    pub base_names: Vec<String>,
    /// Whether the work is on the base branch itself, so that `base` is the copy on `origin`.
    pub is_on_base: bool,
    /// The commits that the base lacks, oldest first.
    pub ahead: Vec<AheadCommit>,
    /// How many commits of the base the branch lacks.
    pub behind: usize,
    pub merge: Known<Merge>,
    /// Whether the base has `tip` by a merge commit, and not because the branch never left it.
    pub was_merged_in: bool,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct AheadCommit {
    pub id: String,
    /// Without those whose change a later commit undid.
    pub paths: BTreeSet<String>,
}

#[cfg(test)]
impl TreeReport {
    /// The branch `fix`, with a commit for each of `ahead`, which is `id:path`.
    pub fn example(ahead: &[&str], behind: usize) -> TreeReport {
        let tip = |name: &str| Tip { name: name.into(), commit: format!("{name}-tip") };
        let mut commits = Vec::new();
        for (id, path) in ahead.iter().filter_map(|commit| commit.split_once(':')) {
            commits.push(AheadCommit { id: id.into(), paths: [path.to_owned()].into() });
        }
        TreeReport {
            root: "fix".into(),
            main_folder: "shop".into(),
            glance: Glance {
                head: Some(tip("fix").commit),
                branch: Some("fix".into()),
                dirty: Ok(BTreeSet::new()),
                bases: Ok(vec![tip("main")]),
            },
            comparison: Ok(Some(Comparison {
                tip: tip("fix"),
                base: tip("main"),
                base_names: vec!["main".into()],
                is_on_base: false,
                ahead: commits,
                behind,
                merge: Ok(Merge::Clean),
                was_merged_in: false,
            })),
            own_folders: [PathBuf::from("shop")].into(),
        }
    }

    pub fn compared(&mut self) -> &mut Comparison {
        self.comparison.as_mut().unwrap().as_mut().unwrap()
    }
}
