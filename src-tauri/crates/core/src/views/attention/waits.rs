//! Running agents that get no further by themselves.

use crate::contract::{AttentionItem, AttentionKind};
use crate::kernel::prelude::*;
use crate::record::activity::{self, WaitReason};
use crate::record::intent;
use crate::team::{leases, peers};

/// The most bytes of a command, a question or an error that an item repeats. The card has more.
const DETAIL_LIMIT: usize = 240;

pub(super) fn item(reader: &Reader, peer: &PeerId) -> Result<Option<AttentionItem>> {
    let Some(wake) = leases::latest_wake(reader, peer)? else { return Ok(None) };
    let mut item = AttentionItem {
        kind: AttentionKind::Silent,
        seq: 0,
        at: wake.began_at,
        peer: peers::who(reader, peer)?,
        text: "went silent in mid-turn".to_owned(),
        detail: None,
        target: Some(wake.id.to_string()),
    };
    if let Some(last_heard) = activity::before_silence(reader, wake.id)? {
        return Ok(Some(AttentionItem { seq: last_heard.seq, at: last_heard.at, ..item }));
    }
    let Some(waiting) = intent::waiting(reader, &wake)? else { return Ok(None) };
    let (kind, text) = match waiting.reason {
        WaitReason::Permission => (AttentionKind::Permission, "needs permission"),
        WaitReason::Question => (AttentionKind::Question, "has a question"),
        WaitReason::Error => (AttentionKind::Error, "was stopped by an error"),
        WaitReason::Finished | WaitReason::Interrupted | WaitReason::New => return Ok(None),
    };
    item.detail = waiting.detail.map(|detail| text::clip(&detail, DETAIL_LIMIT));
    item.text = match &item.detail {
        Some(detail) => format!("{text}: {detail}"),
        None => text.to_owned(),
    };
    Ok(Some(AttentionItem { kind, seq: waiting.seq, at: waiting.since, ..item }))
}
