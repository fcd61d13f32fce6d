//! The tables of records, and how each event changes them.

use super::directions::Mapper;
use super::tally::Row;
use super::{
    DeedCommitted, DeedSuperseded, RecordAdded, RecordKind, RecordRetired, retry_keys, sums,
};
use crate::kernel::prelude::*;
use crate::team::peers::{self, PeerLinked, PeerUnlinked};

/// `counted` is false for a superseded deed, and for a commit that a linked peer already counts.
/// `view.pledges` holds commitments, habits and rituals, and any other record once it is retired. Its
/// `ritual` is the record that began one. In `view.motion`, `v` is motion and `s` is stall.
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
        closed_at INTEGER NOT NULL, closed_seq INTEGER, is_replaced INTEGER NOT NULL DEFAULT 0,
        owed_to TEXT, ritual INTEGER
    );
    CREATE INDEX view.pledges_owed ON view.pledges (closed_at) WHERE owed_to NOT NULL;
    CREATE INDEX view.pledges_by_ritual ON view.pledges (ritual) WHERE ritual NOT NULL;
    CREATE INDEX view.pledges_by_peer ON view.pledges (peer, kind, closed_at);
    CREATE TABLE view.former_holders (
        record INTEGER, seq INTEGER, until INTEGER NOT NULL, holder TEXT NOT NULL, PRIMARY KEY (record, seq)
    ) WITHOUT ROWID;
    CREATE TABLE view.weeks (
        peer TEXT, kind TEXT, week INTEGER, count INTEGER NOT NULL, running INTEGER NOT NULL,
        PRIMARY KEY (peer, kind, week)
    ) WITHOUT ROWID;
    CREATE TABLE view.motion (
        peer TEXT, week INTEGER, repository TEXT, direction TEXT, v INTEGER NOT NULL, s INTEGER NOT NULL,
        PRIMARY KEY (peer, week, repository, direction)
    ) WITHOUT ROWID;
    CREATE TABLE view.drops (
        deed INTEGER, seq INTEGER, at INTEGER NOT NULL, is_dropped INTEGER NOT NULL, PRIMARY KEY (deed, seq)
    ) WITHOUT ROWID;
    CREATE TABLE view.mapping (seq INTEGER);
";

/// Closes the record `?1` at the time `?2`, by the event `?3`. `?4` is whether that event replaces it.
const CLOSE: &str = "
    INSERT INTO view.pledges (seq, peer, kind, at, closed_at, closed_seq, is_replaced)
    SELECT seq, peer, kind, at, ?2, ?3, ?4 FROM view.records WHERE seq = ?1
    ON CONFLICT DO UPDATE SET closed_at = ?2, closed_seq = ?3, is_replaced = ?4";

pub fn fold(fold: &Fold, event: &Event) -> Result<()> {
    if let Some(deed) = event.decode::<DeedCommitted>()? {
        add_commit(fold, deed)?;
    } else if let Some(record) = event.decode::<RecordAdded>()? {
        add_record(fold, record)?;
    } else if let Some(Entry { seq, at, refs, .. }) = event.decode::<RecordRetired>()? {
        fold.execute(CLOSE, (refs.record, at, seq, false))?;
    } else if let Some(Entry { refs, .. }) = event.decode::<DeedSuperseded>()? {
        fold.execute("UPDATE view.records SET superseded = 1 WHERE seq = ?1", [refs.deed])?;
        let same_commit =
            "seq = ?1 OR commit_key = (SELECT commit_key FROM view.records WHERE seq = ?1)";
        recount(fold, same_commit, [refs.deed])?;
    } else if event.is::<PeerLinked>() || event.is::<PeerUnlinked>() {
        let shared_commits = "commit_key IN (
            SELECT commit_key FROM view.records WHERE peer IN (SELECT value FROM json_each(?1)))";
        recount(fold, shared_commits, [peers::group(fold, &event.subject())?])?;
    }
    Ok(())
}

