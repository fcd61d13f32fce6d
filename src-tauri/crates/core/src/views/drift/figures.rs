//! Motion, stall and shift by direction. `docs/cockpit.md` defines them.

use std::collections::BTreeMap;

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
    /// It began in the last third of the active windows.
    New,
    Steady,
    /// It has had no motion in the last third of the active windows.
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
    /// Shift: its share in the last active window minus its share in the one before.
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
    /// The distance from the shares of the active window before: 0 for the same mix, 1 for nothing in common.
    pub evolution: Option<f64>,
}

pub struct Figures {
    pub grain: Grain,
    /// Most motion first.
    pub directions: Vec<DirectionFigures>,
    pub windows: Vec<Window>,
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

/// The part of an active window's motion that went to one direction.
fn share(mix: &Mix, rank: usize) -> f64 {
    motion_of(mix, rank) as f64 / motion(mix) as f64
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

    let mut directions = Vec::new();
    for (rank, (direction, total)) in totals.iter().enumerate() {
        directions.push(describe(reader, direction, rank, *total, &active)?);
    }
    Ok(Figures { grain, directions, windows: windows(&mixes, grain, totals.len().min(CHARTED)) })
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
) -> Result<DirectionFigures> {
    let has_motion = |window: &ActiveWindow| motion_of(window.mix, rank) > 0;
    let first = active.iter().position(has_motion);
    let last = active.iter().rposition(has_motion);
    let lane = match (first, last) {
        (Some(first), Some(last)) if *direction != Direction::unattributed() => {
            lane(total.motion, first, last, active.len())
        }
        _ => None,
    };
    let shift = match active {
        [.., before, latest] => Some(share(latest.mix, rank) - share(before.mix, rank)),
        _ => None,
    };
    Ok(DirectionFigures {
        direction: direction.name.clone(),
        repository: repositories::name_if_any(reader, direction.repository.as_ref())?,
        repository_id: direction.repository.clone(),
        v: deeds_in(total.motion),
        s: deeds_in(total.stall),
        r: shift,
        lane,
        first_at: first.map(|position| active[position].start),
        last_at: last.map(|position| active[position].start),
    })
}

/// What kind of lane a direction is, if any. `first` and `last` are the active windows in which it moved.
fn lane(motion: i64, first: usize, last: usize, active_windows: usize) -> Option<Lane> {
    if motion < LANE_MOTION || first == last {
        return None;
    }
    let last_third = active_windows.saturating_sub((active_windows / 3).max(2));
    if first >= last_third && first > 0 {
        Some(Lane::New)
    } else if last < last_third {
        Some(Lane::Quiet)
    } else {
        Some(Lane::Steady)
    }
}

fn windows(mixes: &BTreeMap<i64, Mix>, grain: Grain, charted: usize) -> Vec<Window> {
    let mut last_active: Option<&Mix> = None;
    let mut windows = Vec::new();
    for (start, mix) in mixes {
        let mut evolution = None;
        if motion(mix) > 0 {
            evolution = last_active.map(|before| distance(before, mix));
            last_active = Some(mix);
        }
        windows.push(Window {
            start: Time::from_millis(*start),
            end: Time::from_millis(start + grain.length()),
            v: deeds_in(motion(mix)),
            s: deeds_in(mix.values().map(|sum| sum.stall).sum()),
            parts: (0..charted).map(|rank| deeds_in(motion_of(mix, rank))).collect(),
            evolution,
        });
    }
    windows
}

/// The total variation distance between two windows' shares.
fn distance(a: &Mix, b: &Mix) -> f64 {
    let motion_in_a = motion(a) as f64;
    let motion_in_b = motion(b) as f64;
    let mut common = 0.0;
    for (rank, sum) in a {
        let share_in_a = sum.motion as f64 / motion_in_a;
        let share_in_b = motion_of(b, *rank) as f64 / motion_in_b;
        common += share_in_a.min(share_in_b);
    }
    f64::max(1.0 - common, 0.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// So many deeds in each direction, by rank.
    fn mix(deeds: &[i64]) -> Mix {
        let sums = deeds.iter().map(|count| Sum { motion: count * WHOLE, stall: 0 });
        sums.enumerate().collect()
    }

    #[test]
    fn the_grain_grows_after_three_days_and_after_ten_weeks() {
        let day = Span::days(1).as_millis();
        assert_eq!(Grain::suiting(3 * day), Grain::Hour);
        assert_eq!(Grain::suiting(3 * day + 1), Grain::Day);
        assert_eq!(Grain::suiting(70 * day), Grain::Day);
        assert_eq!(Grain::suiting(70 * day + 1), Grain::Week);
    }

    #[test]
    fn a_lane_takes_three_deeds_in_two_windows() {
        assert_eq!(lane(3 * WHOLE - 1, 0, 1, 2), None);
        assert_eq!(lane(9 * WHOLE, 1, 1, 2), None);
        assert_eq!(lane(3 * WHOLE, 0, 1, 2), Some(Lane::Steady));
    }

    #[test]
    fn the_last_third_of_the_windows_makes_a_lane_new_or_quiet() {
        assert_eq!(lane(LANE_MOTION, 6, 8, 9), Some(Lane::New));
        assert_eq!(lane(LANE_MOTION, 5, 6, 9), Some(Lane::Steady));
        assert_eq!(lane(LANE_MOTION, 0, 5, 9), Some(Lane::Quiet));
    }

    #[test]
    fn distance_compares_shares_and_not_amounts() {
        assert_eq!(distance(&mix(&[1, 1]), &mix(&[4, 4])), 0.0);
        assert_eq!(distance(&mix(&[3, 1]), &mix(&[1, 1])), 0.25);
        assert_eq!(distance(&mix(&[0, 2]), &mix(&[5])), 1.0);
    }

    #[test]
    fn evolution_skips_a_window_that_only_stalled() {
        let day = Grain::Day.length();
        let stalled = Mix::from([(0, Sum { motion: 0, stall: WHOLE })]);
        let mixes = BTreeMap::from([(0, mix(&[2])), (day, stalled), (2 * day, mix(&[1, 1]))]);
        let windows = windows(&mixes, Grain::Day, 1);
        let evolution: Vec<_> = windows.iter().map(|window| window.evolution).collect();
        assert_eq!(evolution, [None, None, Some(0.5)]);
        assert_eq!(windows[1].s, 1.0);
        assert_eq!(windows[2].v, 2.0);
        assert_eq!(windows[2].parts, [1.0]);
    }
}
