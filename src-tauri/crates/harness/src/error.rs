//! What can be wrong with a hook's input or an agent's settings.

use std::io;
use std::path::PathBuf;

use crate::MAX_PAYLOAD_BYTES;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("`{0}` is not a known harness; use claude-code, codex, gemini, cursor or opencode")]
    UnknownHarness(String),
    #[error("the hook's input is larger than {} MiB", MAX_PAYLOAD_BYTES >> 20)]
    PayloadTooLarge,
    /// Never quotes the input, which may hold a prompt.
    #[error("the hook's input {0}")]
    Payload(String),
    #[error("a command cannot hold a NUL character")]
    Nul(#[from] shlex::QuoteError),
    #[error(
        "{0:?} cannot go into a hook, because the shells of Windows would each read it differently"
    )]
    Unquotable(String),
    #[error("cannot edit {}: {cause}", path.display())]
    Settings { path: PathBuf, cause: String },
    #[error("{} changed while it was being edited", .0.display())]
    ChangedMeanwhile(PathBuf),
    #[error("{}: {source}", path.display())]
    Io { path: PathBuf, source: io::Error },
}
