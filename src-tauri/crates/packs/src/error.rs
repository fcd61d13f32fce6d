//! Why a pack cannot be found, read or used.

use std::io;
use std::path::PathBuf;

use crate::{FILE_BYTES, Seal};

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{0:?} is not a pack id, which is a file name without `.json`, `/` or `..`")]
    InvalidId(String),
    #[error("there is no pack {0:?}")]
    NotFound(String),
    #[error("{}: {source}", path.display())]
    Io { path: PathBuf, source: io::Error },
    #[error("{} is larger than the limit of {FILE_BYTES} bytes", .0.display())]
    TooLarge(PathBuf),
    #[error("{} is not valid JSON: {source}", path.display())]
    Json { path: PathBuf, source: serde_json::Error },
    #[error("{}: {field} {problem}", path.display())]
    Field { path: PathBuf, field: String, problem: String },
    #[error("{id} is a safety pack: it has no axes, and cannot stand in for the safety floor")]
    NoAxes { id: String },
    #[error("pack {id} {}", seal.explanation())]
    Refused { id: String, seal: Seal },
}
