//! The repositories that the team works in. Clones and work trees of one project are one repository.

mod folders;
mod operations;

pub use folders::{known, register};
pub use operations::{ListRepositories, Location, RepositoryList, RepositoryView, WatchRepository};

use crate::kernel::Db;
use crate::kernel::prelude::*;
use crate::peers::GROUP;

/// The body is its name.
#[derive(Serialize, Deserialize)]
pub struct RepositoryAdded {}

impl Kind for RepositoryAdded {
    const NAME: &str = "repository.added";
    const PLACES: &[&str] = &["text"];
    type Body = Text;

    fn tell(_: &Entry<Self>, _: &Reader) -> Result<Told> {
        Told::new("was added as a repository", "")
    }
}

/// A folder holds this repository. The body is its path.
#[derive(Serialize, Deserialize)]
pub struct RepositoryLocated {
    /// HMACs of its Git folder and first commit, by which it is recognised elsewhere.
    pub keys: Vec<String>,
    /// Whether the window imports new commits from this folder, if that has been decided.
    pub watched: Option<bool>,
}

impl Kind for RepositoryLocated {
    const NAME: &str = "repository.located";
    const PLACES: &[&str] = &["text"];
    type Body = Text;

    fn tell(entry: &Entry<Self>, _: &Reader) -> Result<Told> {
        Told::new(
            match entry.refs.watched {
                Some(true) => "is watched at",
                Some(false) => "is no longer watched at",
                None => "was found at",
            },
            entry.text(|path| &path.text),
        )
    }
}

pub struct Repositories;

impl Concept for Repositories {
    fn operations(&self) -> Vec<OperationInfo> {
        operations![ListRepositories, WatchRepository]
    }

    fn kinds(&self) -> Vec<KindInfo> {
        kinds![RepositoryAdded, RepositoryLocated]
    }

    fn tables(&self) -> &'static str {
        "CREATE TABLE view.repositories (id TEXT PRIMARY KEY, seq INTEGER NOT NULL, name TEXT) WITHOUT ROWID;
         CREATE TABLE view.repository_keys (key TEXT PRIMARY KEY, repository TEXT NOT NULL) WITHOUT ROWID;
         CREATE TABLE view.locations (
             seq INTEGER PRIMARY KEY, repository TEXT NOT NULL, path TEXT NOT NULL, watched INTEGER
         );
         CREATE TABLE view.workplaces (
             repository TEXT, peer TEXT, since INTEGER NOT NULL, PRIMARY KEY (repository, peer)
         ) WITHOUT ROWID;"
    }

    fn fold(&self, fold: &Fold, event: &Event) -> Result<()> {
        if let Some(Entry { subject, seq, body, .. }) = event.decode::<RepositoryAdded>()? {
            fold.execute(
                "INSERT INTO view.repositories VALUES (?1, ?2, ?3)",
                (subject, seq, body.map(|name| name.text)),
            )?;
        } else if let Some(Entry { subject, seq, refs, body, .. }) =
            event.decode::<RepositoryLocated>()?
        {
            for key in &refs.keys {
                fold.execute(
                    "INSERT OR REPLACE INTO view.repository_keys VALUES (?1, ?2)",
                    (key, &subject),
                )?;
            }
            if let Some(path) = body {
                fold.execute(
                    "INSERT INTO view.locations VALUES (?1, ?2, ?3, ?4)",
                    (seq, subject, path.text, refs.watched),
                )?;
            }
        }
        Ok(())
    }

    fn forget(&self, fold: &Fold, event: &Event) -> Result<()> {
        if event.kind == RepositoryAdded::NAME {
            fold.execute(
                "UPDATE view.repositories SET name = NULL WHERE id = ?1",
                [&event.subject],
            )?;
        }
        fold.execute("DELETE FROM view.locations WHERE seq = ?1", [event.seq])?;
        Ok(())
    }
}

/// The peer worked in this repository at `at`.
pub fn worked_in(fold: &Fold, repository: &Id, peer: &Id, at: Time) -> Result<()> {
    let upsert = "INSERT INTO view.workplaces VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE SET since = ?3 WHERE since > ?3";
    fold.execute(upsert, (repository, peer, at))?;
    Ok(())
}

pub fn has_worked_in(reader: &Reader, repository: &Id, peer: &Id) -> Result<bool> {
    let any = format!(
        "SELECT 1 FROM view.workplaces WHERE repository = ?2 AND peer IN {GROUP} AND since <= ?3"
    );
    Ok(reader.exists(&any, (peer, repository, reader.moment))?)
}

pub fn name(db: &Db, repository: &Id) -> Result<Option<String>> {
    Ok(db.value("SELECT name FROM view.repositories WHERE id = ?1", [repository])?)
}

/// Like [`name`], for something that may belong to no repository.
pub fn name_if_any(db: &Db, repository: Option<&Id>) -> Result<Option<String>> {
    repository.map_or(Ok(None), |id| name(db, id))
}

pub fn resolve(db: &Db, typed: &str) -> Result<Id> {
    let mut found: Vec<Id> =
        db.values("SELECT id FROM view.repositories WHERE ?1 IN (id, name)", [typed])?;
    if found.len() > 1 {
        let ids: Vec<_> = found.iter().map(Id::as_str).collect();
        return Err(Code::Ambiguous
            .because(format!("several repositories are called {typed:?}: {}", ids.join(", "))));
    }
    found.pop().ok_or_else(|| {
        Code::NotFound.because(format!("no repository has the id or name {typed:?}"))
    })
}
