//! What to compare. `find` reads the trail, and `read` then asks Git, outside any transaction.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::time::Instant;

use wakeline_git::{Git, Repository, Tip};

use super::files::{self, FILES_LISTED, FileChange, Files};
use super::{ChangeSet, ChangedBranch, ShownCommit};
use crate::contract::Who;
use crate::kernel::prelude::*;
use crate::record::activity;
use crate::record::claims::{self, Aspect};
use crate::record::deeds::{Committed, DeedCommitted};
use crate::sources::readings::GitCache;
use crate::sources::survey::ClaimedBranch;
use crate::sources::worktrees::{self, TreeSession};
use crate::team::{leases, peers, repositories};

/// The branch of a peer's latest run in a work tree.
pub struct BranchTarget {
    peer: Who,
    /// None once another peer has taken it over.
    tree: Option<PathBuf>,
    /// The branch that the run was last seen on.
    branch: Option<String>,
    /// The repository's other folders, which hold the branch after its work tree is gone.
    folders: Vec<PathBuf>,
    base: Option<String>,
    /// The branch that the run stopped on, which someone may have switched the tree from.
    left: Option<ClaimedBranch>,
    has_left_files: bool,
    /// The branch that it has committed on in another work tree.
    visited: Option<ClaimedBranch>,
}

/// Where a branch was found, and what its work tree holds besides.
struct Found {
    git: Git,
    tip: Tip,
    dirty: BTreeSet<String>,
}

impl BranchTarget {
    pub fn find(reader: &Reader, typed: &str) -> Result<BranchTarget> {
        let peer = peers::who(reader, &peers::resolve(reader, typed)?)?;
        let session = match worktrees::latest_of_card(reader, &peer.id)? {
            Some(wake) => TreeSession::of(reader, wake)?,
            None => None,
        };
        let Some(session) = session else {
            let cause = format!("{} has not run in a Git work tree", peer.name);
            return Err(Code::NotFound.because(cause));
        };
        let branch = match activity::last_branch(reader, session.wake)? {
            Some(branch) => Some(branch),
            None => leases::wake(reader, session.wake)?.place.branch,
        };
        Ok(BranchTarget {
            peer,
            branch,
            left: ClaimedBranch::left_by(reader, &session)?,
            has_left_files: claims::is_open(reader, &session.peer, Aspect::Uncommitted)?,
            visited: ClaimedBranch::visited_from(reader, &session)?,
            folders: repositories::folders_of(reader, &session.repository)?,
            base: worktrees::configured_base(reader, &session.repository)?,
            tree: if session.was_taken_over(reader)? { None } else { Some(session.root) },
        })
    }

    pub fn read(self, only: Option<&str>, deadline: Instant) -> Result<ChangeSet> {
        let mut cache = GitCache::until(deadline);
        let Found { mut git, mut tip, mut dirty } = self.locate(&mut cache)?;
        let mut left = None;
        if let Some(branch) = &self.left
            && branch.name != tip.name
        {
            left = branch.locate(&mut cache)?;
        }
        if left.is_some() && !self.has_left_files {
            dirty.clear();
        }
        let uncommitted = files::uncommitted(&git, &tip.commit, dirty, only)?;
        if let Some((repository, left_tip)) = left {
            (git, tip) = (repository.git, left_tip);
        }
        let (mut ahead, mut base) = self.nearest_base(&git, &tip)?;
        if ahead == 0
            && let Some(branch) = &self.visited
            && let Some((repository, visited_tip)) = branch.locate(&mut cache)?
        {
            (git, tip) = (repository.git, visited_tip);
            (ahead, base) = self.nearest_base(&git, &tip)?;
        }
        let range = git.range_since_fork(&base.commit, &tip.commit)?;
        let files = files::committed(&git, &range, only)?;
        Ok(ChangeSet {
            peer: self.peer,
            branch: Some(ChangedBranch { name: tip.name, base: base.name, ahead }),
            uncommitted: uncommitted.listed,
            uncommitted_omitted: uncommitted.omitted,
            commit: None,
            files: files.listed,
            files_omitted: files.omitted,
        })
    }

