//! Asks Git about one work tree. It reads no trail, and how often it runs Git does not depend on the team.

use std::collections::{BTreeSet, HashMap};

use wakeline_git::{Git, Merge, Repository, Status, Tip, as_text};

use super::report::{AHEAD_LIMIT, AheadCommit, Comparison, Glance, Known, TreeQuery, TreeReport};
use crate::kernel::prelude::*;
use crate::sources::readings::GitCache;
use crate::sources::worktrees::find_bases;

/// It fails if Git cannot even say what is checked out, or runs out of time.
pub fn glance(tree: &Repository, query: &TreeQuery, git: &mut GitCache) -> Result<Glance> {
    let bases = bases(tree, query.base.as_deref(), git);
    let glance = match git.status(&query.root) {
        Ok(Status { head, branch, dirty }) => Glance { head, branch, dirty: Ok(dirty), bases },
        Err(error) => Glance {
            head: tree.git.head()?,
            branch: tree.git.branch()?,
            dirty: Err(error.to_string()),
            bases,
        },
    };
    in_time(git, glance)
}

pub fn bases(tree: &Repository, configured: Option<&str>, git: &mut GitCache) -> Known<Vec<Tip>> {
    if let Some(bases) = git.bases_in_files(tree, configured)
        && !bases.is_empty()
    {
        return Ok(bases);
    }
    let branches = git.branches(&as_text(tree.main_folder())).map_err(|error| error.to_string())?;
    find_bases(branches, configured)
}

/// Completes a glance. What Git cannot tell is unknown, and only running out of time fails it.
pub fn report(
    tree: &Repository,
    query: &TreeQuery,
    glance: Glance,
    git: &GitCache,
) -> Result<TreeReport> {
    let comparison = match (&glance.head, &glance.bases) {
        (None, _) => Ok(None),
        (Some(_), Err(why)) => Err(why.clone()),
        (Some(head), Ok(bases)) => {
            let name = glance.branch.as_deref().unwrap_or("HEAD");
            let tip = Tip { name: name.to_owned(), commit: head.clone() };
            compare(tree, tip, bases).map_err(|error| error.to_string())
        }
    };
    report_with(tree, query, glance, comparison, git)
}

/// Like [`report`], where the comparison is known.
pub fn report_with(
    tree: &Repository,
    query: &TreeQuery,
    glance: Glance,
    comparison: Known<Option<Comparison>>,
    git: &GitCache,
) -> Result<TreeReport> {
    let main_folder = as_text(tree.main_folder());
    let mut own_folders = BTreeSet::new();
    for folder in &query.folders {
        let found = Repository::enclosing(&Git::at(folder));
        if *folder == main_folder || found.is_some_and(|it| it.common_dir == tree.common_dir) {
            own_folders.insert(folder.clone());
        }
    }
    let root = query.root.clone();
    in_time(git, TreeReport { root, main_folder, glance, comparison, own_folders })
}

/// A fact that there was no time for is not unknown: the next look finds it.
fn in_time<T>(git: &GitCache, found: T) -> Result<T> {
    if git.out_of_time() {
        return Err(Code::Unavailable.because("the work tree was not read in time"));
    }
    Ok(found)
}

fn compare(tree: &Repository, tip: Tip, bases: &[Tip]) -> Result<Option<Comparison>> {
    let git = &tree.git;
    // Work on the base branch itself is compared with `origin`.
    let is_on_base = bases.first().is_some_and(|base| base.name == tip.name);
    let bases = if is_on_base { &bases[1..] } else { bases };
    let Some(first) = bases.first() else { return Ok(None) };
    let mut comparison = Comparison {
        tip,
        base: first.clone(),
        base_names: vec![first.name.clone()],
        is_on_base,
        ahead: Vec::new(),
        behind: 0,
        merge: Ok(Merge::Clean),
        was_merged_in: false,
    };
    if let [local, remote] = bases {
        if local.commit == remote.commit {
            comparison.base_names.push(remote.name.clone());
        } else if git.count_beyond(&remote.commit, &local.commit)? == 0 {
            // The local branch merely lags behind.
            comparison.base = remote.clone();
            comparison.base_names.push(remote.name.clone());
        }
    }

    let head = comparison.tip.commit.as_str();
    let base = comparison.base.commit.as_str();
    if head == base {
        return Ok(Some(comparison));
    }
    comparison.behind = git.count_beyond(head, base)?;
    let excluded: Vec<&str> = bases.iter().map(|base| base.commit.as_str()).collect();
    let ahead = git.commits_beyond(&excluded, &[head], AHEAD_LIMIT)?;
    if ahead.is_empty() {
        comparison.was_merged_in =
            comparison.behind > 0 && !git.is_on_first_parent_line(head, base)?;
        return Ok(Some(comparison));
    }
    // A branch that is not behind fast-forwards.
    if comparison.behind > 0 {
        comparison.merge = git.trial_merge(base, head).map_err(|error| error.to_string());
    }
    comparison.ahead = with_paths(tree, ahead, git.paths_since_fork(base, head).ok());
    Ok(Some(comparison))
}

/// `changed` is what the commits leave changed together, if Git could tell.
fn with_paths(
    tree: &Repository,
    ids: Vec<String>,
    changed: Option<BTreeSet<String>>,
) -> Vec<AheadCommit> {
    // A commit that cannot be read is ahead all the same.
    let mut readable: HashMap<String, Vec<String>> = HashMap::new();
    if let Ok(commits) = tree.commits(&ids) {
        readable.extend(commits.flatten().map(|commit| (commit.id, commit.paths)));
    }
    let mut commits = Vec::new();
    for id in ids {
        let mut paths = BTreeSet::from_iter(readable.remove(&id).unwrap_or_default());
        if let Some(changed) = &changed {
            paths.retain(|path| changed.contains(path));
        }
        commits.push(AheadCommit { id, paths });
    }
    commits
}
