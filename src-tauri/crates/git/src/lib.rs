//! Reads Git repositories, and commits to them, by running the `git` program.
//!
//! A read runs no program that the repository configures, and fetches nothing. It needs Git 2.34.

mod base_files;
mod branches;
mod compose;
mod contents;
mod diff;
mod drivers;
mod folders;
mod history;
mod ignored;
mod landing;
mod mailmap;
mod merge;
mod nearby;
mod partial;
mod patches;
mod program;
mod reach;
mod reflog;
mod repository;
mod stamps;
mod status;
mod steps;
mod tree;
mod uncommitted;
mod worktrees;

pub use branches::{Branches, Tip};
pub use compose::Draft;
pub use contents::{Contents, Difference};
pub use diff::{ChangedFile, Diff, LineCounts, Range};
pub use folders::{as_text, on_disk};
pub use history::{Commit, Commits, Signature};
pub use landing::{Landing, Pending, Settled};
pub use mailmap::Mailmap;
pub use merge::Merge;
pub use patches::{Edit, Patches};
pub use program::{Git, Output};
pub use reach::{Header, Holders};
pub use reflog::Move;
pub use repository::Repository;
pub use status::Status;
pub use steps::{Step, StepKind, steps};
pub use tree::{EntryKind, Tree, TreeEntry};
pub use uncommitted::Uncommitted;
pub use worktrees::Worktree;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("the git program could not be run: {0}")]
    Io(#[from] std::io::Error),
    #[error("{path} is not a readable Git repository: {cause}")]
    NotARepository {
        path: String,
        cause: String,
        /// Whether there is a repository, but Git will not open it, as when another user owns it.
        is_refused: bool,
    },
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

impl Error {
    /// A failure, from what Git printed about it.
    fn failed(stderr: &str) -> Error {
        Error::Failed(cause_in(stderr))
    }
}

/// Git's message on one line, without the warnings that came before it.
fn cause_in(stderr: &str) -> String {
    let lines = stderr.lines().filter(|line| !line.starts_with("warning: "));
    let words: Vec<&str> = lines.flat_map(str::split_whitespace).collect();
    words.join(" ").trim_start_matches("fatal: ").to_owned()
}
