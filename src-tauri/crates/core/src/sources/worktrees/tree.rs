//! The work tree that a folder belongs to.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use wakeline_git::{Git, Repository};

use crate::kernel::prelude::*;
use crate::record::deeds;
use crate::team::repositories;

/// Inside the time that a harness gives a hook.
const GIT_LIMIT: Duration = Duration::from_secs(2);

/// A work tree, or a folder outside Git that stands for one.
pub struct WorkTree {
    pub root: PathBuf,
    pub branch: Option<String>,
    pub repository: Option<Repository>,
    /// For a repository that the home does not know: its main work tree, and its first commit.
    newcomer: Option<(Repository, Vec<String>)>,
}

impl WorkTree {
    /// Runs Git, so it belongs outside a transaction.
    pub fn find(call: &Call, dir: &Path) -> Result<WorkTree> {
        let deadline = Instant::now() + GIT_LIMIT.max(call.patience());
        let repository = match Repository::find(Git::at(dir).until(deadline)) {
            Err(wakeline_git::Error::NotARepository { .. } | wakeline_git::Error::Io(_)) => {
                let root = wakeline_host::real_path(dir).unwrap_or_else(|_| dir.to_owned());
                return Ok(WorkTree { root, branch: None, repository: None, newcomer: None });
            }
            found => found?,
        };
        let branch = repository.branch()?;
        let newcomer = match call.read(|reader| repositories::known(reader, &repository))? {
            Some(_) => None,
            None => Some(introduce(&repository, deadline)?),
        };
        let root = repository.root().to_owned();
        let repository = Some(Repository { git: Git::at(&root), ..repository });
        Ok(WorkTree { root, branch, repository, newcomer })
    }

    /// The work tree whose root is known, as that of a wake is. It runs no Git.
    pub fn at_root(root: PathBuf) -> Result<WorkTree> {
        let repository = Repository::at_root(Git::at(&root));
        let branch = match &repository {
            Some(repository) => repository.branch()?,
            None => None,
        };
        Ok(WorkTree { root, branch, repository, newcomer: None })
    }

    /// All that is known here of a work tree on another machine.
    pub fn elsewhere(branch: Option<String>) -> WorkTree {
        WorkTree { root: PathBuf::new(), branch, repository: None, newcomer: None }
    }

    /// Like [`WorkTree::find`], for a folder that someone typed. The default is the current one.
    pub fn named(call: &Call, dir: Option<&Path>) -> Result<WorkTree> {
        let dir = dir.unwrap_or(Path::new("."));
        dir.read_dir().map_err(Error::file(dir))?;
        WorkTree::find(call, dir)
    }

    /// The id of its repository, unless the home has yet to see that in this folder.
    pub fn known_repository(&self, db: &Db) -> Result<Option<RepositoryId>> {
        match &self.repository {
            Some(repository) => repositories::known(db, repository),
            None => Ok(None),
        }
    }

    /// The id of its repository, which is added if it is new.
    pub fn register(&self, writer: &Writer) -> Result<Option<RepositoryId>> {
        match (&self.newcomer, &self.repository) {
            (Some((main, history)), _) => {
                deeds::register_repository(writer, main, history, false).map(Some)
            }
            (None, Some(repository)) => repositories::known(writer, repository),
            (None, None) => Ok(None),
        }
    }
}

/// Stands for a work tree's path wherever text may not be kept.
pub fn tree_key(db: &Db, root: &Path) -> String {
    db.keyed("work tree", &[&root.to_string_lossy()])
}

fn introduce(repository: &Repository, deadline: Instant) -> Result<(Repository, Vec<String>)> {
    let main = repository.worktrees()?.into_iter().next().map(|tree| tree.path);
    let main = main.and_then(|path| Repository::find(Git::at(path).until(deadline)).ok());
    // Without a first commit, in an empty or a vast history, it is known by its Git folder alone.
    let git = repository
        .git
        .clone()
        .until(Instant::now() + deadline.saturating_duration_since(Instant::now()) / 2);
    let first = git.first_commit("HEAD").unwrap_or_default();
    Ok((main.unwrap_or_else(|| repository.clone()), first.into_iter().collect()))
}
