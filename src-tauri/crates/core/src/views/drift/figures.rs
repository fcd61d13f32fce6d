//! Motion, stall and shift by direction. `docs/change.md` defines them.

use std::collections::BTreeMap;

use wakeline_trends::moves::{Course, Standing};

use super::course::{Move, course};
use crate::kernel::prelude::*;
use crate::record::deeds::{self, Direction, WEEK, WHOLE};
use crate::team::repositories;
use crate::views::wakes;

/// A lane has at least this much motion, in at least two windows.
const LANE_MOTION: i64 = 3 * WHOLE;
/// How many directions a window's bar tells apart.
const CHARTED: usize = 7;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema, ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Grain {
    Hour,
    Day,
    Week,
}

impl Grain {
    fn suiting(span: i64) -> Grain {
        match span {
            _ if span <= Span::days(3).as_millis() => Grain::Hour,
            _ if span <= Span::days(70).as_millis() => Grain::Day,
            _ => Grain::Week,
        }
    }

    fn length(self) -> i64 {
        match self {
            Grain::Hour => Span::minutes(60).as_millis(),
            Grain::Day => Span::days(1).as_millis(),
            Grain::Week => WEEK,
        }
    }
}

/// A direction with sustained motion.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Lane {
    /// It began with the last move.
    New,
    Steady,
    /// It has had next to no motion since the last move, and chance does not explain that.
    Quiet,
}

#[derive(Clone, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct DirectionFigures {
    pub direction: String,
    /// The name of its repository.
    pub repository: Option<String>,
    pub repository_id: Option<RepositoryId>,
    /// Motion: the sum of its deeds' measure.
    pub v: f64,
    /// Stall: the same over blockers, and wakes that lapsed with work open.
    pub s: f64,
    /// Shift: how its share changed in the last move. Null unless by more than chance gives.
    pub r: Option<f64>,
    pub lane: Option<Lane>,
    /// The starts of its first and last windows with motion.
    pub first_at: Option<Time>,
    pub last_at: Option<Time>,
}

/// An hour, day or week in which something happened.
#[derive(Serialize, JsonSchema)]
pub struct Window {
    pub start: Time,
    pub end: Time,
    pub v: f64,
    pub s: f64,
    /// The motion of the first few `directions`, in their order. What is missing to `v` went to the others.
    pub parts: Vec<f64>,
    /// The distance of a move in this window: near 0 for the same mix, 1 for nothing in common.
    pub evolution: Option<f64>,
}

pub struct Figures {
    pub grain: Grain,
    /// Most motion first.
    pub directions: Vec<DirectionFigures>,
    pub windows: Vec<Window>,
    /// Oldest first.
    pub moves: Vec<Move>,
    /// Whether there is enough work for a move to show.
    pub has_enough_work: bool,
}

/// In units of [`WHOLE`]. Sums compare by motion first.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Sum {
    motion: i64,
    stall: i64,
}

/// One window's sums, by the rank of their direction.
type Mix = BTreeMap<usize, Sum>;

/// A window with motion in it.
struct ActiveWindow<'a> {
    start: Time,
    mix: &'a Mix,
}

fn deeds_in(units: i64) -> f64 {
    units as f64 / WHOLE as f64
}

fn motion(mix: &Mix) -> i64 {
    mix.values().map(|sum| sum.motion).sum()
}

fn motion_of(mix: &Mix, rank: usize) -> i64 {
    mix.get(&rank).map_or(0, |sum| sum.motion)
}

/// The figures from `since` up to but not including `until`, or else over the whole record.
pub fn figures(
    reader: &Reader,
    peer: &PeerId,
    since: Option<Time>,
    until: Option<Time>,
    grain: Option<Grain>,
) -> Result<Figures> {
    let from = since.unwrap_or(Time::MIN);
    let through = match until {
        Some(until) => reader.moment.min(until - Span::millis(1).duration()),
        None => reader.moment,
    };
    let lapsed_at = match wakes::stall(reader, peer)? {
        Some(stall) if (from..=through).contains(&stall.at) => Some(stall.at),
        _ => None,
    };
    let (first_deed, last_deed) = deeds::extent(reader, peer, from, through.min(reader.horizon()))?;
    let start = since.or(first_deed).or(lapsed_at);
    let end = until.or(last_deed.max(lapsed_at));
    let span = match (start, end) {
        (Some(start), Some(end)) => end.millis() - start.millis(),
        _ => 0,
    };
    let grain = grain.unwrap_or(Grain::suiting(span));

    let mut cells: BTreeMap<(i64, Direction), Sum> = BTreeMap::new();
    for (cell, (motion, stall)) in deeds::measure(reader, peer, (from, through), grain.length())? {
        cells.insert(cell, Sum { motion, stall });
    }
    if let Some(at) = lapsed_at {
        let window = deeds::window_of(at, grain.length());
        cells.entry((window, Direction::unattributed())).or_default().stall += WHOLE;
    }

    let totals = ranked_totals(&cells);
    let mut ranks = BTreeMap::new();
    for (rank, (direction, _)) in totals.iter().enumerate() {
        ranks.insert(*direction, rank);
    }
    let mut mixes: BTreeMap<i64, Mix> = BTreeMap::new();
    for ((window, direction), sum) in &cells {
        mixes.entry(*window).or_default().insert(ranks[direction], *sum);
    }
    let mut active = Vec::new();
    for (start, mix) in &mixes {
        if motion(mix) > 0 {
            active.push(ActiveWindow { start: Time::from_millis(*start), mix });
        }
    }

    let ranked: Vec<&Direction> = totals.iter().map(|(direction, _)| *direction).collect();
    let (course, moves) = course(reader, peer, (from, through.min(reader.horizon())), &ranked)?;
    let mut directions = Vec::new();
    for (rank, (direction, total)) in totals.iter().enumerate() {
        directions.push(describe(reader, direction, rank, *total, &active, &course)?);
    }
    let windows = windows(&mixes, grain, totals.len().min(CHARTED), &moves);
    Ok(Figures { grain, directions, windows, moves, has_enough_work: course.has_enough_work() })
}

