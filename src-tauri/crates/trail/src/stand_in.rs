//! A copy in memory, which stands in for a trail on a disk that takes no write.
//!
//! SQLite reads a trail through its log and that log's index, two files that exist while any process
//! has it open. If they are there, even a read-only mount can be read in place, under SQLite's own
//! locks. If not, and they cannot be made, no lock keeps a writer out. The file is then copied, and
//! the copy counts only if the file was the same before and after.

use std::cell::Cell;
use std::fmt::Write;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::thread::sleep;
use std::time::{Duration, Instant};

use rusqlite::backup::{Backup, StepResult};
use rusqlite::config::DbConfig;
use rusqlite::{Connection, OpenFlags, ffi};
use sha2::{Digest as _, Sha256};

use crate::trail::{POLL, once_readable};
use crate::{Digest, Error, FORMAT_VERSION, Result, Trail, open_files};

pub(crate) struct StandIn {
    /// Why the file could not be written, which is the answer to every write.
    refusal: ffi::Error,
    is_amendable: Cell<bool>,
}

impl Trail {
    /// Whether this is a copy in memory. It never changes, whatever happens to the file.
    pub fn is_stand_in(&self) -> bool {
        self.stand_in.is_some()
    }

    /// Copies this trail to memory. The copy refuses writes with the SQLite code `refusal`.
    pub fn stand_in(&self, refusal: i32) -> Result<Trail> {
        once_readable(self.patience(), || {
            copy_to_memory(&self.connection, ffi::Error::new(refusal))
        })
    }

    /// Lets `work` write even to a stand-in, for what can be derived again and so need not last.
    pub fn amending<T>(&self, work: impl FnOnce() -> T) -> T {
        let Some(stand_in) = &self.stand_in else { return work() };
        stand_in.is_amendable.set(true);
        let outcome = work();
        stand_in.is_amendable.set(false);
        outcome
    }

    /// A write to a stand-in would be acknowledged, and then lost. On a read-only file, SQLite
    /// would begin a write transaction without taking the lock.
    pub(crate) fn expect_durable(&self) -> Result<()> {
        match &self.stand_in {
            Some(stand_in) if !stand_in.is_amendable.get() => Err(Error::of(stand_in.refusal)),
            None if self.is_read_only() => Err(Error::of(ffi::Error::new(ffi::SQLITE_READONLY))),
            _ => Ok(()),
        }
    }

    /// Whether this process may not write the file, as opposed to its disk being full or failing.
    pub fn is_read_only(&self) -> bool {
        match &self.stand_in {
            Some(stand_in) => matches!(
                stand_in.refusal.code,
                ffi::ErrorCode::ReadOnly | ffi::ErrorCode::CannotOpen
            ),
            None => self.connection.is_readonly(rusqlite::MAIN_DB).unwrap_or(false),
        }
    }

    /// Opens a trail that SQLite has just failed to open, with `refusal`.
    pub(crate) fn open_unwritable(
        path: &Path,
        patience: Duration,
        refusal: ffi::Error,
    ) -> Result<Trail> {
        let started = Instant::now();
        loop {
            let attempt = Instant::now();
            let mut trail = match open_files::unless_open(path, || copy_at_rest(path, refusal)) {
                Some(copied) => copied?,
                None => None,
            };
            if trail.is_none() {
                // Writers are at work. Waiting for the next is no slower than copying again.
                trail = join_writer(path, patience, attempt.elapsed())?;
            }
            match trail {
                // A trail cannot be begun or migrated here.
                Some(trail) if trail.format()? < FORMAT_VERSION => {
                    return Err(Error::of(refusal));
                }
                Some(trail) => return Ok(trail),
                None if started.elapsed() >= patience => return Err(Error::busy()),
                None => {}
            }
        }
    }
}

/// Connects while a writer has the log open. The connection then keeps the log from being removed.
fn join_writer(path: &Path, patience: Duration, limit: Duration) -> Result<Option<Trail>> {
    let started = Instant::now();
    loop {
        match Trail::connect(path, OpenFlags::empty(), patience) {
            Ok(trail) => return Ok(Some(trail)),
            Err(error) if error.refused_write().is_none() => return Err(error),
            Err(_) => sleep(POLL),
        }
        if started.elapsed() >= limit {
            return Ok(None);
        }
    }
}

/// `None` if the trail changed meanwhile, so that the copy may be torn.
fn copy_at_rest(path: &Path, refusal: ffi::Error) -> Result<Option<Trail>> {
    let contents = || Contents::of(path).map_err(|_| Error::of(refusal));
    let before = contents()?;
    if before.file.is_none() {
        return Err(Error::of(refusal));
    }
    let copy = open_unlocked(path, before.log.is_some())
        .and_then(|source| copy_to_memory(&source, refusal));
    // Before looking at `copy`, whose failure may only be the tear.
    if contents()? != before {
        return Ok(None);
    }
    Ok(Some(copy?))
}

