//! What claims add to the list of what needs a look, to a stall, and to a self-view.

use super::{Aspect, Claim, ClaimClass, ClaimMade, ClaimState, Source, most_pressing, open};
use crate::contract::{AttentionItem, AttentionKind, Item, Section, Topic, quote};
use crate::kernel::prelude::*;
use crate::team::{leases, peers};

const RECALLED: usize = 40;

/// An automatic claim that merely went stale needs no look: the next turn reads it again.
pub fn attention(reader: &Reader) -> Result<Vec<AttentionItem>> {
    let mut items = Vec::new();
    for claim in open(reader, None, usize::MAX)?.0 {
        let reason = claim.reason.as_deref().unwrap_or_default();
        let (kind, seq, text) = match (claim.aspect, claim.stale_since) {
            (Some(Aspect::Overlap), _) if speaks_for_both(reader, &claim)? => {
                (AttentionKind::Overlap, claim.seq, claim.text.replacen("Overlaps", "overlaps", 1))
            }
            (Some(_), _) if claim.refuted => {
                let text = format!("has work to mend: {reason}");
                (AttentionKind::Refuted, first_refutation(reader, &claim)?, text)
            }
            (None, Some(since)) if !leases::woke_since(reader, &claim.peer.id, since)? => {
                match claim.refuted {
                    true => (
                        AttentionKind::Refuted,
                        claim.state_seq,
                        format!("{} does not hold: {reason}", quote(&claim.text)),
                    ),
                    false => (
                        AttentionKind::Stale,
                        claim.state_seq,
                        format!("{} went stale: {reason}", quote(&claim.text)),
                    ),
                }
            }
            _ => continue,
        };
        let at = if seq == claim.state_seq {
            claim.stale_since.unwrap_or(claim.observed_at)
        } else {
            reader.event(seq)?.at
        };
        items.push(AttentionItem { kind, seq, at, peer: claim.peer, text, target: Some(claim.id) });
    }
    Ok(items)
}

/// Both peers have a claim of an overlap, and the list needs only one.
fn speaks_for_both(reader: &Reader, claim: &Claim) -> Result<bool> {
    let made = reader.entry::<ClaimMade>(claim.seq)?;
    let born =
        |peer: &PeerId| Ok::<_, Error>(peers::member(reader, peer)?.map(|member| member.born_seq));
    overlaps_with(&made).map_or(Ok(false), |with| Ok(born(&made.subject)? < born(&with)?))
}

fn overlaps_with(made: &Entry<ClaimMade>) -> Option<PeerId> {
    match made.body.as_ref()?.source.as_ref()? {
        Source::Overlap { with } => Some(with.clone()),
        _ => None,
    }
}

/// A conflict that is read again is the same item, so it stays acknowledged until it has been mended once.
fn first_refutation(reader: &Reader, claim: &Claim) -> Result<Seq> {
    let first = "SELECT min(seq) FROM view.claim_states WHERE claim = ?1 AND seq = observation AND seq > (
                     SELECT coalesce(max(seq), 0) FROM view.claim_states WHERE claim = ?1 AND state != 'stale' AND seq < ?2)";
    Ok(reader.value(first, (claim.seq, claim.state_seq))?.unwrap_or(claim.state_seq))
}

/// The peer's own claims on a lane that still held when its wake stopped, and what its work tree holds.
pub fn open_work(reader: &Reader, peer: &PeerId) -> Result<Vec<String>> {
    let stopped =
        leases::latest_wake(reader, peer)?.and_then(|wake| wake.ended_at).unwrap_or(reader.now());
    let held = |claim: &&Claim| {
        claim.aspect.is_none()
            && claim.class == ClaimClass::LaneState
            && claim.stale_since.is_none_or(|at| at >= stopped)
    };
    let mut work: Vec<String> = open(reader, Some(peer), usize::MAX)?
        .0
        .iter()
        .filter(held)
        .map(|claim| quote(&claim.text))
        .collect();
    for (aspect, words) in
        [(Aspect::Merge, "unmerged commits"), (Aspect::Uncommitted, "uncommitted files")]
    {
        work.extend(is_open(reader, peer, aspect)?.then(|| words.to_owned()));
    }
    Ok(work)
}

/// Whether the peer has an automatic claim on this aspect that is not closed, however stale.
pub fn is_open(reader: &Reader, peer: &PeerId, aspect: Aspect) -> Result<bool> {
    let open = "SELECT 1 FROM view.claims WHERE peer IN (SELECT value FROM json_each(?1)) AND aspect = ?2 AND made_at <= ?3 AND (closed_at IS NULL OR closed_at > ?3)";
    reader.exists(open, (peers::group(reader, peer)?, aspect, reader.moment))
}

pub fn recall(reader: &Reader, peer: &PeerId) -> Result<Vec<Section>> {
    let (claims, omitted) = most_pressing(reader, peer, RECALLED)?;
    let item = |claim: &Claim| {
        let until = Time::from_millis(claim.expires_at.millis() / 1000 * 1000);
        let standing = match (claim.state, &claim.reading) {
            (_, Some(reading)) if claim.refuted => {
                format!("Not so, as its source said {}", quote(reading))
            }
            (ClaimState::Stale, _) => "Stale, no longer current".to_owned(),
            (ClaimState::Unverified, _) => "Unverified".to_owned(),
            _ if claim.aspect.is_some() => "Fresh, read by Wakeline".to_owned(),
            (_, Some(_)) => format!("Fresh until {until}, by a source read"),
            (_, None) => format!("Fresh until {until}, on its own word"),
        };
        let line = format!("{standing}: {} ({})", quote(&claim.text), claim.id);
        Ok(Item::new(line, claim.seq).naming(overlaps_with(&reader.entry(claim.seq)?)))
    };
    Ok(vec![Section {
        total: claims.len() + omitted,
        ..Section::whole(Topic::Claims, claims.iter().map(item).collect::<Result<_>>()?)
    }])
}
