//! The repositories that the team works in. Clones and work trees of one project are one repository.

mod elsewhere;
mod folders;
mod operations;

pub use elsewhere::RemoteClone;
pub use folders::{Sighting, folders_of, known, register, sightings_at};
pub use operations::{ListRepositories, Location, RepositoryList, RepositoryView, WatchRepository};

use crate::kernel::prelude::*;

/// The body is its name.
#[derive(Serialize, Deserialize)]
pub struct RepositoryAdded {}

impl Kind for RepositoryAdded {
    const NAME: &str = "repository.added";
    const PLACES: &[&str] = &["text"];
    type Subject = RepositoryId;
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
    /// The folder is on another machine, so it is none of those that this one opens.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub elsewhere: bool,
}

impl Kind for RepositoryLocated {
    const NAME: &str = "repository.located";
    const PLACES: &[&str] = &["text"];
    type Subject = RepositoryId;
    type Body = Text;

    fn tell(entry: &Entry<Self>, _: &Reader) -> Result<Told> {
        let verb = match entry.refs.watched {
            Some(true) => "is watched at",
            Some(false) => "is no longer watched at",
            None => "was found at",
        };
        Told::new(verb, entry.text(|path| &path.text))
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

    fn views(&self) -> &'static str {
        "CREATE TABLE view.repositories (id TEXT PRIMARY KEY, seq INTEGER NOT NULL, name TEXT) WITHOUT ROWID;
         CREATE TABLE view.repository_keys (key TEXT PRIMARY KEY, repository TEXT NOT NULL) WITHOUT ROWID;
         CREATE TABLE view.locations (
             seq INTEGER PRIMARY KEY, repository TEXT NOT NULL, path TEXT NOT NULL, watched INTEGER
         );"
    }

    fn fold(&self, fold: &Fold, event: &Event) -> Result<()> {
        if let Some(Entry { subject, seq, body, .. }) = event.decode::<RepositoryAdded>()? {
            fold.execute(
                "INSERT INTO view.repositories (id, seq, name) VALUES (?1, ?2, ?3)",
                (subject, seq, body.map(|name| name.text)),
            )?;
        } else if let Some(Entry { subject, seq, refs, body, .. }) =
            event.decode::<RepositoryLocated>()?
        {
            for key in &refs.keys {
                fold.execute(
                    "INSERT OR REPLACE INTO view.repository_keys (key, repository) VALUES (?1, ?2)",
                    (key, &subject),
                )?;
            }
            if let Some(path) = body.filter(|_| !refs.elsewhere) {
                fold.execute(
                    "INSERT INTO view.locations (seq, repository, path, watched) VALUES (?1, ?2, ?3, ?4)",
                    (seq, subject, path.text, refs.watched),
                )?;
            }
        }
        Ok(())
    }

    fn forget(&self, fold: &Fold, event: &Event) -> Result<()> {
        if event.is::<RepositoryAdded>() {
            fold.execute(
                "UPDATE view.repositories SET name = NULL WHERE id = ?1",
                [&event.subject],
            )?;
        }
        fold.execute("DELETE FROM view.locations WHERE seq = ?1", [event.seq])?;
        Ok(())
    }
}

pub fn name(db: &Db, repository: &RepositoryId) -> Result<Option<String>> {
    db.value("SELECT name FROM view.repositories WHERE id = ?1", [repository])
}

/// Like [`name`], for something that may belong to no repository.
pub fn name_if_any(db: &Db, repository: Option<&RepositoryId>) -> Result<Option<String>> {
    match repository {
        Some(repository) => name(db, repository),
        None => Ok(None),
    }
}

pub fn resolve(db: &Db, typed: &str) -> Result<RepositoryId> {
    let mut found: Vec<RepositoryId> =
        db.values("SELECT id FROM view.repositories WHERE ?1 IN (id, name)", [typed])?;
    if found.len() > 1 {
        let ids: Vec<_> = found.iter().map(RepositoryId::as_str).collect();
        return Err(Code::Ambiguous
            .because(format!("several repositories are called {typed:?}: {}", ids.join(", "))));
    }
    found.pop().ok_or_else(|| {
        Code::NotFound.because(format!("no repository has the id or name {typed:?}"))
    })
}

/// The repositories that have this name.
pub fn named(db: &Db, name: &str) -> Result<Vec<RepositoryId>> {
    db.values("SELECT id FROM view.repositories WHERE name = ?1 COLLATE NOCASE", [name])
}
