//! When each peer was at work: its deeds in steps of an hour, a day or a week, and its runs.

use std::collections::BTreeMap;

use super::selection::Candidate;
use crate::kernel::prelude::*;
use crate::record::deeds::{self, WEEK};
use crate::record::usage;
use crate::team::leases::{self, PeerState};
use crate::team::peers::Group;

const RUNS_SHOWN: usize = 40;
/// A longer axis goes by the week, whose sums are kept, and a shorter one counts its deeds.
const BY_THE_DAY: Span = Span::days(31);
const BY_THE_HOUR: Span = Span::days(3);

#[derive(Clone, Copy, Serialize, JsonSchema)]
#[schemars(rename = "TeamAxis")]
pub struct Axis {
    pub from: Time,
    pub to: Time,
    /// The length of one step, in milliseconds: an hour, a day or a week.
    pub step: i64,
}

/// The deeds of one step.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "TeamWork")]
pub struct Work {
    pub at: Time,
    pub deeds: i64,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "TeamRun")]
pub struct Run {
    /// As `wake show` takes it.
    pub seq: WakeId,
    pub state: PeerState,
    pub began_at: Time,
    pub ended_at: Option<Time>,
}

/// A run that is known from its agent's log alone.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct LoggedRun {
    /// As `usage --run` takes it.
    pub id: String,
    /// Its latest response.
    pub last_at: Time,
}

impl Axis {
    /// With no `since`, it spans the work of these cards, which may have ended long ago.
    pub fn covering(reader: &Reader, cards: &[Candidate], since: Option<Time>) -> Option<Axis> {
        let now = reader.now();
        let first = cards.iter().map(|card| card.first_at).min()?;
        let last = cards.iter().filter_map(|card| card.last_at).max().unwrap_or(now);
        let is_open = cards.iter().any(|card| card.state != PeerState::Dormant);
        let to = if since.is_some() || is_open { now } else { last.min(now) };
        let from = since.unwrap_or(first).min(to);
        let step = if from + BY_THE_HOUR >= to {
            Span::minutes(60).as_millis()
        } else if from + BY_THE_DAY >= to {
            Span::days(1).as_millis()
        } else {
            WEEK
        };
        Some(Axis { from, to, step })
    }

    pub fn work(self, reader: &Reader, card: &Candidate, group: &Group) -> Result<Vec<Work>> {
        let mut steps = BTreeMap::new();
        if self.step == WEEK {
            steps.clone_from(&card.weeks);
        } else {
            for tally in deeds::tallies(reader, group, self.from, self.step)? {
                *steps.entry(tally.start).or_default() += tally.count;
            }
        }
        let mut work = Vec::new();
        for (start, deeds) in steps {
            work.push(Work { at: Time::from_millis(start), deeds });
        }
        Ok(work)
    }
}

/// A card's latest runs that reach into the period, oldest first, and whether there are more.
pub fn runs(reader: &Reader, card: &PeerId, since: Time) -> Result<(Vec<Run>, bool)> {
    let mut runs = Vec::new();
    for id in leases::newest_wakes(reader, card, RUNS_SHOWN + 1)? {
        let wake = leases::wake(reader, id)?;
        if wake.ended_at.is_some_and(|end| end < since) {
            break;
        }
        runs.push(Run {
            seq: id,
            state: wake.state,
            began_at: wake.began_at,
            ended_at: wake.ended_at,
        });
    }
    let has_more = runs.len() > RUNS_SHOWN;
    runs.truncate(RUNS_SHOWN);
    runs.reverse();
    Ok((runs, has_more))
}

/// A card's latest sessions that are none of these runs, oldest first, and whether there are more.
pub fn logged_runs(
    reader: &Reader,
    group: &Group,
    since: Time,
    runs: &[Run],
) -> Result<(Vec<LoggedRun>, bool)> {
    let mut logged = Vec::new();
    let sessions = usage::latest_sessions(reader, group, since, RUNS_SHOWN + 1)?;
    let has_more = sessions.len() > RUNS_SHOWN;
    for (id, last_at) in sessions.into_iter().take(RUNS_SHOWN).rev() {
        let holds_it =
            |run: &Run| run.began_at <= last_at && run.ended_at.is_none_or(|end| last_at <= end);
        if !runs.iter().any(holds_it) {
            logged.push(LoggedRun { id, last_at });
        }
    }
    Ok((logged, has_more))
}
