//! What a work tree holds that its base branch lacks.

use std::collections::BTreeSet;
use std::path::PathBuf;

use wakeline_git::{Commit, Git, Repository, Status, Tip};

use crate::kernel::prelude::*;
use crate::sources::credit;
use crate::sources::readings::Sources;
use crate::sources::worktrees::{TreeSession, bases};

/// How many unmerged commits are read.
const UNMERGED_LIMIT: usize = 1000;

pub struct BranchState {
    /// A folder of the repository that outlives this work tree.
    pub main_folder: PathBuf,
    pub status: Status,
    pub base: Option<Tip>,
    /// Oldest first.
    pub unmerged: Vec<Commit>,
    /// The paths that the unmerged commits leave changed.
    changed: BTreeSet<String>,
    pub behind: usize,
    /// Whether the branch had work of its own, and all of it is on the base branch now.
    pub merged: bool,
}

impl BranchState {
    pub fn read(
        call: &Call,
        session: &TreeSession,
        tree: &Repository,
        sources: &mut Sources,
    ) -> Result<BranchState> {
        let (git, main_folder) = (&tree.git, tree.main_folder().to_owned());
        let status = sources.status(&session.root)?;
        let mut bases = bases(call, &session.repository, sources.branches(&main_folder)?)?;
        // Work on the base branch itself is compared with `origin`.
        let on_base = bases.first().is_some_and(|base| Some(&base.name) == status.branch.as_ref());
        if on_base {
            bases.remove(0);
        }
        let base = newest(git, &bases)?;
        let mut branch_state = BranchState {
            main_folder,
            status: status.clone(),
            base: base.clone(),
            unmerged: Vec::new(),
            changed: BTreeSet::new(),
            behind: 0,
            merged: false,
        };
        let (Some(head), Some(Tip { commit: base, .. })) = (status.head, base) else {
            return Ok(branch_state);
        };

        let has_landed = |commit: &str| {
            call.read(|reader| Ok(!on_base && credit::has_landed(reader, &session.peer, commit)?))
        };
        let (mut beyond, mut unmerged) = (Vec::new(), Vec::new());
        if head != base {
            branch_state.behind = git.count_beyond(&head, &base)?;
            beyond = git.commits_beyond(
                &bases.iter().map(|tip| tip.commit.as_str()).collect::<Vec<_>>(),
                &[&head],
                UNMERGED_LIMIT,
            )?;
        }
        for commit in &beyond {
            if !has_landed(commit)? {
                unmerged.push(commit.clone());
            }
        }
        if unmerged.is_empty() || (branch_state.behind > 0 && git.adds_nothing(&base, &head)?) {
            let merged_in = || {
                Ok::<_, Error>(
                    branch_state.behind > 0 && !git.is_on_first_parent_line(&head, &base)?,
                )
            };
            branch_state.merged =
                !on_base && (!beyond.is_empty() || has_landed(&head)? || merged_in()?);
            return Ok(branch_state);
        }
        branch_state.unmerged = tree.commits(&unmerged)?.collect::<Result<_, _>>()?;
        branch_state.changed = git.paths_since_fork(&base, &head)?;
        Ok(branch_state)
    }

    /// The paths that both branches change. Commits that they share, as stacked branches do, are one change.
    pub fn overlap(&self, other: &BranchState) -> BTreeSet<String> {
        self.paths_apart_from(other)
            .intersection(&other.paths_apart_from(self))
            .map(|path| (*path).clone())
            .collect()
    }

    fn paths_apart_from(&self, other: &BranchState) -> BTreeSet<&String> {
        let shared: BTreeSet<&String> = other.unmerged.iter().map(|commit| &commit.id).collect();
        let own = self
            .unmerged
            .iter()
            .filter(|commit| !shared.contains(&commit.id))
            .flat_map(|commit| &commit.paths);
        own.filter(|path| self.changed.contains(*path)).chain(&self.status.dirty).collect()
    }
}

/// The local base branch, unless it merely lags behind that of `origin`.
fn newest(git: &Git, bases: &[Tip]) -> Result<Option<Tip>> {
    Ok(match bases {
        [local, remote]
            if local.commit != remote.commit
                && git.count_beyond(&remote.commit, &local.commit)? == 0 =>
        {
            Some(remote.clone())
        }
        _ => bases.first().cloned(),
    })
}
