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
    keys.extend(first_commit.map(|first| writer.keyed("first commit", &[first])));
    let holders = keys.iter().map(|key| by_key(writer, key)).collect::<Result<Vec<_>>>()?;
    let id = if let Some(id) = holders.iter().flatten().next_back() {
        id.clone()
    } else if let Some(id) = otherwise()? {
        id
    } else {
        add(writer, repository)?
    };
    let watched = is_watched(writer, repository.root())?;
    let has_new_key = holders.iter().any(|holder| holder.as_ref() != Some(&id));
    let begins_watching = watch && watched.is_none();
    if has_new_key || begins_watching {
        let located =
            RepositoryLocated { keys, watched: if begins_watching { Some(true) } else { watched } };
        writer.append(Draft::new(
            &id,
            located,
            Text { text: repository.root().display().to_string() },
        ))?;
    }
    Ok(id)
}

fn add(writer: &Writer, repository: &Repository) -> Result<RepositoryId> {
    let id = RepositoryId::new(&writer.random_hex::<8>());
    writer.append(Draft::new(&id, RepositoryAdded {}, Text { text: repository.name() }))?;
    Ok(id)
}

fn folder_key(db: &Db, repository: &Repository) -> String {
    db.keyed("git folder", &[&repository.common_dir.to_string_lossy()])
}

fn by_key(db: &Db, key: &str) -> Result<Option<RepositoryId>> {
    db.value("SELECT repository FROM view.repository_keys WHERE key = ?1", [key])
}

fn is_watched(db: &Db, path: &Path) -> Result<Option<bool>> {
    let latest = "SELECT watched FROM view.locations WHERE path = ?1 ORDER BY seq DESC LIMIT 1";
    db.value(latest, [path.display().to_string()])
}

/// Each known folder, with its repository and whether it is watched.
pub(super) fn locations(db: &Db) -> Result<Vec<(RepositoryId, PathBuf, bool)>> {
    let latest =
        "SELECT repository, path, watched IS 1, max(seq) FROM view.locations GROUP BY path";
    let rows: Vec<(RepositoryId, String, bool, Seq)> = db.rows(latest, [])?;
    Ok(rows
        .into_iter()
        .map(|(repository, path, watched, _)| (repository, path.into(), watched))
        .collect())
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
