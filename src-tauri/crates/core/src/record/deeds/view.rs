use super::directions::Mapper;
use super::tally::Row;
use super::{
    DeedCommitted, DeedSuperseded, RecordAdded, RecordKind, RecordRetired, commit_key, retry_keys,
    sums,
};
use crate::kernel::prelude::*;
use crate::team::peers::{self, PeerLinked, PeerUnlinked};

/// `counted` is false for a superseded deed, and for a commit that a linked peer already counts.
/// `view.mapping` is set once, so that one generation of views maps every path alike.
pub const TABLES: &str = "
    CREATE TABLE view.records (
        seq INTEGER PRIMARY KEY, peer TEXT NOT NULL, kind TEXT NOT NULL, at INTEGER NOT NULL,
        repository TEXT, directions TEXT NOT NULL, commit_key TEXT, wake INTEGER,
        superseded INTEGER NOT NULL, counted INTEGER NOT NULL
    );
    CREATE INDEX view.records_by_peer ON view.records (peer, at, seq, kind, counted);
    CREATE INDEX view.records_by_kind ON view.records (peer, kind, at) WHERE kind != 'deed';
    CREATE INDEX view.records_by_commit ON view.records (commit_key) WHERE commit_key NOT NULL;
    CREATE TABLE view.new_keys (key BLOB PRIMARY KEY, seq INTEGER NOT NULL) WITHOUT ROWID;
    CREATE TABLE view.settled_keys (key BLOB PRIMARY KEY, seq INTEGER NOT NULL) WITHOUT ROWID;
    CREATE TABLE view.pledges (
        seq INTEGER PRIMARY KEY, peer TEXT NOT NULL, kind TEXT NOT NULL, at INTEGER NOT NULL,
        closed_at INTEGER NOT NULL, closed_seq INTEGER
    );
    CREATE INDEX view.pledges_by_peer ON view.pledges (peer, kind, closed_at);
    CREATE TABLE view.weeks (
        peer TEXT, kind TEXT, week INTEGER, count INTEGER NOT NULL, running INTEGER NOT NULL,
        PRIMARY KEY (peer, kind, week)
    ) WITHOUT ROWID;
    CREATE TABLE view.motion (
        peer TEXT, week INTEGER, repository TEXT, direction TEXT, v INTEGER NOT NULL, s INTEGER NOT NULL,
        PRIMARY KEY (peer, week, repository, direction)
    ) WITHOUT ROWID;
    CREATE TABLE view.mapping (seq INTEGER);
";

pub fn fold(fold: &Fold, event: &Event) -> Result<()> {
    if let Some(Entry { seq, subject: peer, at, refs, body, .. }) =
        event.decode::<DeedCommitted>()?
    {
        let paths = body.map(|committed| committed.paths).unwrap_or_default();
        let directions = Mapper::of(fold)?.directions(&paths);
        let row = Row {
            seq,
            peer,
            kind: RecordKind::Deed,
            at,
            repository: Some(refs.repository),
            directions,
        };
        let counted = !counted_in_group(fold, &row, &refs.commit)?;
        insert(fold, &row, Some(&refs.commit), refs.wake, counted)?;
    } else if let Some(Entry { seq, subject: peer, at, tier, refs, body, .. }) =
        event.decode::<RecordAdded>()?
    {
        // A direction is text too, so a private record shows none.
        let directions = body
            .filter(|_| tier == Tier::Shared)
            .map(|recorded| recorded.directions)
            .unwrap_or_default();
        let row = Row { seq, peer, kind: refs.kind, at, repository: refs.repository, directions };
        insert(fold, &row, None, refs.wake, true)?;
        if let Some(key) = refs.key {
            retry_keys::add(fold, &key, seq)?;
        }
        if matches!(row.kind, RecordKind::Commitment | RecordKind::Habit) {
            let pledge = (seq, &row.peer, row.kind, at, FOREVER);
            fold.execute("INSERT INTO view.pledges (seq, peer, kind, at, closed_at, closed_seq) VALUES (?1, ?2, ?3, ?4, ?5, NULL)", pledge)?;
        }
    } else if let Some(Entry { seq, at, refs, .. }) = event.decode::<RecordRetired>()? {
        fold.execute(
            "UPDATE view.pledges SET closed_at = ?2, closed_seq = ?3 WHERE seq = ?1",
            (refs.record, at, seq),
        )?;
    } else if let Some(Entry { refs, .. }) = event.decode::<DeedSuperseded>()? {
        fold.execute("UPDATE view.records SET superseded = 1 WHERE seq = ?1", [refs.deed])?;
        let same_commit =
            "seq = ?1 OR commit_key = (SELECT commit_key FROM view.records WHERE seq = ?1)";
        recount(fold, same_commit, [refs.deed])?;
    } else if event.is::<PeerLinked>() || event.is::<PeerUnlinked>() {
        let shared_commits = "commit_key IN (SELECT commit_key FROM view.records WHERE peer IN (SELECT value FROM json_each(?1)))";
        recount(fold, shared_commits, [peers::group(fold, &event.subject())?])?;
    }
    Ok(())
}

pub fn forget(fold: &Fold, event: &Event) -> Result<()> {
    if let Some(row) = Row::select(fold, "seq = ?1 AND counted", [event.seq])?.pop() {
        sums::add(fold, &row, -1);
        sums::add(fold, &Row { directions: Vec::new(), ..row }, 1);
    }
    fold.execute("UPDATE view.records SET directions = '[]' WHERE seq = ?1", [event.seq])?;
    Ok(())
}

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

fn insert(
    fold: &Fold,
    row: &Row,
    commit_key: Option<&str>,
    wake: Option<WakeId>,
    counted: bool,
) -> Result<()> {
    let Row { seq, peer, kind, at, repository, directions } = row;
    fold.execute(
        "INSERT INTO view.records (seq, peer, kind, at, repository, directions, commit_key, wake, superseded, counted) VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, 0, ?9)",
        (
            seq,
            peer,
            kind,
            at,
            repository,
            serde_json::json!(directions).to_string(),
            commit_key,
            wake,
            counted,
        ),
    )?;
    sums::note_presence(fold, row);
    if counted {
        sums::add(fold, row, 1);
    }
    Ok(())
}

/// Whether an earlier deed on the same card already stands for this commit.
fn counted_in_group(db: &Db, row: &Row, commit_key: &str) -> Result<bool> {
    let earlier =
        "SELECT peer FROM view.records WHERE commit_key = ?1 AND seq < ?2 AND NOT superseded";
    for credited in db.values(earlier, (commit_key, row.seq))? {
        if peers::root(db, &credited)? == peers::root(db, &row.peer)? {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Decides again whether each of the selected deeds counts.
fn recount(fold: &Fold, condition: &str, params: impl rusqlite::Params) -> Result<()> {
    let deeds =
        format!("SELECT seq, commit_key, superseded, counted FROM view.records WHERE {condition}");
    for (seq, commit_key, superseded, was_counted) in
        fold.rows::<(Seq, Option<String>, bool, bool)>(&deeds, params)?
    {
        let Some(row) = Row::select(fold, "seq = ?1", [seq])?.pop() else { continue };
        let counted = !superseded
            && !commit_key.map_or(Ok(false), |key| counted_in_group(fold, &row, &key))?;
        if counted != was_counted {
            fold.execute("UPDATE view.records SET counted = ?2 WHERE seq = ?1", (seq, counted))?;
            sums::add(fold, &row, if counted { 1 } else { -1 });
        }
    }
    Ok(())
}