fn add_commit(fold: &Fold, deed: Entry<DeedCommitted>) -> Result<()> {
    let Entry { seq, subject: peer, at, recorded_at, refs, body, .. } = deed;
    let paths = body.map(|committed| committed.paths).unwrap_or_default();
    let directions = Mapper::of(fold)?.directions(&paths);
    let repository = Some(refs.repository);
    let row = Row { seq, peer, kind: RecordKind::Deed, at, repository, directions };
    let counted = !counted_in_group(fold, &row, &refs.commit)?;
    sums::note_presence(fold, &row, recorded_at);
    insert(fold, &row, Some(&refs.commit), refs.wake, counted)
}

fn add_record(fold: &Fold, record: Entry<RecordAdded>) -> Result<()> {
    let Entry { seq, subject: peer, at, recorded_at, tier, refs, body, .. } = record;
    // A direction is text too, so a private record shows none.
    let directions = match body {
        Some(recorded) if tier == Tier::Shared => recorded.directions,
        _ => Vec::new(),
    };
    let row = Row { seq, peer, kind: refs.kind, at, repository: refs.repository, directions };
    sums::note_presence(fold, &row, recorded_at);
    insert(fold, &row, None, refs.wake, true)?;
    if let Some(key) = refs.key {
        retry_keys::add(fold, &key, seq)?;
    }
    if row.kind.is_held() {
        let ritual =
            if row.kind == RecordKind::Ritual { Some(refs.adopts.unwrap_or(seq)) } else { None };
        let open = "INSERT INTO view.pledges (seq, peer, kind, at, closed_at, owed_to, ritual)
                    VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7)";
        fold.execute(open, (seq, &row.peer, row.kind, at, FOREVER, refs.owed_to, ritual))?;
    }
    if let Some(replaced) = refs.replaces {
        fold.execute(CLOSE, (replaced, at, seq, true))?;
    }
    Ok(())
}

/// An erased record still counts, but towards no direction.
pub fn forget(fold: &Fold, event: &Event) -> Result<()> {
    if let Some(row) = Row::select(fold, "seq = ?1 AND counted", [event.seq])?.pop() {
        sums::add(fold, &row, -1);
        sums::add(fold, &Row { directions: Vec::new(), ..row }, 1);
    }
    fold.execute("UPDATE view.records SET directions = '[]' WHERE seq = ?1", [event.seq])?;
    Ok(())
}

fn insert(
    fold: &Fold,
    row: &Row,
    commit_key: Option<&str>,
    wake: Option<WakeId>,
    counted: bool,
) -> Result<()> {
    let Row { seq, peer, kind, at, repository, directions } = row;
    let insert = "
        INSERT INTO view.records (seq, peer, kind, at, repository, directions, commit_key, wake, superseded, counted)
        VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, 0, ?9)";
    let values = (seq, peer, kind, at, repository, Json(directions), commit_key, wake, counted);
    fold.execute(insert, values)?;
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

/// What decides whether a deed counts, and whether it does so far.
struct Counting {
    seq: Seq,
    commit_key: Option<String>,
    superseded: bool,
    counted: bool,
}
from_row!(Counting { seq, commit_key, superseded, counted });

/// Decides again whether each of the selected deeds counts.
fn recount(fold: &Fold, condition: &str, params: impl rusqlite::Params) -> Result<()> {
    let deeds =
        format!("SELECT seq, commit_key, superseded, counted FROM view.records WHERE {condition}");
    for deed in fold.rows::<Counting>(&deeds, params)? {
        let Some(row) = Row::select(fold, "seq = ?1", [deed.seq])?.pop() else { continue };
        let counted = match &deed.commit_key {
            _ if deed.superseded => false,
            Some(key) => !counted_in_group(fold, &row, key)?,
            None => true,
        };
        if counted != deed.counted {
            fold.execute(
                "UPDATE view.records SET counted = ?2 WHERE seq = ?1",
                (deed.seq, counted),
            )?;
            sums::add(fold, &row, if counted { 1 } else { -1 });
        }
    }
    Ok(())
}
