//! Opens a trail's file, and begins transactions that wait only so long for its lock.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::thread::sleep;
use std::time::{Duration, Instant};

use rusqlite::{Connection, ErrorCode, OpenFlags, TransactionBehavior};

use crate::log::LONG_LOG;
use crate::{Db, FORMAT_VERSION, Result, format};

/// SQLite's own back-off grows to 100 ms, which would miss the short pauses that bulk work leaves.
const POLL: Duration = Duration::from_millis(1);

/// One connection to a trail file. Any number of processes may hold one.
pub struct Trail {
    pub(crate) connection: Connection,
    patience_ms: Arc<AtomicU64>,
}

impl Trail {
    /// Opens the trail, creating or migrating it if needed. A new trail gets `secret()` as its key.
    pub fn open(
        path: &Path,
        patience: Duration,
        secret: impl FnOnce() -> [u8; 32],
    ) -> Result<Trail> {
        let trail = Trail::connect(path, OpenFlags::SQLITE_OPEN_CREATE, patience)?;
        if format::version(&trail.connection)? < FORMAT_VERSION {
            trail.enter_wal_mode(patience)?;
            format::migrate(&trail.connection, &secret())?;
        }
        Ok(trail)
    }

    pub(crate) fn connect(path: &Path, flags: OpenFlags, patience: Duration) -> Result<Trail> {
        let flags = flags | OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
        let mut connection = Connection::open_with_flags(path, flags)?;
        let patience_ms = Arc::new(AtomicU64::new(patience.as_millis() as u64));
        let limit = Arc::clone(&patience_ms);
        let mut waiting_since = Instant::now();
        connection.busy_handler(Some(move |attempt| {
            if attempt == 0 {
                waiting_since = Instant::now();
            }
            sleep(POLL);
            waiting_since.elapsed() < Duration::from_millis(limit.load(Ordering::Relaxed))
        }))?;
        connection.set_prepared_statement_cache_capacity(256);
        // Below FULL, a power loss can drop acknowledged commits and so reissue a fence.
        // On macOS a sync reaches the disk only with `fullfsync`.
        // Freed pages need no zeroing, because an erasure writes the whole file anew.
        connection.execute_batch(
            "PRAGMA synchronous = FULL; PRAGMA fullfsync = ON;
             PRAGMA secure_delete = FAST; PRAGMA temp_store = MEMORY",
        )?;
        // One slice of bulk work changes more pages than the default cache holds.
        connection.execute_batch(&format!(
            "PRAGMA cache_size = -32768; PRAGMA wal_autocheckpoint = {LONG_LOG}"
        ))?;
        Ok(Trail { connection, patience_ms })
    }

    /// This switch skips the busy handler when processes create a trail at the same moment.
    fn enter_wal_mode(&self, patience: Duration) -> Result<()> {
        let started = Instant::now();
        loop {
            match self.connection.pragma_update(None, "journal_mode", "WAL") {
                Err(error)
                    if error.sqlite_error_code() == Some(ErrorCode::DatabaseBusy)
                        && started.elapsed() < patience =>
                {
                    sleep(POLL);
                }
                Err(error) => return Err(error.into()),
                Ok(()) => return Ok(()),
            }
        }
    }

    /// A consistent snapshot. It never waits for a writer.
    pub fn read(&self) -> Result<Db<'_>> {
        Db::begin(&self.connection, TransactionBehavior::Deferred)
    }

    /// A number that changes when another connection commits.
    pub fn data_version(&self) -> Result<i64> {
        Ok(self.connection.pragma_query_value(None, "data_version", |row| row.get(0))?)
    }

    /// Takes the write lock, waiting at most `patience` for it.
    pub fn write(&self, patience: Duration) -> Result<Db<'_>> {
        self.waiting(patience, || Db::begin(&self.connection, TransactionBehavior::Immediate))
    }

    pub(crate) fn waiting<T>(&self, patience: Duration, work: impl FnOnce() -> T) -> T {
        let usual = self.patience_ms.swap(patience.as_millis() as u64, Ordering::Relaxed);
        let outcome = work();
        self.patience_ms.store(usual, Ordering::Relaxed);
        outcome
    }
}
