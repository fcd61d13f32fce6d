//! How far Git has been read, so that a trace which finds nothing new costs nothing.

use crate::kernel::prelude::*;

/// Keys and marks are HMACs or numbers. A key stands for a reflog, a clone's refs, or a commit that was compared.
pub const TABLE: &str =
    "CREATE TABLE IF NOT EXISTS traced (key TEXT PRIMARY KEY, mark TEXT) WITHOUT ROWID;";

pub fn mark(db: &Db, key: &str) -> Result<Option<String>> {
    db.value("SELECT mark FROM traced WHERE key = ?1", [key])
}

pub fn has(db: &Db, key: &str) -> Result<bool> {
    db.exists("SELECT 1 FROM traced WHERE key = ?1", [key])
}

pub fn set(writer: &Writer, key: &str, mark: Option<&str>) -> Result<()> {
    writer.execute("INSERT OR REPLACE INTO traced (key, mark) VALUES (?1, ?2)", (key, mark))?;
    Ok(())
}

pub fn forget(writer: &Writer, key: &str) -> Result<()> {
    writer.execute("DELETE FROM traced WHERE key = ?1", [key])?;
    Ok(())
}

/// The key under which a clone's refs are marked. `place` is an HMAC.
pub fn refs_key(repository: &RepositoryId, place: &str) -> String {
    format!("refs {repository} {place}")
}

/// Has the next trace read the repository's branches, even if none has moved.
pub fn forget_refs(writer: &Writer, repository: &RepositoryId) -> Result<()> {
    writer.execute("DELETE FROM traced WHERE key GLOB ?1", [refs_key(repository, "*")])?;
    Ok(())
}
