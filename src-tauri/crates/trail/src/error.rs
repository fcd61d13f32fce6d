//! Why a trail cannot be opened, used or trusted.

use rusqlite::{ErrorCode, ffi};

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
    pub(crate) fn of(failure: ffi::Error) -> Error {
        Error::Sqlite(rusqlite::Error::SqliteFailure(failure, None))
    }

    pub(crate) fn busy() -> Error {
        Error::of(ffi::Error::new(ffi::SQLITE_BUSY))
    }

    fn failure(&self) -> Option<ffi::Error> {
        let Error::Sqlite(cause) = self else { return None };
        cause.sqlite_error().copied()
    }

    /// SQLite's failure, if it may be that the disk takes no write.
    pub(crate) fn refused_write(&self) -> Option<ffi::Error> {
        use ErrorCode::{CannotOpen, DiskFull, ReadOnly, SystemIoFailure};
        let failure = self.failure()?;
        let is_refusal = matches!(failure.code, CannotOpen | DiskFull | ReadOnly | SystemIoFailure);
        if is_refusal { Some(failure) } else { None }
    }

    /// Whether a writer has yet to set up the log's index, which a read-only process cannot do for it.
    pub(crate) fn awaits_writer(&self) -> bool {
        let codes = [ffi::SQLITE_READONLY_RECOVERY, ffi::SQLITE_READONLY_CANTINIT];
        self.failure().is_some_and(|failure| codes.contains(&failure.extended_code.get()))
    }

    /// Whether the file is truncated, corrupted or no database at all.
    pub fn is_damage(&self) -> bool {
        let Error::Sqlite(cause) = self else { return false };
        matches!(
            cause.sqlite_error_code(),
            Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase)
        )
    }
}
