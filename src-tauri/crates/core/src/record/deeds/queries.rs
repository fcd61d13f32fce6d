//! Typed reads of records, for the concepts that show or measure them.

use super::{RecordKind, Row, UNATTRIBUTED};
use crate::kernel::prelude::*;
use crate::team::peers;

/// Which of a card's counted records a list shows.
pub struct RecordQuery<'a> {
    pub kind: RecordKind,
    pub since: Time,
    /// The last moment that counts.
    pub through: Time,
    pub repository: Option<RepositoryId>,
    pub direction: Option<&'a str>,
    pub limit: usize,
    pub offset: u32,
}

/// In SQL, the records of one kind, through the index that suits it.
fn is_of_kind(kind: RecordKind) -> String {
    let indexed = if kind == RecordKind::Deed { "" } else { "AND kind != 'deed'" };
    format!("kind = '{kind}' {indexed}")
}

/// Newest first.
pub fn records(reader: &Reader, peer: &PeerId, query: RecordQuery) -> Result<Vec<Row>> {
    let condition = format!(
        "peer IN (SELECT value FROM json_each(?1)) AND {} AND counted
         AND at >= ?2 AND at <= ?3 AND (?4 IS NULL OR repository = ?4)
         AND (?5 IS NULL OR ?5 IN (SELECT value FROM json_each(directions))
              OR (?5 = '{UNATTRIBUTED}' AND directions = '[]'))
         ORDER BY at DESC, seq DESC LIMIT ?6 OFFSET ?7",
        is_of_kind(query.kind)
    );
    let group = peers::group(reader, peer)?;
    let params = (
        group,
        query.since,
        query.through,
        query.repository,
        query.direction,
        query.limit as i64,
        query.offset,
    );
    Row::select(reader, &condition, params)
}

/// The events of the card's latest records of one kind.
pub fn recent(reader: &Reader, peer: &PeerId, kind: RecordKind, limit: usize) -> Result<Vec<Seq>> {
    let group = peers::group(reader, peer)?;
    let latest = format!(
        "SELECT seq FROM view.records WHERE peer IN (SELECT value FROM json_each(?1))
         AND {} AND counted AND at > ?2 AND at <= ?3 ORDER BY at DESC, seq DESC LIMIT ?4",
        is_of_kind(kind)
    );
    let between = |after: i64, through: Time| -> Result<Vec<Seq>> {
        reader.values(&latest, (&group, after, through, limit as i64))
    };
    let horizon = reader.horizon();
    let mut seqs = between(i64::MIN, horizon)?;
    // A date that has yet to come says nothing, so these go by when they were recorded.
    for ahead in between(horizon.millis(), reader.moment)? {
        let place = seqs.iter().position(|seq| *seq < ahead).unwrap_or(seqs.len());
        seqs.insert(place, ahead);
    }
    seqs.truncate(limit);
    Ok(seqs)
}

/// The card's latest deeds that served any direction, after `since` and up to `through`. Newest first.
pub fn with_directions(
    reader: &Reader,
    peer: &PeerId,
    since: Time,
    through: Time,
    limit: usize,
) -> Result<Vec<Row>> {
    let condition = "peer IN (SELECT value FROM json_each(?1)) AND at > ?2 AND at <= ?3 AND counted
                     AND +kind = 'deed' AND directions != '[]' ORDER BY at DESC, seq DESC LIMIT ?4";
    Row::select(reader, condition, (peers::group(reader, peer)?, since, through, limit as i64))
}

/// Like [`with_directions`], for the habits and self-descriptions that anyone can read.
pub fn own_words(
    reader: &Reader,
    peer: &PeerId,
    since: Time,
    through: Time,
    limit: usize,
) -> Result<Vec<Row>> {
    let condition = "peer IN (SELECT value FROM json_each(?1)) AND at > ?2 AND at <= ?3 AND counted
                     AND kind != 'deed' AND kind IN ('self-description', 'habit') ORDER BY at DESC, seq DESC";
    let mut rows = Row::select(reader, condition, (peers::group(reader, peer)?, since, through))?;
    let seqs: Vec<Seq> = rows.iter().map(|row| row.seq).collect();
    let readable = reader.seqs(Filter::among(&seqs).readable_by(None).with_text())?;
    rows.retain(|row| readable.binary_search(&row.seq).is_ok());
    rows.truncate(limit);
    Ok(rows)
}

