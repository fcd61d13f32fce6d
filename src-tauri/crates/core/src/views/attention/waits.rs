//! Agents that get no further by themselves, and runs that ended so.

use crate::contract::{AttentionItem, AttentionKind};
use crate::kernel::prelude::*;
use crate::record::activity::{self, WaitReason};
use crate::record::intent::{self, Waiting};
use crate::record::messages;
use crate::team::leases::{self, PeerState, Wake};
use crate::team::peers;

/// The most bytes of a command, a question or an error that an item repeats. The card has more.
const DETAIL_LIMIT: usize = 240;
/// How long the question of a run that is over is listed. Its operator may have read it and quit.
const QUESTION_LISTED_FOR: Span = Span::days(7);

pub(super) fn item(reader: &Reader, peer: &PeerId) -> Result<Option<AttentionItem>> {
    let Some(wake) = leases::latest_wake(reader, peer)? else { return Ok(None) };
    let is_running = wake.state == PeerState::Awake;
    if is_running && let Some(last_heard) = activity::before_silence(reader, wake.id)? {
        return Ok(Some(AttentionItem {
            kind: AttentionKind::Silent,
            seq: last_heard.seq,
            at: last_heard.at,
            peer: peers::who(reader, peer)?,
            text: "went silent in mid-turn".to_owned(),
            detail: None,
            target: Some(wake.id.to_string()),
        }));
    }
    let waiting =
        if is_running { intent::waiting(reader, &wake)? } else { left_over(reader, peer, &wake)? };
    let Some(waiting) = waiting else { return Ok(None) };
    let (kind, text) = match waiting.reason {
        WaitReason::Permission => (AttentionKind::Permission, "needs permission"),
        WaitReason::Question if is_running => (AttentionKind::Question, "has a question"),
        WaitReason::Question => (AttentionKind::Question, "ended its run on a question"),
        WaitReason::Error if is_running => (AttentionKind::Error, "was stopped by an error"),
        WaitReason::Error => (AttentionKind::Error, "ended its run on an error"),
        WaitReason::Finished | WaitReason::Interrupted | WaitReason::New => return Ok(None),
    };
    let detail = waiting.detail.map(|detail| text::clip(&detail, DETAIL_LIMIT));
    let text = match &detail {
        Some(detail) => format!("{text}: {detail}"),
        None => text.to_owned(),
    };
    Ok(Some(AttentionItem {
        kind,
        seq: waiting.seq,
        at: waiting.since,
        peer: peers::who(reader, peer)?,
        text,
        detail,
        target: Some(wake.id.to_string()),
    }))
}

/// What a run that is over has left for the operator. To quit on an offer is to decline it.
fn left_over(reader: &Reader, peer: &PeerId, wake: &Wake) -> Result<Option<Waiting>> {
    let Some(left) = intent::left_unanswered(reader, wake)? else { return Ok(None) };
    if messages::was_handed_since(reader, peer, wake.id.seq())? {
        return Ok(None);
    }
    if left.reason == WaitReason::Question {
        let is_old = wake.ended_at.is_some_and(|at| at + QUESTION_LISTED_FOR <= reader.now());
        if is_old || left.detail.as_deref().is_some_and(intent::is_offer) {
            return Ok(None);
        }
    }
    Ok(Some(left))
}
