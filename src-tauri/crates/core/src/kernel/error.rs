//! Refusals and failures, with a code for programs, a cause and a hint.

use std::fmt;
use std::io::ErrorKind;
use std::path::Path;

use rusqlite::ErrorCode;
use rusqlite::ffi::SQLITE_IOERR_SHMSIZE;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::Seq;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Code {
    NotFound,
    Ambiguous,
    Invalid,
    TooLarge,
    Conflict,
    LeaseHeld,
    Fenced,
    Denied,
    ChainBroken,
    Erased,
    Unavailable,
    Cancelled,
}

/// Why the trail could not be used. To programs each is `unavailable`, but only one passes by itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// Another process holds the write lock, or is bringing the home up to date.
    Busy,
    DiskFull,
    ReadOnly,
    /// The disk failed. A limit on a file's size shows as this too.
    Io,
    Corrupt,
    /// A statement that SQLite rejects: a mistake in Wakeline, or views that were tampered with.
    Rejected,
}

impl Fault {
    pub fn because(self, message: impl Into<String>) -> Error {
        Error { fault: Some(self), ..Code::Unavailable.because(message) }
    }
}

impl Code {
    pub fn because(self, message: impl Into<String>) -> Error {
        Error {
            code: self,
            fault: None,
            message: message.into(),
            hint: None,
            seq: None,
            details: None,
        }
    }
}

/// A refusal or failure, the same through every door.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    pub code: Code,
    #[serde(skip)]
    pub fault: Option<Fault>,
    /// The cause.
    pub message: String,
    /// What to do next.
    pub hint: Option<String>,
    /// The event that it is about.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seq: Option<Seq>,
    /// Facts for programs, such as the candidates of an ambiguous name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub details: Option<Box<Value>>,
}

impl Error {
    /// Whether trying again later may work, with nothing mended. No other failure may be put off.
    pub fn is_busy(&self) -> bool {
        self.fault == Some(Fault::Busy)
    }

    /// Whether the home's disk takes no write, although what it holds may still be read.
    pub fn is_unwritable(&self) -> bool {
        matches!(self.fault, Some(Fault::DiskFull | Fault::ReadOnly | Fault::Io))
    }

    pub fn hint(self, hint: impl Into<String>) -> Error {
        Error { hint: Some(hint.into()), ..self }
    }

    pub fn at_seq(self, seq: Seq) -> Error {
        Error { seq: Some(seq), ..self }
    }

    pub fn details(self, details: Value) -> Error {
        Error { details: Some(Box::new(details)), ..self }
    }

    /// Says where it happened, such as a file or a line.
    pub fn within(self, place: impl fmt::Display) -> Error {
        Error { message: format!("{place}: {}", self.message), ..self }
    }

    /// For `map_err` on work with a file.
    pub fn file(path: &Path) -> impl Fn(std::io::Error) -> Error {
        move |cause| {
            let code = match cause.kind() {
                ErrorKind::NotFound => Code::NotFound,
                ErrorKind::InvalidData | ErrorKind::IsADirectory => Code::Invalid,
                _ => Code::Unavailable,
            };
            code.because(cause.to_string()).within(path.display())
        }
    }

    /// Like [`Error::file`], for a file that Wakeline keeps in the home.
    pub fn home_file(path: &Path) -> impl Fn(std::io::Error) -> Error {
        move |cause| {
            let fault = match cause.kind() {
                ErrorKind::ReadOnlyFilesystem | ErrorKind::PermissionDenied => Fault::ReadOnly,
                ErrorKind::StorageFull | ErrorKind::QuotaExceeded => Fault::DiskFull,
                _ => return Error::file(path)(cause),
            };
            fault.explained(format_args!("{}: {cause}", path.display()))
        }
    }

    /// The error as the CLI and MCP print it.
    pub fn receipt(&self) -> Value {
        json!({"schema": "wakeline.error/v1", "notAuthority": true, "error": self})
    }
}

impl From<wakeline_trail::Error> for Error {
    fn from(error: wakeline_trail::Error) -> Error {
        use wakeline_trail::Error::{ChainBroken, Foreign, NewerFormat, Sqlite};
        let unavailable = Code::Unavailable.because(error.to_string());
        match error {
            NewerFormat(_) => unavailable.hint("Upgrade Wakeline. The trail was left untouched."),
            Foreign => unavailable.hint("Choose another home with --home."),
            ChainBroken { seq, .. } => {
                let hint = "The events before it are sound. Keep a copy of the home, and restore a backup.";
                Error { code: Code::ChainBroken, ..unavailable }.at_seq(seq).hint(hint)
            }
            Sqlite(cause) => storage_failure(&cause),
        }
    }
}

