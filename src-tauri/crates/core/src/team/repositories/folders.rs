//! Which repository a folder holds, and whether that folder is watched.

use std::path::{Path, PathBuf};

use wakeline_git::Repository;

use super::{RepositoryAdded, RepositoryLocated};

use crate::kernel::prelude::*;

/// The id of a repository whose Git folder has been seen before.
pub fn known(db: &Db, repository: &Repository) -> Result<Option<RepositoryId>> {
    by_key(db, &folder_key(db, repository))
}

/// The id of a repository, which is added if it is new. If neither its Git folder nor its first commit
/// is known, `otherwise` may still recognise it. `watch` has the folder watched, unless the operator turned that off.
pub fn register(
    writer: &Writer,
    repository: &Repository,
    first_commit: Option<&str>,
    watch: bool,
    otherwise: impl FnOnce() -> Result<Option<RepositoryId>>,
) -> Result<RepositoryId> {
    let mut keys = vec![folder_key(writer, repository)];
    if let Some(first) = first_commit {
        keys.push(first_commit_key(writer, first));
    }
    let mut holders = Vec::new();
    for key in &keys {
        holders.push(by_key(writer, key)?);
    }
    // Where the two keys disagree, the first commit decides.
    let id = if let Some(id) = holders.iter().flatten().next_back() {
        id.clone()
    } else if let Some(id) = otherwise()? {
        id
    } else {
        add_named(writer, repository.name())?
    };
    let watched = is_watched(writer, repository.root())?;
    let has_new_key = holders.iter().any(|holder| holder.as_ref() != Some(&id));
    let begins_watching = watch && watched.is_none();
    if has_new_key || begins_watching {
        let watched = if begins_watching { Some(true) } else { watched };
        let located = RepositoryLocated { keys, watched, elsewhere: false };
        let path = Text { text: repository.root().display().to_string() };
        writer.append(Draft::new(&id, located, path))?;
    }
    Ok(id)
}

pub(super) fn add_named(writer: &Writer, name: String) -> Result<RepositoryId> {
    let id = RepositoryId::new(&writer.random_hex::<8>());
    writer.append(Draft::new(&id, RepositoryAdded {}, Text { text: name }))?;
    Ok(id)
}

fn folder_key(db: &Db, repository: &Repository) -> String {
    db.keyed("git folder", &[&repository.common_dir.to_string_lossy()])
}

pub(super) fn first_commit_key(db: &Db, commit: &str) -> String {
    db.keyed("first commit", &[commit])
}

pub(super) fn by_key(db: &Db, key: &str) -> Result<Option<RepositoryId>> {
    db.value("SELECT repository FROM view.repository_keys WHERE key = ?1", [key])
}

fn is_watched(db: &Db, path: &Path) -> Result<Option<bool>> {
    let latest = "SELECT watched FROM view.locations WHERE path = ?1 ORDER BY seq DESC LIMIT 1";
    db.value(latest, [path.display().to_string()])
}

/// A folder that has been seen to hold a repository.
pub(super) struct Folder {
    pub repository: RepositoryId,
    pub path: String,
    pub watched: bool,
}
from_row!(Folder { repository, path, watched });

/// Each known folder, as it was last seen.
pub(super) fn folders(db: &Db) -> Result<Vec<Folder>> {
    // SQLite takes the other columns from the row that has the greatest seq.
    let latest = "SELECT repository, path, watched IS 1 AS watched, max(seq)
                  FROM view.locations GROUP BY path";
    db.rows(latest, [])
}

/// The folders that have been seen to hold a repository. Some may be gone.
pub fn folders_of(db: &Db, repository: &RepositoryId) -> Result<Vec<PathBuf>> {
    let own = folders(db)?.into_iter().filter(|folder| folder.repository == *repository);
    Ok(own.map(|folder| folder.path.into()).collect())
}

/// An event that located a repository in a folder.
pub struct Sighting {
    pub seq: Seq,
    /// The repository's name, unless that was erased.
    pub name: Option<String>,
}
from_row!(Sighting { seq, name });

pub fn sightings_at(db: &Db, path: &str) -> Result<Vec<Sighting>> {
    let at_path = "SELECT location.seq AS seq, name FROM view.locations location
                   JOIN view.repositories repository ON repository.id = location.repository WHERE path = ?1";
    db.rows(at_path, [path])
}
