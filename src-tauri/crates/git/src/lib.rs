//! Reads Git repositories, and commits to them, by running the `git` program.

mod compose;
mod history;
mod landing;
mod mailmap;
mod patches;
mod program;
mod reflog;
mod repository;
mod status;
mod tree;
mod worktrees;

pub use compose::Draft;
pub use history::{Commit, Commits, Signature};
pub use landing::{Landing, Pending, Settled};
pub use mailmap::Mailmap;
pub use patches::{Edit, Patches};
pub use program::{Git, Output};
pub use reflog::{Move, Step, steps};
pub use repository::{Merge, Repository};
pub use status::{Branches, Status, Tip};
pub use tree::{EntryKind, Tree, TreeEntry};
pub use worktrees::Worktree;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("the git program could not be run: {0}")]
    Io(#[from] std::io::Error),
    #[error("{path} is not a readable Git repository: {cause}")]
    NotARepository { path: String, cause: String },
    #[error("{0:?} names no commit")]
    UnknownRevision(String),
    #[error("git failed: {0}")]
    Failed(String),
    #[error("git did not answer in time")]
    TimedOut,
    #[error("{0} has an uncommitted edit")]
    Edited(String),
    #[error("{0} exists: another git command is running, or one was killed")]
    Locked(String),
    #[error("{path}: {cause}")]
    File { path: String, cause: std::io::Error },
}
