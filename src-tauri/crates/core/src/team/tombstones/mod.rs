//! Remembers who was erased, without their names, so that no import or run brings them back.

use crate::kernel::prelude::*;

pub struct Tombstones;

impl Concept for Tombstones {
    fn views(&self) -> &'static str {
        "CREATE TABLE view.erased_marks (mark TEXT PRIMARY KEY, erasure INTEGER NOT NULL) WITHOUT ROWID;"
    }
}

/// Something by which an erased subject can be recognised.
pub enum Trace<'a> {
    Handle(&'a str),
    Signature { name: &'a str, email: &'a str },
    Operator(&'a str),
}

impl Trace<'_> {
    /// Its HMAC under the key of `db`.
    pub fn key(&self, db: &Db) -> String {
        match self {
            Trace::Handle(handle) => db.keyed("erased handle", &[&handle.to_lowercase()]),
            Trace::Signature { name, email } => {
                db.keyed("erased signature", &[name, &email.to_lowercase()])
            }
            Trace::Operator(name) => db.keyed("erased operator", &[name]),
        }
    }

    pub fn is_erased(&self, db: &Db) -> Result<bool> {
        holds(db, &self.key(db))
    }
}

/// `key` is that of a [`Trace`], a commit or a signature. The event `erasure` ordered it gone.
pub fn add(fold: &Fold, key: &str, erasure: Seq) -> Result<()> {
    fold.execute(
        "INSERT OR REPLACE INTO view.erased_marks (mark, erasure) VALUES (?1, ?2)",
        (key, erasure),
    )?;
    Ok(())
}

pub fn holds(db: &Db, key: &str) -> Result<bool> {
    Ok(erasure_of(db, key)?.is_some())
}

/// The event that last ordered this key's subject erased.
pub fn erasure_of(db: &Db, key: &str) -> Result<Option<Seq>> {
    db.value("SELECT erasure FROM view.erased_marks WHERE mark = ?1", [key])
}
