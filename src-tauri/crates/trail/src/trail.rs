//! Opens a trail's file, and begins transactions that wait only so long for its lock.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::thread::sleep;
use std::time::{Duration, Instant};

use rusqlite::{Connection, ErrorCode, OpenFlags, TransactionBehavior};

use crate::log::LONG_LOG;
use crate::open_files::OpenFile;
use crate::stand_in::StandIn;
use crate::{Db, FORMAT_VERSION, Result, format};

/// SQLite's own back-off grows to 100 ms, which would miss the short pauses that bulk work leaves.
pub(crate) const POLL: Duration = Duration::from_millis(1);

/// A reader waits only while another process recovers the log.
pub(crate) const PATIENCE: Duration = Duration::from_secs(15);

/// One connection to a trail file. Any number of processes may hold one.
pub struct Trail {
    pub(crate) connection: Connection,
    patience_ms: Arc<AtomicU64>,
    pub(crate) stand_in: Option<StandIn>,
    /// After the connection, so that it is dropped later.
    _file: Option<OpenFile>,
}

impl Trail {
    /// Opens the trail, creating or migrating it if needed. A new trail gets `secret()` as its key.
    /// On a disk that takes no write, the result may be a [stand-in](Trail::is_stand_in).
    pub fn open(
        path: &Path,
        patience: Duration,
        secret: impl FnOnce() -> [u8; 32],
    ) -> Result<Trail> {
        let opened = Trail::open_in_place(path, patience, secret);
        if let Err(error) = &opened
            && let Some(refusal) = error.refused_write()
        {
            return Trail::open_unwritable(path, patience, refusal);
        }
        opened
    }

    fn open_in_place(
        path: &Path,
        patience: Duration,
        secret: impl FnOnce() -> [u8; 32],
    ) -> Result<Trail> {
        let trail = Trail::connect(path, OpenFlags::SQLITE_OPEN_CREATE, patience)?;
        if trail.format()? < FORMAT_VERSION {
            trail.enter_wal_mode(patience)?;
            format::migrate(&trail.connection, &secret())?;
        }
        Ok(trail)
    }

    pub(crate) fn connect(path: &Path, flags: OpenFlags, patience: Duration) -> Result<Trail> {
        let flags = flags | OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
        let file = OpenFile::new(path);
        let mut connection = Connection::open_with_flags(path, flags)?;
        let patience_ms = Arc::new(AtomicU64::new(patience.as_millis() as u64));
        let limit = Arc::clone(&patience_ms);
        let mut waiting_since = Instant::now();
        connection.busy_handler(Some(move |attempt| {
            if attempt == 0 {
                waiting_since = Instant::now();
            }
            let patience = Duration::from_millis(limit.load(Ordering::Relaxed));
            if waiting_since.elapsed() >= patience {
                return false;
            }
            sleep(POLL);
            true
        }))?;
        connection.set_prepared_statement_cache_capacity(256);
        // Below FULL, a power loss can drop acknowledged commits and so reissue a fence.
        // On macOS a sync reaches the disk only with `fullfsync`.
        // Freed pages need no zeroing, because an erasure writes the whole file anew.
        let pragmas = "PRAGMA synchronous = FULL; PRAGMA fullfsync = ON;
                       PRAGMA secure_delete = FAST; PRAGMA temp_store = MEMORY";
        once_readable(patience, || Ok(connection.execute_batch(pragmas)?))?;
        // One slice of bulk work changes more pages than the default cache holds.
        connection.execute_batch(&format!(
            "PRAGMA cache_size = -32768; PRAGMA wal_autocheckpoint = {LONG_LOG}"
        ))?;
        Ok(Trail { connection, patience_ms, stand_in: None, _file: Some(file) })
    }

    pub(crate) fn in_memory(connection: Connection, stand_in: StandIn) -> Trail {
        Trail { connection, patience_ms: Arc::default(), stand_in: Some(stand_in), _file: None }
    }

    pub(crate) fn patience(&self) -> Duration {
        Duration::from_millis(self.patience_ms.load(Ordering::Relaxed))
    }

    pub(crate) fn format(&self) -> Result<u32> {
        once_readable(self.patience(), || format::version(&self.connection))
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
        once_readable(self.patience(), || {
            Db::begin(&self.connection, TransactionBehavior::Deferred)
        })
    }

    /// A number that changes when another connection commits.
    pub fn data_version(&self) -> Result<i64> {
        Ok(self.connection.pragma_query_value(None, "data_version", |row| row.get(0))?)
    }

    /// Takes the write lock, waiting at most `patience` for it.
    pub fn write(&self, patience: Duration) -> Result<Db<'_>> {
        self.expect_durable()?;
        self.waiting(patience, || Db::begin(&self.connection, TransactionBehavior::Immediate))
    }

    pub(crate) fn waiting<T>(&self, patience: Duration, work: impl FnOnce() -> T) -> T {
        let usual = self.patience_ms.swap(patience.as_millis() as u64, Ordering::Relaxed);
        let outcome = work();
        self.patience_ms.store(usual, Ordering::Relaxed);
        outcome
    }
}

/// A process that may only read can arrive between a writer's opening of the log and its indexing.
pub(crate) fn once_readable<T>(patience: Duration, read: impl Fn() -> Result<T>) -> Result<T> {
    let started = Instant::now();
    loop {
        match read() {
            Err(error) if error.awaits_writer() && started.elapsed() < patience => sleep(POLL),
            outcome => return outcome,
        }
    }
}
