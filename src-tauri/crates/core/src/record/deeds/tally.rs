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

impl Row {
    pub(super) fn select(
        db: &Db,
        condition: &str,
        params: impl rusqlite::Params,
    ) -> Result<Vec<Row>> {
        let select = format!(
            "SELECT seq, peer, kind, at, repository, directions FROM view.records WHERE {condition}"
        );
        let row = |(seq, peer, kind, at, repository, directions): (_, _, _, _, _, String)| Row {
            seq,
            peer,
            kind,
            at,
            repository,
            directions: serde_json::from_str(&directions).unwrap_or_default(),
        };
        Ok(db.rows(&select, params)?.into_iter().map(row).collect())
    }

    /// Its measure, split equally over its directions, as motion and stall.
    pub fn shares(&self) -> Vec<(Direction, i64, i64)> {
        let named = self
            .directions
            .iter()
            .map(|name| Direction { name: name.clone(), repository: self.repository.clone() });
        let directions = if self.directions.is_empty() {
            vec![Direction::unattributed()]
        } else {
            named.collect()
        };
        let ways = directions.len() as i64;
        let share = |(direction, index): (Direction, i64)| {
            let units = WHOLE / ways + i64::from(index < WHOLE % ways);
            match self.kind {
                RecordKind::Deed => Some((direction, units, 0)),
                RecordKind::Stall => Some((direction, 0, units)),
                _ => None,
            }
        };
        directions.into_iter().zip(0..).filter_map(share).collect()
    }
}

/// How many deeds the peer had at the reader's moment.
pub fn count(reader: &Reader, peer: &PeerId) -> Result<i64> {
    count_of(reader, peer, RecordKind::Deed)
}

pub(super) fn count_of(reader: &Reader, peer: &PeerId, kind: RecordKind) -> Result<i64> {
    let group = peers::group(reader, peer)?;
    let earlier_weeks = "SELECT running FROM view.weeks WHERE peer = ?1 AND kind = ?2 AND week < ?3 ORDER BY week DESC LIMIT 1";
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
    let count = "SELECT count(*) FROM view.records WHERE peer IN (SELECT value FROM json_each(?1)) AND +kind = ?2 AND at BETWEEN ?3 AND ?4 AND counted";
    reader.count(count, (group, kind, week_of(reader.moment), reader.moment))
}

/// Deeds a week, ending with the peer's last active week.
pub fn sparkline(reader: &Reader, peer: &PeerId) -> Result<Vec<i64>> {
    let group = peers::group(reader, peer)?;
    let open_week = week_of(reader.moment);
    let latest = "SELECT week, count FROM view.weeks WHERE peer IN (SELECT value FROM json_each(?1)) AND kind = 'deed' AND week < ?2
         ORDER BY week DESC LIMIT ?3";
    let mut weeks: Vec<(i64, i64)> =
        reader.rows(latest, (&group, open_week, SPARKLINE_WEEKS * group.len() as i64))?;
    weeks.push((open_week, in_open_week(reader, &group, RecordKind::Deed)?));
    let Some(last) = weeks.iter().filter(|(_, count)| *count > 0).map(|(week, _)| *week).max()
    else {
        return Ok(Vec::new());
    };
    let in_week = |week| weeks.iter().filter(|(of, _)| *of == week).map(|(_, count)| count).sum();
    Ok((0..SPARKLINE_WEEKS).rev().map(|back| in_week(last - back * WEEK)).collect())
}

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
    let mut add = |window, direction, v, s| {
        let cell: &mut (i64, i64) = cells.entry((window, direction)).or_default();
        *cell = (cell.0 + v, cell.1 + s);
    };
    let (start, end) = (since.millis(), until.millis() + 1);
    let whole_weeks = week_of(Time::from_millis(start + WEEK - 1))..week_of(Time::from_millis(end));
    let mut unsummed = vec![(start, end)];
    if length == WEEK && !whole_weeks.is_empty() {
        unsummed = vec![(start, whole_weeks.start), (whole_weeks.end, end)];
        let sums = "SELECT week, direction, nullif(repository, ''), v, s FROM view.motion WHERE peer IN (SELECT value FROM json_each(?1)) AND week >= ?2 AND week < ?3";
        for (week, name, repository, v, s) in
            reader.rows(sums, (&group, whole_weeks.start, whole_weeks.end))?
        {
            add(week, Direction { name, repository }, v, s);
        }
    }
    for (start, end) in unsummed {
        for row in Row::select(
            reader,
            "peer IN (SELECT value FROM json_each(?1)) AND at >= ?2 AND at < ?3 AND counted",
            (&group, start, end),
        )? {
            let window = window_of(row.at, length);
            row.shares().into_iter().for_each(|(direction, v, s)| add(window, direction, v, s));
        }
    }
    Ok(cells)
}
