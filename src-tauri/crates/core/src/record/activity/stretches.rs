//! When a wake's agent was working, when it fell silent, and when it finished.

use super::presence::holds;
use super::{Activity, WORKING_TTL, WaitReason, view};
use crate::kernel::prelude::*;
use crate::team::leases::Wake;

/// The most observations that one wake's stretches are drawn from.
const OBSERVATIONS_READ: i64 = 500;

/// A time in which an agent was working. One that goes on ends when its last report runs out.
#[derive(Serialize, JsonSchema)]
pub struct Stretch {
    pub from: Time,
    pub until: Time,
}

/// The event that first told of something, and when that began.
pub struct Onset {
    pub seq: Seq,
    pub at: Time,
}

struct Observation {
    at: Time,
    is_working: bool,
}
from_row!(Observation { at, is_working });

/// Those that reach to `since` or beyond, oldest first.
pub fn worked(reader: &Reader, wake: &Wake, since: Time) -> Result<Vec<Stretch>> {
    // The limit comes before the condition on the time, or a long run would be read whole.
    let newest = "SELECT at, is_working FROM (
                      SELECT seq, at, is_working FROM view.activities WHERE wake = ?1 AND at <= ?3
                      ORDER BY seq DESC LIMIT ?4
                  ) WHERE at >= ?2 ORDER BY seq DESC";
    let earliest = since - WORKING_TTL.duration();
    let observations: Vec<Observation> =
        reader.rows(newest, (wake.id, earliest, reader.moment, OBSERVATIONS_READ))?;
    let mut stretches: Vec<Stretch> = Vec::new();
    for Observation { at, is_working } in observations.into_iter().rev() {
        let until = (at + WORKING_TTL).min(wake.ended_at.unwrap_or(Time::MAX));
        match stretches.last_mut() {
            Some(last) if at <= last.until => last.until = if is_working { until } else { at },
            _ if is_working => stretches.push(Stretch { from: at, until }),
            _ => {}
        }
    }
    Ok(stretches)
}

/// The last that was heard of a wake, if it was working then and has been silent for too long since.
pub fn before_silence(reader: &Reader, wake: WakeId) -> Result<Option<Onset>> {
    let Some(last) = view::latest(reader, wake)? else { return Ok(None) };
    if last.refs.activity != Activity::Working || holds(reader, &last) || reader.is_ahead(last.at) {
        return Ok(None);
    }
    Ok(Some(Onset { seq: last.seq, at: last.at }))
}

/// The end of the wake's last turn, if its agent finished that turn. The wake may be over.
pub fn finish(reader: &Reader, wake: WakeId) -> Result<Option<Onset>> {
    let Some(last) = view::latest_of_a_turn(reader, wake, Seq::MAX)? else { return Ok(None) };
    if last.refs.wait.is_none_or(|wait| wait.reason != WaitReason::Finished) {
        return Ok(None);
    }
    Ok(Some(Onset { seq: last.refs.began.unwrap_or(last.seq), at: last.refs.since }))
}
