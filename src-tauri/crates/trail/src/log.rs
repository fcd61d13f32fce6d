//! The write-ahead log, which holds earlier versions of pages.

use std::thread::sleep;
use std::time::{Duration, Instant};

use crate::{Result, Trail};

/// From this many pages on, a commit copies the log into the file.
/// One slice of bulk work changes more than SQLite's default.
pub(crate) const LONG_LOG: i64 = 4096;
/// A checkpoint holds the write lock while it waits for readers, so it waits only this long at a time.
const CHECKPOINT_WAIT: Duration = Duration::from_millis(50);

impl Trail {
    /// Returns false if a reader still needs the log after `patience`.
    pub fn empty_log(&self, patience: Duration) -> Result<bool> {
        let started = Instant::now();
        loop {
            let blocked = self.checkpoint("TRUNCATE")?.blocked;
            if !blocked || started.elapsed() >= patience {
                return Ok(!blocked);
            }
            sleep(CHECKPOINT_WAIT);
        }
    }

    /// The log starts over only once all of it is copied, which never happens by itself while bulk work and
    /// another writer take turns. This copies the rest under the write lock, if that is little.
    pub fn restart_long_log(&self) -> Result<()> {
        if self.is_stand_in() {
            return Ok(());
        }
        let Checkpoint { pages, copied, .. } = self.checkpoint("NOOP")?;
        if pages >= LONG_LOG && pages - copied < LONG_LOG / 8 {
            self.checkpoint("RESTART")?;
        }
        Ok(())
    }

    fn checkpoint(&self, mode: &str) -> Result<Checkpoint> {
        self.expect_durable()?;
        let run = || {
            self.connection.query_row(&format!("PRAGMA wal_checkpoint({mode})"), [], |row| {
                Ok(Checkpoint { blocked: row.get(0)?, pages: row.get(1)?, copied: row.get(2)? })
            })
        };
        Ok(self.waiting(CHECKPOINT_WAIT, run)?)
    }
}

struct Checkpoint {
    blocked: bool,
    pages: i64,
    copied: i64,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_log_starts_over_though_another_writer_added_to_it() {
        let folder = tempfile::tempdir().unwrap();
        let open =
            || Trail::open(&folder.path().join("trail"), Duration::ZERO, || [0; 32]).unwrap();
        let bulk = open();
        let other = open();
        let reader = open();
        let add = |trail: &Trail, pages: i64| {
            let insert = "INSERT INTO filler VALUES (zeroblob(?1 * 4096))";
            trail.connection.execute(insert, [pages]).unwrap();
        };
        bulk.connection.execute_batch("CREATE TABLE filler (bytes)").unwrap();
        // Each reader holds the copying back, so that the other writer's pages are left over.
        for (trail, pages) in [(&bulk, LONG_LOG), (&other, 1)] {
            let _snapshot = reader.read().unwrap();
            add(trail, pages);
        }

        bulk.restart_long_log().unwrap();
        add(&bulk, 1);
        assert!(bulk.checkpoint("NOOP").unwrap().pages < 10);
    }
}