fn storage_failure(cause: &rusqlite::Error) -> Error {
    // The log's index could not grow.
    let is_out_of_room =
        cause.sqlite_error().is_some_and(|error| error.extended_code.get() == SQLITE_IOERR_SHMSIZE);
    let fault = match cause.sqlite_error_code() {
        _ if is_out_of_room => Fault::DiskFull,
        Some(ErrorCode::DatabaseBusy | ErrorCode::DatabaseLocked) => Fault::Busy,
        Some(ErrorCode::DiskFull) => Fault::DiskFull,
        Some(ErrorCode::ReadOnly | ErrorCode::CannotOpen | ErrorCode::PermissionDenied) => {
            Fault::ReadOnly
        }
        Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase) => Fault::Corrupt,
        Some(ErrorCode::SystemIoFailure) => Fault::Io,
        _ => Fault::Rejected,
    };
    fault.explained(cause)
}

impl Fault {
    fn explained(self, cause: impl fmt::Display) -> Error {
        let (what, hint) = match self {
            Fault::Busy => {
                ("the trail is locked by another process", "Nothing was written. Try again.")
            }
            Fault::DiskFull => (
                "the disk that holds the home is full",
                "Free some space. Nothing recorded is lost.",
            ),
            Fault::ReadOnly => (
                "the home is read-only or out of reach",
                "Check the permissions of the home and of trail.sqlite.",
            ),
            Fault::Corrupt => (
                "trail.sqlite is truncated or corrupted",
                "The file was left as it is. Restore a backup.",
            ),
            Fault::Io => (
                "the disk failed to read or write the trail",
                "Check the disk for free space and faults.",
            ),
            Fault::Rejected => (
                "the trail could not be used",
                "Run `wakeline verify`, then `wakeline rebuild`. If they fail, restore a backup.",
            ),
        };
        self.because(format!("{what} ({cause})")).hint(hint)
    }
}

impl From<wakeline_git::Error> for Error {
    fn from(error: wakeline_git::Error) -> Error {
        let code = match error {
            wakeline_git::Error::NotARepository { .. }
            | wakeline_git::Error::UnknownRevision(_) => Code::NotFound,
            wakeline_git::Error::Edited(_) | wakeline_git::Error::Locked(_) => Code::Conflict,
            _ => Code::Unavailable,
        };
        code.because(error.to_string())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn failure(connection: &rusqlite::Connection, sql: &str) -> Error {
        let cause = connection.execute_batch(sql).unwrap_err();
        wakeline_trail::Error::from(cause).into()
    }

    fn database(folder: &tempfile::TempDir) -> rusqlite::Connection {
        rusqlite::Connection::open(folder.path().join("database")).unwrap()
    }

    #[test]
    fn a_held_lock_is_busy() {
        let folder = tempfile::tempdir().unwrap();
        let holder = database(&folder);
        holder.execute_batch("BEGIN IMMEDIATE").unwrap();
        let waiter = database(&folder);
        waiter.busy_timeout(std::time::Duration::ZERO).unwrap();

        let error = failure(&waiter, "BEGIN IMMEDIATE");
        assert_eq!(error.code, Code::Unavailable);
        assert!(error.is_busy());
        assert!(!error.is_unwritable());
    }

    #[test]
    fn a_full_or_read_only_file_is_unwritable() {
        let limits = [
            ("PRAGMA max_page_count = 2", Fault::DiskFull),
            ("PRAGMA query_only = ON", Fault::ReadOnly),
        ];
        for (limit, fault) in limits {
            let folder = tempfile::tempdir().unwrap();
            let connection = database(&folder);
            connection.execute_batch("CREATE TABLE filler (bytes)").unwrap();
            connection.execute_batch(limit).unwrap();

            let error =
                failure(&connection, "INSERT INTO filler (bytes) VALUES (zeroblob(1000000))");
            assert_eq!(error.fault, Some(fault));
            assert!(error.is_unwritable());
            assert!(!error.is_busy());
        }
    }

    #[test]
    fn a_file_that_is_no_database_is_corrupt() {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("database"), "no database ".repeat(100)).unwrap();
        let error = failure(&database(&folder), "CREATE TABLE filler (bytes)");
        assert_eq!(error.fault, Some(Fault::Corrupt));
    }

    #[test]
    fn a_mistake_in_sql_is_neither_busy_nor_the_disk() {
        let folder = tempfile::tempdir().unwrap();
        let error = failure(&database(&folder), "DELETE FROM missing");
        assert_eq!(error.fault, Some(Fault::Rejected));
        assert!(!error.is_busy());
        assert!(!error.is_unwritable());
    }

    #[test]
    fn programs_see_the_code_and_not_the_fault() {
        let receipt = Fault::Busy.because("locked").within("home").hint("Wait.").receipt();
        let expected = json!({"code": "unavailable", "message": "home: locked", "hint": "Wait."});
        assert_eq!(receipt["error"], expected);
    }
}
