//! Reads Git repositories by running the `git` program.

mod history;
mod mailmap;
mod program;
mod repository;

pub use history::{Commit, Commits, Signature};
pub use mailmap::Mailmap;
pub use program::{Git, Output};
pub use repository::{Merge, Repository};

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
}
