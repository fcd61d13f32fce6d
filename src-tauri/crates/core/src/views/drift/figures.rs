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

/// Motion and stall, in units of [`WHOLE`].
type Sum = (i64, i64);
/// One window's sums, by the index of their direction.
type Mix = BTreeMap<usize, Sum>;

fn deeds_in(units: i64) -> f64 {
    units as f64 / WHOLE as f64
}

fn motion(mix: &Mix) -> i64 {
    mix.values().map(|(v, _)| v).sum()
}

/// The figures from `since` up to but not including `until`, or else over the whole record.
pub fn figures(
    reader: &Reader,
    peer: &PeerId,
    since: Option<Time>,
    until: Option<Time>,
    grain: Option<Grain>,
) -> Result<Figures> {
    let last =
        until.map_or(reader.moment, |until| reader.moment.min(until - Span::millis(1).duration()));
    let range = (since.unwrap_or(Time::MIN), last);
    let lapse = wakes::stall(reader, peer)?
        .map(|stall| stall.at)
        .filter(|at| (range.0..=range.1).contains(at));
    let (first_deed, last_deed) = deeds::extent(reader, peer, range.0, range.1)?;
    let shown = (since.or(first_deed).or(lapse), until.or(last_deed.max(lapse)));
    let grain = grain.unwrap_or(Grain::suiting(
        shown.0.zip(shown.1).map_or(0, |(start, end)| end.millis() - start.millis()),
    ));
    let mut cells = deeds::measure(reader, peer, range, grain.length())?;
    if let Some(at) = lapse {
        cells
            .entry((deeds::window_of(at, grain.length()), Direction::unattributed()))
            .or_default()
            .1 += WHOLE;
    }

    let mut totals: BTreeMap<&Direction, Sum> = BTreeMap::new();
    for ((_, direction), (v, s)) in &cells {
        let total = totals.entry(direction).or_default();
        *total = (total.0 + v, total.1 + s);
    }
    let mut totals: Vec<_> = totals.into_iter().collect();
    totals.sort_by_key(|(_, total)| std::cmp::Reverse(*total));
    let rank: BTreeMap<&Direction, usize> =
        totals.iter().map(|(direction, _)| *direction).zip(0..).collect();
    let mut mixes: BTreeMap<i64, Mix> = BTreeMap::new();
    for ((window, direction), sum) in &cells {
        mixes.entry(*window).or_default().insert(rank[direction], *sum);
    }

    let active: Vec<_> =
        mixes.iter().map(|(start, mix)| (*start, mix)).filter(|(_, mix)| motion(mix) > 0).collect();
    let describe = |(index, (direction, total)): (usize, &(&Direction, Sum))| {
        describe(reader, direction, index, *total, &active)
    };
    Ok(Figures {
        grain,
        directions: totals.iter().enumerate().map(describe).collect::<Result<_>>()?,
        windows: windows(&mixes, grain, totals.len().min(CHARTED)),
    })
}

fn describe(
    reader: &Reader,
    direction: &Direction,
    index: usize,
    (v, s): Sum,
    active: &[(i64, &Mix)],
) -> Result<DirectionFigures> {
    let own = |mix: &Mix| mix.get(&index).map_or(0, |(v, _)| *v);
    let share = |mix: &Mix| own(mix) as f64 / motion(mix) as f64;
    let first = active.iter().position(|(_, mix)| own(mix) > 0);
    let last = active.iter().rposition(|(_, mix)| own(mix) > 0);
    let last_third = active.len() - (active.len() / 3).max(2).min(active.len());
    let sustained = v >= LANE_MOTION && first != last && *direction != Direction::unattributed();
    let lane = match first.zip(last).filter(|_| sustained) {
        Some((first, _)) if first >= last_third && first > 0 => Some(Lane::New),
        Some((_, last)) if last < last_third => Some(Lane::Quiet),
        Some(_) => Some(Lane::Steady),
        None => None,
    };
    let start_of = |position: usize| Time::from_millis(active[position].0);
    Ok(DirectionFigures {
        direction: direction.name.clone(),
        repository: repositories::name_if_any(reader, direction.repository.as_ref())?,
        repository_id: direction.repository.clone(),
        v: deeds_in(v),
        s: deeds_in(s),
        r: active.last_chunk().map(|[(_, before), (_, last)]| share(last) - share(before)),
        lane,
        first_at: first.map(start_of),
        last_at: last.map(start_of),
    })
}

fn windows(mixes: &BTreeMap<i64, Mix>, grain: Grain, charted: usize) -> Vec<Window> {
    let mut previous: Option<&Mix> = None;
    let mut windows = Vec::new();
    for (start, mix) in mixes {
        let active = motion(mix) > 0;
        windows.push(Window {
            start: Time::from_millis(*start),
            end: Time::from_millis(start + grain.length()),
            v: deeds_in(motion(mix)),
            s: deeds_in(mix.values().map(|(_, s)| s).sum()),
            parts: (0..charted)
                .map(|index| deeds_in(mix.get(&index).map_or(0, |(v, _)| *v)))
                .collect(),
            evolution: previous.filter(|_| active).map(|previous| distance(previous, mix)),
        });
        previous = if active { Some(mix) } else { previous };
    }
    windows
}

/// The total variation distance between two windows' shares.
fn distance(a: &Mix, b: &Mix) -> f64 {
    let (in_a, in_b) = (motion(a) as f64, motion(b) as f64);
    let common = a
        .iter()
        .filter_map(|(index, (v, _))| Some((*v as f64 / in_a).min(b.get(index)?.0 as f64 / in_b)));
    (1.0 - common.sum::<f64>()).max(0.0)
}
