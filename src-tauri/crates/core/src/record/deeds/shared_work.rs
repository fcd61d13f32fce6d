//! Typed reads for the view of the whole team. None of them walks a peer's whole history.

use super::{WEEK, week_of};
use crate::kernel::prelude::*;
use crate::team::peers::Group;

/// How many deeds one peer has in the hour, day or week that begins at `start`.
pub struct Tally {
    pub peer: PeerId,
    pub start: i64,
    pub count: i64,
}

impl TryFrom<&rusqlite::Row<'_>> for Tally {
    type Error = rusqlite::Error;

    /// By position, which is faster than by name: the team has a row for each peer and week.
    fn try_from(row: &rusqlite::Row) -> rusqlite::Result<Tally> {
        Ok(Tally { peer: row.get(0)?, start: row.get(1)?, count: row.get(2)? })
    }
}

/// Every peer's deeds a week, from `since` up to the reader's horizon.
pub fn weekly_tallies(reader: &Reader, since: Time) -> Result<Vec<Tally>> {
    let first_week = week_of(since);
    let last_week = week_of(reader.horizon());
    let weeks = "SELECT peer, week AS start, count FROM view.weeks WHERE kind = 'deed' AND week BETWEEN ?1 AND ?2";
    let mut tallies: Vec<Tally> = reader.rows(weeks, (first_week, last_week))?;
    let part = "SELECT count(*) FROM view.records WHERE peer = ?1 AND at BETWEEN ?2 AND ?3
                AND +kind = 'deed' AND counted";
    for tally in &mut tallies {
        let end = tally.start + WEEK - 1;
        let from = tally.start.max(since.millis());
        let through = end.min(reader.moment.millis());
        if from > tally.start || through < end {
            tally.count = reader.count(part, (&tally.peer, from, through))?;
        }
    }
    tallies.retain(|tally| tally.count > 0);
    Ok(tallies)
}

/// A card's deeds by the hour or day, from `since` up to the reader's horizon. It counts each one.
pub fn tallies(reader: &Reader, group: &Group, since: Time, length: i64) -> Result<Vec<Tally>> {
    let by_window = "SELECT peer, at - at % ?4 AS start, count(*) AS count FROM view.records
                     WHERE peer IN (SELECT value FROM json_each(?1)) AND at BETWEEN ?2 AND ?3
                     AND +kind = 'deed' AND counted GROUP BY peer, start";
    reader.rows(by_window, (group, since, reader.horizon(), length))
}

pub struct LatestCommit {
    /// The card's own deed.
    pub seq: Seq,
    pub at: Time,
    pub commit_key: String,
    pub repository: RepositoryId,
}
from_row!(LatestCommit { seq, at, commit_key, repository });

/// The commits among a card's latest `limit` deeds from `since` up to the reader's horizon.
pub fn latest_commits(
    reader: &Reader,
    group: &Group,
    since: Time,
    limit: usize,
) -> Result<Vec<LatestCommit>> {
    let latest = "
        SELECT seq, at, commit_key, repository FROM view.records WHERE commit_key NOT NULL AND seq IN (
            SELECT seq FROM view.records WHERE peer IN (SELECT value FROM json_each(?1))
            AND at BETWEEN ?2 AND ?3 AND +kind = 'deed' AND counted ORDER BY at DESC, seq DESC LIMIT ?4)";
    reader.rows(latest, (group, since, reader.horizon(), limit as i64))
}

/// The other peers that the commits of these deeds credit, each with the deed.
pub fn co_credited(db: &Db, deeds: &[Seq]) -> Result<Vec<(Seq, PeerId)>> {
    let others = "SELECT own.seq, other.peer FROM json_each(?1) CROSS JOIN view.records own ON own.seq = value
                  JOIN view.records other ON other.commit_key = own.commit_key
                  WHERE other.seq != own.seq AND other.counted";
    db.rows(others, [Json(deeds)])
}
