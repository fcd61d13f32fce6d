//! How far each log has been read. It is runtime state, stored with the counts that it accounts for,
//! so a restore takes both back together.

use wakeline_logs::{Cursor, Log};

use crate::kernel::prelude::*;

pub const MIGRATIONS: Migrations = Migrations {
    name: "session logs",
    steps: &[
        "CREATE TABLE log_cursors (log TEXT PRIMARY KEY, cursor TEXT NOT NULL) WITHOUT ROWID;",
    ],
};

/// Stands for the log, whose path names a project.
pub fn key_of(db: &Db, log: &Log) -> String {
    db.keyed("session log", &[log.agent.id(), &log.name()])
}

pub fn load(db: &Db, key: &str) -> Result<Cursor> {
    let saved: Option<Json<Cursor>> =
        db.value("SELECT cursor FROM log_cursors WHERE log = ?1", [key])?;
    Ok(saved.unwrap_or_default().0)
}

pub fn save(writer: &Writer, key: &str, cursor: &Cursor) -> Result<()> {
    let upsert = "INSERT OR REPLACE INTO log_cursors (log, cursor) VALUES (?1, ?2)";
    writer.execute(upsert, (key, Json(cursor)))?;
    Ok(())
}
