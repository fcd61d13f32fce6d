//! Wakes that lapsed in mid-turn, or with work open.

use crate::contract::{AttentionItem, AttentionKind, contributors};
use crate::kernel::prelude::*;
use crate::record::{activity, messages};
use crate::team::leases::{self, PeerState};
use crate::team::peers;

/// How long a crash that left nothing open is listed, if its peer does not run again.
const CRASH_LISTED_FOR: Span = Span::days(7);
/// The most pieces of open work that an item names.
const NAMED: usize = 3;

/// A lapse that left work open, which is open still and which no later wake has taken up.
pub struct Stall {
    pub wake: WakeId,
    /// The lapse's event.
    pub seq: Seq,
    pub at: Time,
    pub open_work: Vec<String>,
}

pub fn stall(reader: &Reader, peer: &PeerId) -> Result<Option<Stall>> {
    let Some(wake) = leases::latest_wake(reader, peer)? else { return Ok(None) };
    let (PeerState::Lapsed, Some(at)) = (wake.state, wake.ended_at) else { return Ok(None) };
    if messages::was_handed_since(reader, peer, wake.id.seq())? {
        return Ok(None);
    }
    let mut open_work = Vec::new();
    for contributor in contributors(reader) {
        open_work.extend(contributor.open_work(reader, peer)?);
    }
    if open_work.is_empty() {
        return Ok(None);
    }
    Ok(Some(Stall { wake: wake.id, seq: wake.state_seq, at, open_work }))
}

pub(super) fn attention(reader: &Reader) -> Result<Vec<AttentionItem>> {
    let mut items = Vec::new();
    for (peer, state) in leases::states(reader)? {
        if state == PeerState::Lapsed {
            items.extend(crash(reader, &peer)?);
        }
    }
    Ok(items)
}

fn crash(reader: &Reader, peer: &PeerId) -> Result<Option<AttentionItem>> {
    let Some(wake) = leases::latest_wake(reader, peer)? else { return Ok(None) };
    let Some(at) = wake.ended_at else { return Ok(None) };
    if messages::was_handed_since(reader, peer, wake.id.seq())? {
        return Ok(None);
    }
    let was_in_turn = activity::stopped_in_turn(reader, wake.id)?;
    let crashed = if was_in_turn { "crashed in mid-turn" } else { "crashed" };
    let text = match stall(reader, peer)? {
        Some(stall) => format!("{crashed}, with {}", listed(stall.open_work)),
        None if was_in_turn && reader.now() < at + CRASH_LISTED_FOR => crashed.to_owned(),
        None => return Ok(None),
    };
    Ok(Some(AttentionItem {
        kind: AttentionKind::Lapsed,
        seq: wake.state_seq,
        at,
        peer: peers::who(reader, peer)?,
        text,
        detail: None,
        target: Some(wake.id.to_string()),
    }))
}

/// "a", "a and b", "a, b and c", or "a, b and 2 more".
fn listed(mut work: Vec<String>) -> String {
    // A line may be cut short, and a count says more than the start of a quotation.
    work.sort_by_key(|piece| piece.starts_with('“'));
    if work.len() > NAMED {
        let more = work.split_off(NAMED - 1).len();
        work.push(format!("{more} more"));
    }
    let last = work.pop().unwrap_or_default();
    if work.is_empty() { last } else { format!("{} and {last}", work.join(", ")) }
}
