//! Weekly sums of records, so that no read has to walk a peer's whole history.

use std::collections::BTreeMap;

use super::{RecordKind, UNATTRIBUTED};
use crate::kernel::prelude::*;
use crate::team::peers::{self, Group};

pub const WEEK: i64 = Span::days(7).as_millis();
/// The measure of one deed. Every count up to 22 divides it, and integer sums do not depend on their order.
pub const WHOLE: i64 = 232_792_560;
const SPARKLINE_WEEKS: i64 = 26;

/// The start of the UTC week, on Monday, in milliseconds.
pub fn week_of(at: Time) -> i64 {
    // 1970 began on a Thursday.
    at.millis() - (at.millis() + Span::days(3).as_millis()).rem_euclid(WEEK)
}

/// The start of the hour, day or week that holds `at`.
pub fn window_of(at: Time, length: i64) -> i64 {
    at.millis() - (at.millis() - week_of(at)) % length
}

/// An area of work.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Direction {
    pub name: String,
    pub repository: Option<RepositoryId>,
}

impl Direction {
    pub fn unattributed() -> Direction {
        Direction { name: UNATTRIBUTED.into(), repository: None }
    }
}

/// A row of `view.records`.
pub struct Row {
    pub seq: Seq,
    pub peer: PeerId,
    pub kind: RecordKind,
    pub at: Time,
    pub repository: Option<RepositoryId>,
    pub directions: Vec<String>,
}

impl TryFrom<&rusqlite::Row<'_>> for Row {
    type Error = rusqlite::Error;

    /// By position, which is faster than by name: a drift reads every deed of its range.
    fn try_from(row: &rusqlite::Row) -> rusqlite::Result<Row> {
        let Json(directions) = row.get(5)?;
        Ok(Row {
            seq: row.get(0)?,
            peer: row.get(1)?,
            kind: row.get(2)?,
            at: row.get(3)?,
            repository: row.get(4)?,
            directions,
        })
    }
}

/// One direction's part of a record, in units of [`WHOLE`].
pub(super) struct Share {
    pub direction: Direction,
    pub motion: i64,
    pub stall: i64,
}

impl Row {
    pub(super) fn select(
        db: &Db,
        condition: &str,
        params: impl rusqlite::Params,
    ) -> Result<Vec<Row>> {
        let select = format!(
            "SELECT seq, peer, kind, at, repository, directions FROM view.records WHERE {condition}"
        );
        db.rows(&select, params)
    }

    /// Its measure, split equally over its directions, as motion and stall.
    pub(super) fn shares(&self) -> Vec<Share> {
        if !matches!(self.kind, RecordKind::Deed | RecordKind::Stall) {
            return Vec::new();
        }
        if self.directions.is_empty() {
            return vec![self.share(Direction::unattributed(), WHOLE)];
        }
        let ways = self.directions.len() as i64;
        let mut shares = Vec::with_capacity(self.directions.len());
        for (index, name) in self.directions.iter().enumerate() {
            // The first few take one unit each of what does not divide.
            let extra = if (index as i64) < WHOLE % ways { 1 } else { 0 };
            let direction = Direction { name: name.clone(), repository: self.repository.clone() };
            shares.push(self.share(direction, WHOLE / ways + extra));
        }
        shares
    }

    fn share(&self, direction: Direction, units: i64) -> Share {
        if self.kind == RecordKind::Stall {
            Share { direction, motion: 0, stall: units }
        } else {
            Share { direction, motion: units, stall: 0 }
        }
    }
}

/// How many deeds the peer had at the reader's moment.
pub fn count(reader: &Reader, peer: &PeerId) -> Result<i64> {
    count_of(reader, peer, RecordKind::Deed)
}

pub(super) fn count_of(reader: &Reader, peer: &PeerId, kind: RecordKind) -> Result<i64> {
    let group = peers::group(reader, peer)?;
    let earlier_weeks = "SELECT running FROM view.weeks WHERE peer = ?1 AND kind = ?2 AND week < ?3
                         ORDER BY week DESC LIMIT 1";
    let mut count = in_open_week(reader, &group, kind)?;
    for member in group.iter() {
        count += reader.count(earlier_weeks, (member, kind, week_of(reader.moment)))?;
    }
    Ok(count)
}

/// The records of the week that the reader's moment cuts short.
fn in_open_week(reader: &Reader, group: &Group, kind: RecordKind) -> Result<i64> {
    if reader.is_present() {
        return Ok(0);
    }
    let count = "SELECT count(*) FROM view.records WHERE peer IN (SELECT value FROM json_each(?1))
                 AND +kind = ?2 AND at BETWEEN ?3 AND ?4 AND counted";
    reader.count(count, (group, kind, week_of(reader.moment), reader.moment))
}

