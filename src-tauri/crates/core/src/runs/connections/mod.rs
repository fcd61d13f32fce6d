//! Setting a repository up for a harness, and checking that it still is.
//!
//! A personal connection has two halves: entries in the user's own settings, which start Wakeline in
//! every folder, and a line in the home's registry, without which they do nothing. A shared one is
//! the project's own settings files.

mod admitted;
mod connect;
mod doctor;
mod echoes;
mod gate;
mod git_health;
mod health;
mod other_homes;
mod project;
mod registry;
mod setup;
mod worktrees;

use std::path::{Path, PathBuf};

use wakeline_git::{Git, Repository};
use wakeline_host::real_path;

pub use admitted::find_hooks_entrance;
pub use connect::{Connect, Connected};
pub use doctor::{Diagnosis, Doctor, Finding, Verdict};
pub use echoes::is_echo;
pub use gate::{Entrance, find_entrance, listed_homes};
pub use registry::{REGISTRY_FILE, has_connections};
pub use worktrees::{ConnectWorktree, ListWorktrees, WorktreeList};

use crate::kernel::prelude::*;
use crate::sources::worktrees::WorkTree;

pub struct Connections;

impl Concept for Connections {
    fn operations(&self) -> Vec<OperationInfo> {
        operations![Connect, Doctor, ListWorktrees, ConnectWorktree]
    }
}

/// The work trees of this one's repository with their branches, or else the folder alone.
fn trees_of(here: &WorkTree) -> Result<Vec<(PathBuf, Option<String>)>> {
    let Some(repository) = &here.repository else { return Ok(vec![(here.root.clone(), None)]) };
    // A copy of a repository lists the original's work trees.
    let is_anothers = |path: &Path| {
        Repository::at_root(Git::at(path))
            .is_some_and(|owner| !is_same_path(&owner.common_dir, &repository.common_dir))
    };
    let mut present = repository.worktrees()?;
    present.retain(|tree| !tree.bare && tree.path.is_dir() && !is_anothers(&tree.path));
    // Git lists a submodule's or a separated work tree under its Git folder.
    let root = |path: PathBuf| if path == repository.git_dir { here.root.clone() } else { path };
    Ok(present.into_iter().map(|tree| (root(tree.path), tree.branch)).collect())
}

fn roots_of(here: &WorkTree) -> Result<Vec<PathBuf>> {
    Ok(trees_of(here)?.into_iter().map(|(root, _)| root).collect())
}

fn is_same_path(one: &Path, other: &Path) -> bool {
    match (real_path(one), real_path(other)) {
        (Ok(one), Ok(other)) => one == other,
        _ => one == other,
    }
}

fn utf8(path: &Path) -> Result<String> {
    let refusal = || {
        Code::Invalid
            .because(format!("{} cannot go into settings: it is not UTF-8", path.display()))
    };
    path.to_str().map(str::to_owned).ok_or_else(refusal)
}

impl From<wakeline_harness::Error> for Error {
    fn from(error: wakeline_harness::Error) -> Error {
        use wakeline_harness::Error::{
            ChangedMeanwhile, Io, PayloadTooLarge, Settings, Unquotable,
        };
        let message = error.to_string();
        match error {
            Settings { .. } => {
                Code::Invalid.because(message).hint("No file was changed. Mend it, and try again.")
            }
            ChangedMeanwhile(_) => Code::Conflict.because(message).hint("Try again."),
            Unquotable(_) => Code::Invalid.because(message).hint(
                "Put `wakeline` on the PATH, and choose a home and a handle without symbols.",
            ),
            Io { path, source } => Error::file(&path)(source),
            PayloadTooLarge => Code::TooLarge.because(message),
            _ => Code::Invalid.because(message),
        }
    }
}
