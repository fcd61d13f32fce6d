//! Wakes that lapsed with work open.

use crate::contract::{AttentionItem, AttentionKind, contributors};
use crate::kernel::prelude::*;
use crate::record::messages;
use crate::team::leases::{self, PeerState};
use crate::team::peers;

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
        if state != PeerState::Lapsed {
            continue;
        }
        let Some(stall) = stall(reader, &peer)? else { continue };
        let more = match stall.open_work.len() - 1 {
            0 => String::new(),
            more => format!(" and {more} more"),
        };
        items.push(AttentionItem {
            kind: AttentionKind::Lapsed,
            seq: stall.seq,
            at: stall.at,
            peer: peers::who(reader, &peer)?,
            text: format!("stopped while it held {}{more}", stall.open_work[0]),
            target: Some(stall.wake.to_string()),
        });
    }
    Ok(items)
}
