//! Joins daily sightings into runs of one engine, and passes over brief flips to another.

use super::sightings::EngineRun;
use crate::kernel::Span;

/// A change of engine that is undone within this time is a flip, and makes no era.
const BRIEF: Span = Span::days(2);

/// Consecutive runs of different engines. The engine of the `latest` sighting always has the last one.
pub fn consecutive(daily: Vec<EngineRun>, latest: Option<EngineRun>) -> Vec<EngineRun> {
    let mut runs: Vec<EngineRun> = Vec::new();
    for day in dominant(daily) {
        match resumed_run(&runs, &day) {
            Some(index) => {
                runs.truncate(index + 1);
                runs[index].extend(&day);
            }
            None => runs.push(day),
        }
    }
    let Some(latest) = latest else { return runs };
    match runs.last_mut() {
        Some(last) if last.key == latest.key => last.engine = latest.engine,
        _ => runs.push(latest),
    }
    runs
}

/// The index of the run that `day` goes on with, if nothing but a flip came between them.
fn resumed_run(runs: &[EngineRun], day: &EngineRun) -> Option<usize> {
    let index = runs.iter().rposition(|run| run.key == day.key)?;
    let between = &runs[index + 1..];
    let is_brief = between.first().is_none_or(|first| day.first_at < first.first_at + BRIEF);
    if !is_brief {
        return None;
    }
    let sightings_between: i64 = between.iter().map(|run| run.count).sum();
    if sightings_between <= runs[index].count + day.count { Some(index) } else { None }
}

/// Where engines alternate within a day, keeps the one that was sighted most.
fn dominant(daily: Vec<EngineRun>) -> Vec<EngineRun> {
    let mut kept: Vec<EngineRun> = Vec::new();
    for day in daily {
        match kept.last_mut() {
            Some(last) if day.first_at < last.last_at => {
                last.last_at = last.last_at.max(day.last_at);
                if day.count > last.count {
                    *last = EngineRun { first_at: last.first_at, last_at: last.last_at, ..day };
                }
            }
            _ => kept.push(day),
        }
    }
    kept
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `count` sightings within two hours from `hour`.
    fn seen(engine: &str, hour: i64, count: i64) -> EngineRun {
        let at = |hour: i64| crate::kernel::Time::from_millis(hour * 3_600_000);
        EngineRun {
            key: engine.into(),
            engine: engine.into(),
            count,
            first_at: at(hour),
            first_seq: hour,
            last_at: at(hour + 2),
        }
    }

    fn engines(daily: Vec<EngineRun>, latest: Option<EngineRun>) -> Vec<String> {
        consecutive(daily, latest).into_iter().map(|run| run.engine).collect()
    }

    #[test]
    fn a_brief_flip_makes_no_run() {
        let daily = vec![seen("a", 0, 5), seen("b", 24, 10), seen("a", 71, 5)];
        assert_eq!(engines(daily, None), ["a"]);
    }

    #[test]
    fn a_long_or_busy_change_is_no_flip() {
        let long = vec![seen("a", 0, 5), seen("b", 24, 1), seen("a", 72, 5)];
        assert_eq!(engines(long, None), ["a", "b", "a"]);
        let busy = vec![seen("a", 0, 5), seen("b", 24, 11), seen("a", 48, 5)];
        assert_eq!(engines(busy, None), ["a", "b", "a"]);
    }

    #[test]
    fn of_alternating_engines_the_most_sighted_wins_but_the_latest_is_last() {
        let daily = vec![seen("a", 0, 2), seen("b", 1, 3)];
        assert_eq!(engines(daily.clone(), None), ["b"]);
        assert_eq!(engines(daily, Some(seen("a", 3, 1))), ["b", "a"]);
    }
}
