//! Which repository a folder holds, and whether that folder is watched.

use std::path::{Path, PathBuf};

use wakeline_git::Repository;

use super::{RepositoryAdded, RepositoryLocated};
use crate::deeds;
use crate::kernel::Db;
use crate::kernel::prelude::*;

/// The id of a repository whose Git folder has been seen before.
pub fn known(db: &Db, repository: &Repository) -> Result<Option<Id>> {
    by_key(db, &folder_key(db, repository))
}

/// The id of a repository, which is added if it is new. `history` holds its commits, oldest first,
/// or at least the first. `watch` has the folder watched, unless the operator turned that off.
pub fn register(
    writer: &Writer,
    repository: &Repository,
    history: &[String],
    watch: bool,
) -> Result<Id> {
    let mut keys = vec![folder_key(writer, repository)];
    keys.extend(history.first().map(|first| writer.keyed("first commit", &[first])));
    let holders = keys.iter().map(|key| by_key(writer, key)).collect::<Result<Vec<_>>>()?;
    let id = match holders.iter().flatten().next_back() {
        Some(id) => id.clone(),
        None => by_commit(writer, history)?.map_or_else(|| add(writer, repository), Ok)?,
    };
    let watched = is_watched(writer, repository.root())?;
    if holders.iter().any(|holder| holder.as_ref() != Some(&id)) || (watch && watched.is_none()) {
        let located = RepositoryLocated { keys, watched: watched.or(watch.then_some(true)) };
        writer.append(Draft::new(
            &id,
            located,
            Text { text: repository.root().display().to_string() },
        ))?;
    }
    Ok(id)
}

fn add(writer: &Writer, repository: &Repository) -> Result<Id> {
    let id = writer.call.new_id('r');
    writer.append(Draft::new(&id, RepositoryAdded {}, Text { text: repository.name() }))?;
    Ok(id)
}

fn folder_key(db: &Db, repository: &Repository) -> String {
    db.keyed("git folder", &[&repository.common_dir.to_string_lossy()])
}

fn by_key(db: &Db, key: &str) -> Result<Option<Id>> {
    Ok(db.value("SELECT repository FROM view.repository_keys WHERE key = ?1", [key])?)
}

/// A shallow clone and a full one differ in their first commit, but share recent ones.
fn by_commit(db: &Db, history: &[String]) -> Result<Option<Id>> {
    const ENDS: usize = 2000;
    let ends = history.iter().take(ENDS).chain(history.iter().skip(ENDS).rev().take(ENDS));
    ends.map(|commit| deeds::repository_of(db, commit)).find_map(Result::transpose).transpose()
}

fn is_watched(db: &Db, path: &Path) -> Result<Option<bool>> {
    let latest = "SELECT watched FROM view.locations WHERE path = ?1 ORDER BY seq DESC LIMIT 1";
    Ok(db.value(latest, [path.display().to_string()])?)
}

/// Each known folder, with its repository and whether it is watched.
pub(super) fn locations(db: &Db) -> Result<Vec<(Id, PathBuf, bool)>> {
    let latest =
        "SELECT repository, path, watched IS 1, max(seq) FROM view.locations GROUP BY path";
    let rows: Vec<(Id, String, bool, Seq)> = db.rows(latest, [])?;
    Ok(rows
        .into_iter()
        .map(|(repository, path, watched, _)| (repository, path.into(), watched))
        .collect())
}