/// Each direction's sum over all windows, most motion first.
fn ranked_totals(cells: &BTreeMap<(i64, Direction), Sum>) -> Vec<(&Direction, Sum)> {
    let mut totals: BTreeMap<&Direction, Sum> = BTreeMap::new();
    for ((_, direction), sum) in cells {
        let total = totals.entry(direction).or_default();
        total.motion += sum.motion;
        total.stall += sum.stall;
    }
    let mut ranked: Vec<_> = totals.into_iter().collect();
    ranked.sort_by_key(|(_, total)| std::cmp::Reverse(*total));
    ranked
}

fn describe(
    reader: &Reader,
    direction: &Direction,
    rank: usize,
    total: Sum,
    active: &[ActiveWindow],
    course: &Course,
) -> Result<DirectionFigures> {
    let has_motion = |window: &ActiveWindow| motion_of(window.mix, rank) > 0;
    let first = active.iter().position(has_motion);
    let last = active.iter().rposition(has_motion);
    let lane = lane(course.standing(rank), total.motion, first != last);
    Ok(DirectionFigures {
        direction: direction.name.clone(),
        repository: repositories::name_if_any(reader, direction.repository.as_ref())?,
        repository_id: direction.repository.clone(),
        v: deeds_in(total.motion),
        s: deeds_in(total.stall),
        r: course.shift(rank),
        lane,
        first_at: first.map(|position| active[position].start),
        last_at: last.map(|position| active[position].start),
    })
}

/// What kind of lane a direction is, if any. `is_spread` is whether it moved in several windows.
fn lane(standing: Standing, motion: i64, is_spread: bool) -> Option<Lane> {
    match standing {
        _ if motion < LANE_MOTION => None,
        Standing::New => Some(Lane::New),
        Standing::Quiet => Some(Lane::Quiet),
        Standing::Present if is_spread => Some(Lane::Steady),
        Standing::Present | Standing::Absent => None,
    }
}

fn windows(
    mixes: &BTreeMap<i64, Mix>,
    grain: Grain,
    charted: usize,
    moves: &[Move],
) -> Vec<Window> {
    let mut windows = Vec::new();
    for (start, mix) in mixes {
        windows.push(Window {
            start: Time::from_millis(*start),
            end: Time::from_millis(start + grain.length()),
            v: deeds_in(motion(mix)),
            s: deeds_in(mix.values().map(|sum| sum.stall).sum()),
            parts: (0..charted).map(|rank| deeds_in(motion_of(mix, rank))).collect(),
            evolution: None,
        });
    }
    for found in moves {
        if let Some(window) = windows.iter_mut().find(|window| window.end > found.at) {
            window.evolution = Some(found.distance.max(window.evolution.unwrap_or_default()));
        }
    }
    windows
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_grain_grows_after_three_days_and_after_ten_weeks() {
        let day = Span::days(1).as_millis();
        assert_eq!(Grain::suiting(3 * day), Grain::Hour);
        assert_eq!(Grain::suiting(3 * day + 1), Grain::Day);
        assert_eq!(Grain::suiting(70 * day), Grain::Day);
        assert_eq!(Grain::suiting(70 * day + 1), Grain::Week);
    }

    #[test]
    fn a_steady_lane_takes_three_deeds_in_two_windows() {
        assert_eq!(lane(Standing::Present, 3 * WHOLE - 1, true), None);
        assert_eq!(lane(Standing::Present, 9 * WHOLE, false), None);
        assert_eq!(lane(Standing::Absent, 9 * WHOLE, true), None);
        assert_eq!(lane(Standing::Present, 3 * WHOLE, true), Some(Lane::Steady));
    }
}