/// Deeds a week, ending with the peer's last active week.
pub fn sparkline(reader: &Reader, group: &Group) -> Result<Vec<i64>> {
    let open_week = week_of(reader.moment);
    let latest =
        "SELECT week, count FROM view.weeks WHERE peer IN (SELECT value FROM json_each(?1))
                  AND kind = 'deed' AND week < ?2 ORDER BY week DESC LIMIT ?3";
    let before = open_week.min(reader.horizon().millis());
    let mut weeks: Vec<(i64, i64)> =
        reader.rows(latest, (group, before, SPARKLINE_WEEKS * group.len() as i64))?;
    weeks.push((open_week, in_open_week(reader, group, RecordKind::Deed)?));
    let active_weeks = weeks.iter().filter(|(_, count)| *count > 0).map(|(week, _)| *week);
    let Some(last_active) = active_weeks.max() else { return Ok(Vec::new()) };
    let first_shown = last_active - (SPARKLINE_WEEKS - 1) * WEEK;
    let mut counts = vec![0; SPARKLINE_WEEKS as usize];
    for (week, count) in weeks {
        if (first_shown..=last_active).contains(&week) {
            counts[((week - first_shown) / WEEK) as usize] += count;
        }
    }
    Ok(counts)
}

/// A row of `view.motion`.
struct WeekSum {
    week: i64,
    direction: String,
    repository: Option<RepositoryId>,
    motion: i64,
    stall: i64,
}
from_row!(WeekSum { week, direction, repository, motion, stall });

/// Motion and stall in units of [`WHOLE`], by window and direction, from `since` up to and including `until`.
/// A window is named by its start, and `length` is an hour, a day or a [`WEEK`].
pub fn measure(
    reader: &Reader,
    peer: &PeerId,
    (since, until): (Time, Time),
    length: i64,
) -> Result<BTreeMap<(i64, Direction), (i64, i64)>> {
    let group = peers::group(reader, peer)?;
    let mut cells = BTreeMap::new();
    let mut add = |window: i64, share: Share| {
        let (motion, stall) = cells.entry((window, share.direction)).or_insert((0, 0));
        *motion += share.motion;
        *stall += share.stall;
    };
    let start = since.millis();
    let end = until.millis() + 1;
    let whole_weeks = week_of(Time::from_millis(start + WEEK - 1))..week_of(Time::from_millis(end));
    let mut unsummed = vec![(start, end)];
    if length == WEEK && !whole_weeks.is_empty() {
        unsummed = vec![(start, whole_weeks.start), (whole_weeks.end, end)];
        let sums = "SELECT week, direction, nullif(repository, '') AS repository, v AS motion, s AS stall
                    FROM view.motion WHERE peer IN (SELECT value FROM json_each(?1)) AND week >= ?2 AND week < ?3";
        for sum in reader.rows::<WeekSum>(sums, (&group, whole_weeks.start, whole_weeks.end))? {
            let direction = Direction { name: sum.direction, repository: sum.repository };
            add(sum.week, Share { direction, motion: sum.motion, stall: sum.stall });
        }
    }
    let in_range = "peer IN (SELECT value FROM json_each(?1)) AND at >= ?2 AND at < ?3 AND counted";
    for (start, end) in unsummed {
        for row in Row::select(reader, in_range, (&group, start, end))? {
            let window = window_of(row.at, length);
            for share in row.shares() {
                add(window, share);
            }
        }
    }
    Ok(cells)
}

#[cfg(test)]
mod tests {
    use super::*;

    const DAY: i64 = Span::days(1).as_millis();
    /// 5 January 1970.
    const MONDAY: i64 = 4 * DAY;

    fn row(kind: RecordKind, directions: usize) -> Row {
        Row {
            seq: 1,
            peer: PeerId::new("1"),
            kind,
            at: Time::from_millis(0),
            repository: None,
            directions: (0..directions).map(|index| index.to_string()).collect(),
        }
    }

    #[test]
    fn a_week_starts_on_monday() {
        assert_eq!(week_of(Time::from_millis(MONDAY)), MONDAY);
        assert_eq!(week_of(Time::from_millis(MONDAY + WEEK - 1)), MONDAY);
        assert_eq!(week_of(Time::from_millis(MONDAY - 1)), MONDAY - WEEK);
    }

    #[test]
    fn a_window_starts_with_its_day_or_week() {
        let wednesday_noon = Time::from_millis(MONDAY + 2 * DAY + DAY / 2);
        assert_eq!(window_of(wednesday_noon, DAY), MONDAY + 2 * DAY);
        assert_eq!(window_of(wednesday_noon, WEEK), MONDAY);
    }

    #[test]
    fn the_shares_of_a_deed_are_even_and_add_up_to_one() {
        for ways in 1..=256 {
            let shares = row(RecordKind::Deed, ways).shares();
            assert_eq!(shares.len(), ways);
            assert_eq!(shares.iter().map(|share| share.motion).sum::<i64>(), WHOLE);
            assert!(shares[0].motion - shares[ways - 1].motion <= 1);
        }
    }

    #[test]
    fn a_stall_is_no_motion_and_a_note_is_neither() {
        let shares = row(RecordKind::Stall, 0).shares();
        assert_eq!(shares[0].direction, Direction::unattributed());
        assert_eq!((shares[0].motion, shares[0].stall), (0, WHOLE));
        assert!(row(RecordKind::Note, 2).shares().is_empty());
    }
}
