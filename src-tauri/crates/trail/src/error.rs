//! Why a trail cannot be opened, used or trusted.

use rusqlite::ErrorCode;

use crate::{FORMAT_VERSION, Seq};

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("the trail has format {0}, and this build reads formats up to {FORMAT_VERSION}")]
    NewerFormat(u32),
    #[error("the file is a database of another program, not a Wakeline trail")]
    Foreign,
    #[error("event {seq} {fault}")]
    ChainBroken { seq: Seq, fault: &'static str },
    #[error(transparent)]
    Sqlite(#[from] rusqlite::Error),
}

impl Error {
    /// Whether the file is truncated, corrupted or no database at all.
    pub fn is_damage(&self) -> bool {
        let Error::Sqlite(cause) = self else { return false };
        matches!(
            cause.sqlite_error_code(),
            Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase)
        )
    }
}
