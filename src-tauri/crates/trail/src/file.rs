//! Work on the file as a whole. All of it goes through SQLite: a process that has the file open
//! would go on writing to the old one after a rename.

use std::path::Path;

use rusqlite::backup::{Backup, StepResult};
use rusqlite::{Connection, OpenFlags};

use crate::trail::{PATIENCE, once_readable};
use crate::{Error, Result, Trail, format};

/// Writes a consistent copy of the trail at `from` to the new or empty file `to`. It blocks no writer,
/// and the copy holds nothing that was deleted.
pub fn copy(from: &Path, to: &Path) -> Result<()> {
    let source = Connection::open_with_flags(from, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
    match once_readable(PATIENCE, || format::version(&source)) {
        Ok(0) => Err(Error::Foreign),
        Ok(_) => write_out(&source, to),
        Err(error) => {
            let Some(refusal) = error.refused_write() else { return Err(error) };
            drop(source);
            write_out(&Trail::open_unwritable(from, PATIENCE, refusal)?.connection, to)
        }
    }
}

fn write_out(source: &Connection, to: &Path) -> Result<()> {
    // As bytes, since a path need not be UTF-8.
    let to = to.as_os_str().as_encoded_bytes();
    once_readable(PATIENCE, || Ok(source.execute("VACUUM INTO CAST(?1 AS TEXT)", [to])?))?;
    Ok(())
}

/// Whether SQLite finds the file's own structure broken, or a table that no rebuild makes is gone.
/// It says nothing about the chain.
pub fn is_damaged(path: &Path) -> bool {
    let check = "SELECT quick_check != 'ok'
                     OR (SELECT count(*) FROM sqlite_schema WHERE name IN ('events', 'state')) = 1
                 FROM pragma_quick_check(1)";
    let checked = Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_ONLY)
        .and_then(|file| file.query_row(check, [], |row| row.get(0)));
    match checked {
        Ok(is_damaged) => is_damaged,
        Err(cause) => Error::from(cause).is_damage(),
    }
}

impl Trail {
    /// Writes every page anew. `secure_delete` alone is not enough: when SQLite moves rows between
    /// pages, it leaves copies of them in the unused space.
    pub fn compact(&self) -> Result<()> {
        self.expect_durable()?;
        self.connection.pragma_update(None, "temp_store", "FILE")?;
        let compacted = self.connection.execute_batch("VACUUM");
        self.connection.pragma_update(None, "temp_store", "MEMORY")?;
        compacted.map_err(Error::from)
    }

    /// Replaces the whole content with that of `source`, in one transaction. `prepare` runs first,
    /// under the write lock, and may still write to `source` through another connection.
    pub fn replace_with<T, E: From<Error>>(
        &mut self,
        source: &Trail,
        prepare: impl FnOnce() -> Result<T, E>,
    ) -> Result<T, E> {
        self.expect_durable()?;
        let backup = Backup::new(&source.connection, &mut self.connection).map_err(Error::from)?;
        let step = |pages| match backup.step(pages)? {
            StepResult::Done | StepResult::More => Ok(()),
            _ => Err(Error::busy()),
        };
        // A step of no pages takes the lock.
        step(0)?;
        let prepared = prepare()?;
        step(-1)?;
        Ok(prepared)
    }
}