/// False for a deed that was superseded, or whose commit a linked peer counts already.
pub fn is_counted(db: &Db, deed: Seq) -> Result<bool> {
    db.exists("SELECT 1 FROM view.records WHERE seq = ?1 AND counted", [deed])
}

/// The latest deeds of one wake that still stand.
pub fn of_wake(db: &Db, peer: &PeerId, wake: WakeId, limit: usize) -> Result<Vec<Seq>> {
    let latest = "SELECT seq FROM view.records WHERE seq > ?1 AND wake = ?1 AND +peer = ?2 AND +kind = 'deed'
                  AND NOT superseded ORDER BY seq DESC LIMIT ?3";
    db.values(latest, (wake, peer, limit as i64))
}

/// How many commits of one wake still stand. None is dated a day before the wake began, which bounds the search.
pub fn commits_of_wake(
    reader: &Reader,
    peer: &PeerId,
    wake: WakeId,
    began_at: Time,
) -> Result<i64> {
    let commits = "SELECT count(*) FROM view.records WHERE peer = ?1 AND at >= ?2 AND at <= ?3
                   AND wake = ?4 AND +commit_key NOT NULL AND NOT superseded";
    reader.count(commits, (peer, began_at - Span::days(1).duration(), reader.moment, wake))
}

/// When this very peer last recorded anything, up to the reader's moment.
pub fn last_recorded_at(reader: &Reader, peer: &PeerId) -> Result<Option<Time>> {
    reader.value(
        "SELECT max(at) FROM view.records WHERE peer = ?1 AND at <= ?2",
        (peer, reader.moment),
    )
}

pub fn first_deed_at(reader: &Reader, peer: &PeerId) -> Result<Option<Time>> {
    let first = "SELECT at FROM view.records WHERE peer IN (SELECT value FROM json_each(?1))
                 AND +kind = 'deed' AND counted ORDER BY at LIMIT 1";
    reader.value(first, [peers::group(reader, peer)?])
}

/// When the card's first and last deed or blocker happened, from `since` up to `through`.
pub fn extent(
    reader: &Reader,
    peer: &PeerId,
    since: Time,
    through: Time,
) -> Result<(Option<Time>, Option<Time>)> {
    let group = peers::group(reader, peer)?;
    let first_in_order = |order: &str| {
        let sql = format!(
            "SELECT at FROM view.records WHERE peer IN (SELECT value FROM json_each(?1)) AND at BETWEEN ?2 AND ?3
             AND counted AND +kind IN ('deed', 'stall') ORDER BY at {order} LIMIT 1"
        );
        reader.value(&sql, (&group, since, through))
    };
    let first = first_in_order("ASC")?;
    let last = first_in_order("DESC")?;
    Ok((first, last))
}

/// Every direction that the card has served, by name.
pub fn directions_served(reader: &Reader, peer: &PeerId) -> Result<Vec<String>> {
    let served = "SELECT DISTINCT direction FROM view.motion
                  WHERE peer IN (SELECT value FROM json_each(?1)) AND direction != ?2 ORDER BY direction";
    reader.values(served, (peers::group(reader, peer)?, UNATTRIBUTED))
}

pub fn latest_in_direction(
    reader: &Reader,
    peer: &PeerId,
    direction: &str,
    limit: usize,
) -> Result<Vec<Seq>> {
    let latest = "SELECT seq FROM view.records WHERE peer IN (SELECT value FROM json_each(?1))
                  AND counted AND +kind = 'deed' AND ?2 IN (SELECT value FROM json_each(directions))
                  ORDER BY at DESC, seq DESC LIMIT ?3";
    reader.values(latest, (peers::group(reader, peer)?, direction, limit as i64))
}
