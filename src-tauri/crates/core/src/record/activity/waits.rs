//! Why an agent waits, and how its last turn ended.

use super::presence::holds;
use super::{Activity, ActivityObserved, Wait, WaitReason, view};
use crate::kernel::prelude::*;
use crate::team::leases::{PeerState, Wake};

/// A wait that lasts, or that lasted until its wake ended.
pub struct Waited {
    pub wait: Wait,
    pub since: Time,
    /// The first event that told of it.
    pub began: Seq,
}

/// The last that was seen of a wake's turns.
pub struct LastTurn {
    pub wake: WakeId,
    pub seq: Seq,
    /// `None` if the agent was at work.
    pub wait: Option<Wait>,
}

pub fn present_activity(reader: &Reader, wake: WakeId) -> Result<Activity> {
    match view::latest(reader, wake)? {
        Some(last) if holds(reader, &last) => Ok(last.refs.activity),
        _ => Ok(Activity::Unknown),
    }
}

pub fn present_wait(reader: &Reader, wake: &Wake) -> Result<Option<Waited>> {
    if wake.state != PeerState::Awake {
        return Ok(None);
    }
    let Some(last) = view::latest(reader, wake.id)? else { return Ok(None) };
    Ok(if holds(reader, &last) { waited(reader, &last) } else { None })
}

/// What a wake that is over was waiting for at its end.
pub fn final_wait(reader: &Reader, wake: &Wake) -> Result<Option<Waited>> {
    if wake.state == PeerState::Awake {
        return Ok(None);
    }
    Ok(view::latest(reader, wake.id)?.and_then(|last| waited(reader, &last)))
}

fn waited(reader: &Reader, last: &Entry<ActivityObserved>) -> Option<Waited> {
    let since = last.refs.since.min(reader.now());
    Some(Waited { wait: last.refs.wait?, since, began: last.refs.began.unwrap_or(last.seq) })
}

/// `None` if the wake has had no turn, or if it is not known how that ended.
pub fn last_turn(reader: &Reader, wake: WakeId) -> Result<Option<LastTurn>> {
    last_turn_before(reader, wake, Seq::MAX)
}

/// Like [`last_turn`], as it stood before the event `before`.
pub fn last_turn_before(reader: &Reader, wake: WakeId, before: Seq) -> Result<Option<LastTurn>> {
    let Some(last) = view::latest_of_a_turn(reader, wake, before)? else { return Ok(None) };
    if last.refs.activity != Activity::Working && last.refs.wait.is_none() {
        return Ok(None);
    }
    Ok(Some(LastTurn { wake, seq: last.seq, wait: last.refs.wait }))
}

/// Whether the wake was last seen at work, or waiting for permission to go on with it.
pub fn stopped_in_turn(reader: &Reader, wake: WakeId) -> Result<bool> {
    let Some(last) = view::latest(reader, wake)? else { return Ok(false) };
    let needs_permission = last.refs.wait.is_some_and(|wait| wait.reason == WaitReason::Permission);
    Ok(last.refs.activity == Activity::Working || needs_permission)
}
