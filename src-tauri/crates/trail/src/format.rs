//! The stored format and the steps that bring an older one up to date.

use rusqlite::{Connection, Transaction, TransactionBehavior};

use crate::{Error, Result};

/// "WKLN", in the SQLite header.
const APPLICATION_ID: i32 = 0x574b_4c4e;

/// Step `n` turns format `n` into format `n + 1`. A released step never changes.
const MIGRATIONS: &[&str] = &["
    CREATE TABLE events (
        seq INTEGER PRIMARY KEY,
        kind TEXT NOT NULL,
        version INTEGER NOT NULL,
        subject TEXT NOT NULL,
        actor TEXT NOT NULL,
        tier TEXT NOT NULL,
        at TEXT NOT NULL,
        recorded_at TEXT NOT NULL,
        refs TEXT NOT NULL,
        digest BLOB NOT NULL,
        salt BLOB,
        body TEXT,
        hash BLOB NOT NULL
    );
    CREATE INDEX events_by_subject ON events (subject);
    CREATE INDEX events_by_kind ON events (kind);
    CREATE TABLE state (
        secret BLOB NOT NULL,
        head_seq INTEGER NOT NULL DEFAULT 0,
        head_hash BLOB NOT NULL DEFAULT (zeroblob(32)),
        recorded_at INTEGER NOT NULL DEFAULT 0,
        generation INTEGER NOT NULL DEFAULT 0,
        fold_version INTEGER NOT NULL DEFAULT 0,
        shadow_generation INTEGER NOT NULL DEFAULT 0,
        shadow_fold_version INTEGER,
        shadow_watermark INTEGER
    );
"];

pub const FORMAT_VERSION: u32 = MIGRATIONS.len() as u32;

/// What a file says about itself.
struct Header {
    application_id: i32,
    version: u32,
    tables: i64,
}

/// The file's format, 0 if it is empty. Writes nothing.
pub(crate) fn version(connection: &Connection) -> Result<u32> {
    let select =
        "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema) AS tables
                  FROM pragma_application_id, pragma_user_version";
    let header = connection.query_row(select, [], |row| {
        Ok(Header {
            application_id: row.get("application_id")?,
            version: row.get("user_version")?,
            tables: row.get("tables")?,
        })
    })?;
    if header.application_id != APPLICATION_ID && header.tables > 0 {
        return Err(Error::Foreign);
    }
    supported(header.version)
}

pub(crate) fn supported(version: u32) -> Result<u32> {
    if version > FORMAT_VERSION { Err(Error::NewerFormat(version)) } else { Ok(version) }
}

/// Brings the file to the current format. A new one gets `secret` as its key.
pub(crate) fn migrate(connection: &Connection, secret: &[u8]) -> Result<()> {
    let transaction = Transaction::new_unchecked(connection, TransactionBehavior::Immediate)?;
    // Another process may have done it while this one waited for the lock.
    let from = version(&transaction)?;
    for step in &MIGRATIONS[from as usize..] {
        transaction.execute_batch(step)?;
    }
    if from == 0 {
        transaction.execute("INSERT INTO state (secret) VALUES (?1)", [secret])?;
    }
    transaction.pragma_update(None, "application_id", APPLICATION_ID)?;
    transaction.pragma_update(None, "user_version", FORMAT_VERSION)?;
    Ok(transaction.commit()?)
}
