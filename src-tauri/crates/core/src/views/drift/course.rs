//! Where the mix of a peer's work changed. The `trends` crate has the arithmetic.

use std::collections::BTreeMap;

use wakeline_trends::moves::{Batch, Course};

use crate::kernel::prelude::*;
use crate::record::deeds::{self, Direction, WEEK, WHOLE};

/// The latest deeds are read one by one. Older ones come from the weekly sums, which bounds the cost.
const DEEDS_IN_ORDER: usize = 500;

/// A change in the mix of work that chance does not explain.
#[derive(Clone, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Move {
    /// When the new mix began. Before the latest 500 deeds, this is the start of a week.
    pub at: Time,
    /// The direction whose share fell most, and the one whose share rose most. One of them may be null.
    pub from: Option<String>,
    pub toward: Option<String>,
    /// The share of the work that went elsewhere, from 0 to 1.
    pub distance: f64,
    /// How many deeds were compared on each side.
    pub deeds_before: usize,
    pub deeds_after: usize,
}

impl Move {
    /// Completes "moved …". `show` gives the words for a direction.
    pub fn heading(&self, show: impl Fn(&str) -> String) -> String {
        match (self.from.as_deref().map(&show), self.toward.as_deref().map(&show)) {
            (Some(from), Some(toward)) => format!("from {from} toward {toward}"),
            (Some(from), None) => format!("away from {from}"),
            (None, toward) => format!("toward {}", toward.unwrap_or_default()),
        }
    }
}

/// The course of the work from `since` up to `through`, and its moves. A direction's index in the
/// course is its place in `directions`. Deeds that served none are left out.
pub(super) fn course(
    reader: &Reader,
    peer: &PeerId,
    (since, through): (Time, Time),
    directions: &[&Direction],
) -> Result<(Course, Vec<Move>)> {
    let mut indexes = BTreeMap::new();
    for (index, direction) in directions.iter().enumerate() {
        if **direction != Direction::unattributed() {
            indexes.insert(*direction, index);
        }
    }
    let series = series(reader, peer, (since, through), &indexes)?;
    let (times, batches): (Vec<Time>, Vec<Batch>) = series.into_iter().unzip();
    let course = Course::of(&batches, directions.len());
    let mut moves = Vec::new();
    for found in course.moves() {
        moves.push(Move {
            at: times[found.batch],
            from: found.from.map(|index| directions[index].name.clone()),
            toward: found.toward.map(|index| directions[index].name.clone()),
            distance: found.distance,
            deeds_before: found.deeds_before,
            deeds_after: found.deeds_after,
        });
    }
    Ok((course, moves))
}

/// Oldest first, each with the time at which it starts.
fn series(
    reader: &Reader,
    peer: &PeerId,
    (since, through): (Time, Time),
    indexes: &BTreeMap<&Direction, usize>,
) -> Result<Vec<(Time, Batch)>> {
    if indexes.is_empty() {
        return Ok(Vec::new());
    }
    let just_before = |time: Time| time - Span::millis(1).duration();
    let latest = deeds::with_directions(reader, peer, just_before(since), through, DEEDS_IN_ORDER)?;

    let mut weeks: BTreeMap<Time, Batch> = BTreeMap::new();
    if let Some(oldest) = latest.get(DEEDS_IN_ORDER - 1) {
        let older = deeds::measure(reader, peer, (since, just_before(oldest.at)), WEEK)?;
        for ((week, direction), (motion, _)) in older {
            if let Some(&index) = indexes.get(&direction) {
                let start = Time::from_millis(week).max(since);
                weeks.entry(start).or_default().push((index, motion as f64 / WHOLE as f64));
            }
        }
    }

    let mut series = Vec::from_iter(weeks);
    for deed in latest.into_iter().rev() {
        let share = 1.0 / deed.directions.len() as f64;
        let mut batch = Batch::new();
        for name in deed.directions {
            let direction = Direction { name, repository: deed.repository.clone() };
            if let Some(&index) = indexes.get(&direction) {
                batch.push((index, share));
            }
        }
        series.push((deed.at, batch));
    }
    Ok(series)
}
