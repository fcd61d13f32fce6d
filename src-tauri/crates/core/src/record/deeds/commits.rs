//! What is on record of a commit: its deeds and its repository.

use wakeline_git::Repository;

use super::commit_key;
use crate::kernel::prelude::*;
use crate::team::repositories;

/// The repository of a commit that has been credited.
pub fn repository_of(db: &Db, commit: &str) -> Result<Option<RepositoryId>> {
    db.value("SELECT repository FROM view.records WHERE commit_key = ?1", [commit_key(db, commit)])
}

/// Whether a commit gave any deed, superseded or not.
pub fn is_credited(db: &Db, commit_key: &str) -> Result<bool> {
    db.exists("SELECT 1 FROM view.records WHERE commit_key = ?1", [commit_key])
}

/// The deeds that a commit gave and that still stand, the author's first.
pub fn of_commit(db: &Db, commit_key: &str) -> Result<Vec<Seq>> {
    db.values(
        "SELECT seq FROM view.records WHERE commit_key = ?1 AND NOT superseded ORDER BY seq",
        [commit_key],
    )
}

/// Every deed that a commit gave, superseded or not.
pub fn all_of_commit(db: &Db, commit_key: &str) -> Result<Vec<Seq>> {
    db.values("SELECT seq FROM view.records WHERE commit_key = ?1", [commit_key])
}

pub struct CommitDeed {
    pub seq: Seq,
    pub commit_key: String,
    pub was_ever_dropped: bool,
}
from_row!(CommitDeed { seq, commit_key, was_ever_dropped });

/// The standing deeds of all of a repository's commits, newest first.
pub fn commit_deeds(db: &Db, repository: &RepositoryId) -> Result<Vec<CommitDeed>> {
    let standing = "SELECT seq, commit_key, seq IN (SELECT deed FROM view.drops) AS was_ever_dropped
                    FROM view.records WHERE repository = ?1 AND commit_key NOT NULL AND NOT superseded
                    ORDER BY seq DESC";
    db.rows(standing, [repository])
}

/// The id of a repository, which is added if it is new. `history` holds its commits, oldest first, or
/// at least the first. A shallow clone and a full one differ in their first commit, but share recent ones.
pub fn register_repository(
    writer: &Writer,
    repository: &Repository,
    history: &[String],
    watch: bool,
) -> Result<RepositoryId> {
    const COMPARED_AT_EACH_END: usize = 2000;
    repositories::register(writer, repository, history.first().map(String::as_str), watch, || {
        let (oldest, rest) = history.split_at(history.len().min(COMPARED_AT_EACH_END));
        for commit in oldest.iter().chain(rest.iter().rev().take(COMPARED_AT_EACH_END)) {
            if let Some(known) = repository_of(writer, commit)? {
                return Ok(Some(known));
            }
        }
        Ok(None)
    })
}
