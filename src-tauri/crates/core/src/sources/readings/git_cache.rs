//! Asks Git each question once, under one deadline.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::time::Instant;

use wakeline_git::{Branches, Git, Repository, Status, Tip};

use crate::kernel::prelude::*;

/// How many work trees are read at the same time.
const SIDE_BY_SIDE: usize = 8;

pub struct GitCache {
    pub deadline: Instant,
    branches: HashMap<PathBuf, Result<Branches>>,
    /// By a repository's Git folder, and the name that the config gives.
    bases: HashMap<(PathBuf, Option<String>), Option<Vec<Tip>>>,
    statuses: HashMap<PathBuf, Result<Status>>,
}

impl GitCache {
    pub fn until(deadline: Instant) -> GitCache {
        GitCache {
            deadline,
            branches: HashMap::new(),
            bases: HashMap::new(),
            statuses: HashMap::new(),
        }
    }

    pub fn at(&self, dir: &Path) -> Git {
        Git::at(dir).until(self.deadline)
    }

    pub fn out_of_time(&self) -> bool {
        Instant::now() >= self.deadline
    }

    /// Reads these work trees side by side, for [`GitCache::status`] to answer from.
    pub fn read_ahead<'p>(&mut self, worktrees: impl IntoIterator<Item = &'p Path>) {
        wakeline_host::expect_no_transaction("Git");
        let unread: BTreeSet<&Path> =
            worktrees.into_iter().filter(|root| !self.statuses.contains_key(*root)).collect();
        let unread: Vec<Git> = unread.into_iter().map(|root| self.at(root)).collect();
        std::thread::scope(|scope| {
            let mut readers = Vec::new();
            for share in unread.chunks(unread.len().div_ceil(SIDE_BY_SIDE).max(1)) {
                readers.push(scope.spawn(move || {
                    share.iter().map(|git| (git.dir.clone(), status(git))).collect::<Vec<_>>()
                }));
            }
            for reader in readers {
                self.statuses.extend(reader.join().unwrap_or_default());
            }
        });
    }

    pub fn status(&mut self, worktree: &Path) -> Result<Status> {
        let git = self.at(worktree);
        self.statuses.entry(worktree.into()).or_insert_with(|| status(&git)).clone()
    }

    pub fn branches(&mut self, repository: &Path) -> Result<&Branches> {
        let git = self.at(repository);
        let known = self.branches.entry(repository.into()).or_insert_with(|| Ok(git.branches()?));
        known.as_ref().map_err(Clone::clone)
    }

    /// As [`Repository::bases_in_files`].
    pub fn bases_in_files(
        &mut self,
        tree: &Repository,
        configured: Option<&str>,
    ) -> Option<Vec<Tip>> {
        let key = (tree.common_dir.clone(), configured.map(str::to_owned));
        self.bases.entry(key).or_insert_with(|| tree.bases_in_files(configured)).clone()
    }

    /// The commit that `revision` names. One run of Git answers for all of a repository's branches.
    pub fn commit(&mut self, repository: &Path, revision: &str) -> Result<String> {
        if revision != "HEAD"
            && let Some(tip) = self.branches(repository)?.tip(revision)
        {
            return Ok(tip.commit);
        }
        Ok(self.at(repository).resolve(revision)?)
    }
}

/// A work tree's status, without what is nobody's work: nested work trees, and the files that `connect` writes.
fn status(git: &Git) -> Result<Status> {
    let mut status = git.status()?;
    status.dirty.retain(|path| !path.ends_with('/') && !wakeline_harness::is_settings_file(path));
    Ok(status)
}
