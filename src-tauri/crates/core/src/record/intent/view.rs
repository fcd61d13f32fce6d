//! The table of each peer's excerpts and plans, in order. It holds no text.

use rusqlite::ToSql;

use super::events::{ExcerptKept, ExcerptKind, Origin, PlanChanged, TaskCarried};
use crate::kernel::prelude::*;
use crate::team::peers::Group;

/// Rows are in order of `rank`, `position` and `seq`. A task that was carried over has its rows
/// again under the new peer, ranked as the handover, whose seq is their `loan`.
pub const TABLES: &str = "
    CREATE TABLE view.excerpts (
        peer TEXT, kind TEXT, rank INTEGER, position INTEGER, seq INTEGER,
        at INTEGER NOT NULL, wake INTEGER, session TEXT, loan INTEGER,
        PRIMARY KEY (peer, kind, rank, position, seq)
    ) WITHOUT ROWID;
    CREATE INDEX view.excerpts_by_seq ON view.excerpts (seq);
    CREATE INDEX view.excerpts_by_wake ON view.excerpts (wake, kind) WHERE wake NOT NULL;
    CREATE INDEX view.excerpts_by_session ON view.excerpts (session, kind) WHERE session NOT NULL;
    CREATE INDEX view.excerpts_by_loan ON view.excerpts (loan, kind) WHERE loan NOT NULL;
";

/// What a row stands for.
#[derive(Clone, Copy)]
pub enum RowKind {
    Excerpt(ExcerptKind),
    Plan,
    /// The peer's task was carried to another.
    HandedOver,
}

impl From<ExcerptKind> for RowKind {
    fn from(kind: ExcerptKind) -> RowKind {
        RowKind::Excerpt(kind)
    }
}

impl RowKind {
    fn name(self) -> String {
        match self {
            RowKind::Excerpt(kind) => kind.to_string(),
            RowKind::Plan => "plan".to_owned(),
            RowKind::HandedOver => "handed-over".to_owned(),
        }
    }
}

/// Rows compare by which is the later.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Row {
    rank: Time,
    position: Seq,
    pub seq: Seq,
    pub at: Time,
    pub wake: Option<WakeId>,
    pub loan: Option<Seq>,
}
from_row!(Row { rank, position, seq, at, wake, loan });

pub fn fold(fold: &Fold, event: &Event) -> Result<()> {
    if let Some(kept) = event.decode::<ExcerptKept>()? {
        insert(fold, event, kept.refs.kind.into(), &kept.refs.origin)?;
    } else if let Some(plan) = event.decode::<PlanChanged>()? {
        insert(fold, event, RowKind::Plan, &plan.refs.origin)?;
    } else if let Some(carried) = event.decode::<TaskCarried>()? {
        let copy = "INSERT INTO view.excerpts (peer, kind, rank, position, seq, at, wake, loan)
                    SELECT ?1, kind, ?2, ?3, seq, ?4, wake, ?3 FROM view.excerpts
                    WHERE seq IN (SELECT value FROM json_each(?5)) AND loan IS NULL";
        let TaskCarried { from, lends } = carried.refs;
        fold.execute(copy, (&event.subject, event.recorded_at, event.seq, event.at, Json(lends)))?;
        let mark = "INSERT INTO view.excerpts (peer, kind, rank, position, seq, at)
                    VALUES (?1, ?2, ?3, ?4, ?4, ?5)";
        let kind = RowKind::HandedOver.name();
        fold.execute(mark, (from, kind, event.recorded_at, event.seq, event.at))?;
    }
    Ok(())
}

fn insert(fold: &Fold, event: &Event, kind: RowKind, origin: &Origin) -> Result<()> {
    // The time of recording never goes back, as a clock may. A past run belongs where it happened.
    let rank =
        if origin.wake.is_some() { event.recorded_at } else { event.at.min(event.recorded_at) };
    fold.execute(
        "INSERT INTO view.excerpts (peer, kind, rank, position, seq, at, wake, session)
         VALUES (?1, ?2, ?3, ?4, ?4, ?5, ?6, ?7)",
        (&event.subject, kind.name(), rank, event.seq, event.at, origin.wake, &origin.session),
    )?;
    Ok(())
}

/// Whose rows are meant.
pub enum Scope<'a> {
    Card(Group),
    Wake(WakeId),
    Session(&'a str),
    /// Those that one handover carried.
    Loan(Seq),
}

impl Scope<'_> {
    /// The last rows of a kind up to the reader's moment, newest first.
    pub fn newest(
        &self,
        reader: &Reader,
        kind: impl Into<RowKind>,
        limit: usize,
    ) -> Result<Vec<Row>> {
        let kind = kind.into().name();
        let select = |condition: &str, key: &dyn ToSql| -> Result<Vec<Row>> {
            let newest = format!(
                "SELECT rank, position, seq, at, wake, loan FROM view.excerpts
                 WHERE {condition} AND kind = ?2 AND at <= ?3
                 ORDER BY rank DESC, position DESC, seq DESC LIMIT ?4"
            );
            let limit = i64::try_from(limit).unwrap_or(i64::MAX);
            reader.rows(&newest, (key, &kind, reader.moment, limit))
        };
        match self {
            Scope::Wake(wake) => select("wake = ?1 AND loan IS NULL", wake),
            Scope::Session(key) => select("session = ?1", key),
            Scope::Loan(seq) => select("loan = ?1", seq),
            Scope::Card(group) => {
                // One query for each peer walks the key, where one for all would sort every row.
                let mut rows = Vec::new();
                for peer in group.iter() {
                    rows.extend(select("peer = ?1", peer)?);
                }
                rows.sort_by(|a, b| b.cmp(a));
                rows.truncate(limit);
                Ok(rows)
            }
        }
    }

    pub fn latest(&self, reader: &Reader, kind: impl Into<RowKind>) -> Result<Option<Row>> {
        Ok(self.newest(reader, kind, 1)?.pop())
    }

    /// The last row of a kind, if it is later than `after`.
    pub fn latest_after(
        &self,
        reader: &Reader,
        kind: impl Into<RowKind>,
        after: Option<Row>,
    ) -> Result<Option<Row>> {
        Ok(self.latest(reader, kind)?.filter(|row| Some(*row) > after))
    }
}

/// Whether hooks have told of this session.
pub fn was_heard_live(db: &Db, session: &str) -> Result<bool> {
    db.exists("SELECT 1 FROM view.excerpts WHERE session = ?1 AND wake NOT NULL", [session])
}

pub fn excerpt_at(db: &Db, session: &str, kind: ExcerptKind, at: Time) -> Result<Option<Seq>> {
    let stored = "SELECT seq FROM view.excerpts WHERE session = ?1 AND kind = ?2 AND at = ?3";
    db.value(stored, (session, kind, at))
}

/// Of any of the peer's past runs.
pub fn past_excerpts_at(db: &Db, peer: &PeerId, kind: ExcerptKind, at: Time) -> Result<Vec<Seq>> {
    let stored = "SELECT seq FROM view.excerpts
                  WHERE peer = ?1 AND kind = ?2 AND rank = ?3 AND wake IS NULL";
    db.values(stored, (peer, kind, at))
}