/// A connection that takes no lock and makes no file.
fn open_unlocked(path: &Path, has_log: bool) -> Result<Connection> {
    let mut uri = "file:".to_owned();
    for byte in path.as_os_str().as_encoded_bytes() {
        write!(uri, "%{byte:02x}").expect("a string takes any text");
    }
    // An immutable file's log would be ignored.
    uri += match has_log {
        false => "?immutable=1",
        true if cfg!(windows) => "?vfs=win32-none",
        true => "?vfs=unix-none",
    };
    let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI;
    let connection = Connection::open_with_flags(uri, flags)?;
    // Or else, believing itself alone, it would remove the log from under a writer.
    connection.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
    // This keeps the log's index in memory.
    connection.execute_batch("PRAGMA locking_mode = EXCLUSIVE")?;
    Ok(connection)
}

fn copy_to_memory(source: &Connection, refusal: ffi::Error) -> Result<Trail> {
    let mut memory = Connection::open_in_memory()?;
    if Backup::new(source, &mut memory)?.step(-1)? != StepResult::Done {
        return Err(Error::busy());
    }
    memory.pragma_update(None, "temp_store", "MEMORY")?;
    Ok(Trail::in_memory(memory, StandIn { refusal, is_amendable: Cell::new(false) }))
}

/// Digests, because a file's time is too coarse to tell two writes apart. A missing or empty file has none.
#[derive(PartialEq)]
struct Contents {
    file: Option<Digest>,
    log: Option<Digest>,
}

impl Contents {
    fn of(path: &Path) -> io::Result<Contents> {
        let mut log = path.as_os_str().to_owned();
        log.push("-wal");
        Ok(Contents { file: digest(path)?, log: digest(Path::new(&log))? })
    }
}

fn digest(path: &Path) -> io::Result<Option<Digest>> {
    let mut file = match File::open(path) {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => return Ok(None),
        opened => opened?,
    };
    let mut digest: Option<Sha256> = None;
    let mut buffer = vec![0; 1 << 16];
    loop {
        let length = file.read(&mut buffer)?;
        if length == 0 {
            return Ok(digest.map(|digest| digest.finalize().into()));
        }
        digest.get_or_insert_default().update(&buffer[..length]);
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicBool, Ordering};

    use super::*;

    const PATIENCE: Duration = Duration::from_secs(60);

    fn open(path: &Path) -> Trail {
        Trail::open(path, PATIENCE, || [0; 32]).unwrap()
    }

    fn copy(path: &Path) -> Option<Trail> {
        copy_at_rest(path, ffi::Error::new(ffi::SQLITE_READONLY)).unwrap()
    }

    #[test]
    fn a_stand_in_holds_what_is_only_in_the_log_and_takes_no_write() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a 100% odd?name");
        let writer = open(&path);
        writer.connection.execute_batch("CREATE TABLE filler (number)").unwrap();

        let stand_in = copy(&path).unwrap();
        assert!(stand_in.read().unwrap().has_table("filler").unwrap());
        assert!(stand_in.write(PATIENCE).is_err());
        assert!(stand_in.compact().is_err());
        assert!(folder.path().join("a 100% odd?name-wal").exists());
    }

    #[test]
    fn a_copy_that_a_writer_tore_is_never_used() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("trail");
        let fill = "CREATE TABLE filler AS
            WITH RECURSIVE rows (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM rows WHERE n < 500)
            SELECT 0 AS round, zeroblob(3000) AS page FROM rows";
        open(&path).connection.execute_batch(fill).unwrap();

        let is_done = AtomicBool::new(false);
        std::thread::scope(|scope| {
            scope.spawn(|| {
                for _ in 0..40 {
                    // Each writer copies its log into the file as it closes.
                    let next_round = "UPDATE filler SET round = round + 1";
                    open(&path).connection.execute_batch(next_round).unwrap();
                }
                is_done.store(true, Ordering::Relaxed);
            });
            loop {
                let is_last = is_done.load(Ordering::Relaxed);
                let Some(stand_in) = copy(&path) else { continue };
                let rounds = "SELECT DISTINCT round FROM filler";
                let rounds: Vec<i64> = stand_in.read().unwrap().values(rounds, []).unwrap();
                assert_eq!(rounds.len(), 1, "{rounds:?}");
                if is_last {
                    assert_eq!(rounds, [40]);
                    break;
                }
            }
        });
    }
}