    fn locate(&self, cache: &mut GitCache) -> Result<Found> {
        let deadline = cache.deadline;
        if let Some(root) = &self.tree
            && let Some(Repository { git, .. }) = Repository::at_root(Git::at(root).until(deadline))
        {
            let status = cache.status(root)?;
            let commit = status
                .head
                .ok_or_else(|| Code::NotFound.because("its branch has no commit yet"))?;
            let tip = Tip { name: status.branch.unwrap_or_else(|| "HEAD".into()), commit };
            return Ok(Found { git, tip, dirty: status.dirty });
        }
        if let Some(branch) = &self.branch {
            for git in still_there(&self.folders, deadline) {
                if let Some(tip) = git.branches()?.tip(branch) {
                    return Ok(Found { git, tip, dirty: BTreeSet::new() });
                }
            }
        }
        let cause =
            format!("neither the work tree nor the branch of {} is here any more", self.peer.name);
        Err(Code::NotFound.because(cause))
    }

    /// Of the local base branch and that of `origin`, the one that lacks the least, with how many
    /// commits that is. Work on the base branch itself is compared with `origin`.
    fn nearest_base(&self, git: &Git, tip: &Tip) -> Result<(usize, Tip)> {
        let bases =
            worktrees::find_bases(&git.branches()?, self.base.as_deref()).map_err(|why| {
                Code::NotFound.because(why).hint(
                    "Name the base branch in Settings, or under `base_branches` in config.toml.",
                )
            })?;
        let mut candidates = Vec::new();
        for base in bases.into_iter().filter(|base| base.name != tip.name) {
            candidates.push((git.count_beyond(&base.commit, &tip.commit)?, base));
        }
        let nearest = candidates.into_iter().min_by_key(|(ahead, _)| *ahead);
        Ok(nearest.unwrap_or_else(|| (0, tip.clone())))
    }
}

/// A commit that is on the trail.
pub struct CommitTarget {
    peer: Who,
    at: Time,
    stored: Committed,
    folders: Vec<PathBuf>,
}

impl CommitTarget {
    pub fn find(reader: &Reader, seq: Seq) -> Result<CommitTarget> {
        let deed = reader.entry::<DeedCommitted>(seq)?;
        let Some(stored) = deed.body else {
            return Err(Code::Erased
                .because(format!("the text of event {seq} was erased"))
                .at_seq(seq));
        };
        Ok(CommitTarget {
            peer: peers::who(reader, &deed.subject)?,
            at: deed.at,
            stored,
            folders: repositories::folders_of(reader, &deed.refs.repository)?,
        })
    }

    pub fn read(self, only: Option<&str>, deadline: Instant) -> Result<ChangeSet> {
        let found = self.read_in_git(only, deadline)?;
        let Committed { commit: id, message, paths, .. } = self.stored;
        let mut commit = ShownCommit { id, at: self.at, message, unreadable: None };
        let files = found.unwrap_or_else(|| {
            commit.unreadable = Some("no folder of its repository has this commit any more".into());
            let omitted = paths.len().saturating_sub(FILES_LISTED);
            let named = paths.into_iter().take(FILES_LISTED);
            Files {
                listed: named.map(|path| FileChange { path, ..FileChange::default() }).collect(),
                omitted,
            }
        });
        Ok(ChangeSet {
            peer: self.peer,
            branch: None,
            commit: Some(commit),
            uncommitted: Vec::new(),
            uncommitted_omitted: 0,
            files: files.listed,
            files_omitted: files.omitted,
        })
    }

    fn read_in_git(&self, only: Option<&str>, deadline: Instant) -> Result<Option<Files>> {
        for git in still_there(&self.folders, deadline) {
            let commit = match git.resolve(&self.stored.commit) {
                Err(wakeline_git::Error::UnknownRevision(_)) => continue,
                resolved => resolved?,
            };
            return Ok(Some(files::committed(&git, &git.range_of(&commit)?, only)?));
        }
        Ok(None)
    }
}

/// Git in each of these folders that still holds a repository.
fn still_there(folders: &[PathBuf], deadline: Instant) -> impl Iterator<Item = Git> {
    let found = folders.iter().map(move |folder| Repository::find(Git::at(folder).until(deadline)));
    found.flatten().map(|repository| repository.git)
}
