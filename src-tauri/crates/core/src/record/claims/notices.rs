//! What claims add to the list of what needs the operator, to a stall, and to a self-view.

use super::claim::overlaps_with;
use super::troubles::{clash_began, is_stale_failure};
use super::{Aspect, Claim, ClaimClass, ClaimMade, ClaimState, most_pressing, open};
use crate::contract::{AttentionItem, AttentionKind, Item, Section, Topic, quote, quote_long};
use crate::kernel::prelude::*;
use crate::team::{leases, peers};

/// The most claims that a self-view offers.
const OFFERED: usize = 40;
/// How many of a failing check's last lines it shows, where there is room.
const OUTPUT_LINES: usize = 6;

pub fn attention(reader: &Reader) -> Result<Vec<AttentionItem>> {
    let (claims, _) = open(reader, None, usize::MAX)?;
    let mut items = Vec::new();
    for claim in claims {
        let Some(Notice { kind, seq, text }) = notice(reader, &claim)? else { continue };
        let at = if seq == claim.state_seq {
            claim.stale_since.unwrap_or(claim.observed_at)
        } else {
            reader.event(seq)?.at
        };
        items.push(AttentionItem {
            kind,
            seq,
            at,
            peer: claim.peer,
            text,
            detail: None,
            target: Some(claim.id),
        });
    }
    Ok(items)
}

/// Why a claim needs the operator.
struct Notice {
    kind: AttentionKind,
    seq: Seq,
    text: String,
}

fn notice(reader: &Reader, claim: &Claim) -> Result<Option<Notice>> {
    if claim.aspect == Some(Aspect::Overlap) && speaks_for_both(reader, claim)? {
        let text = claim.text.replacen("Overlaps", "overlaps", 1);
        // A conflict is an item of its own, which a dismissal of the mere overlap does not hide.
        let clash = clash_began(reader, ClaimId::of_event(claim.seq), claim.state_seq)?;
        let seq = clash.unwrap_or(claim.seq);
        return Ok(Some(Notice { kind: AttentionKind::Overlap, seq, text }));
    }
    if is_stale_failure(reader, claim)? {
        let saw = claim.reading.as_deref().unwrap_or_default();
        let text = format!("had a check fail when it last ran, which may no longer hold: {saw}");
        let seq = first_refutation(reader, claim)?;
        return Ok(Some(Notice { kind: AttentionKind::Stale, seq, text }));
    }
    let reason = claim.reason.as_deref().unwrap_or_default();
    if claim.aspect.is_some() {
        // An automatic claim that merely went stale needs no look: the next turn reads it again.
        if !claim.refuted {
            return Ok(None);
        }
        let seq = first_refutation(reader, claim)?;
        let text = if claim.aspect == Some(Aspect::Check) {
            format!("has a failing check: {reason}")
        } else if let Some(Conflict { base, paths }) = Conflict::in_reading(reason) {
            format!("conflicts with {base} in {paths}")
        } else {
            format!("has a conflict: {reason}")
        };
        return Ok(Some(Notice { kind: AttentionKind::Refuted, seq, text }));
    }
    let Some(stale_since) = claim.stale_since else { return Ok(None) };
    if leases::woke_since(reader, &claim.peer.id, stale_since)? {
        return Ok(None);
    }
    let kind = if claim.refuted { AttentionKind::Refuted } else { AttentionKind::Stale };
    let verb = if claim.refuted { "does not hold" } else { "went stale" };
    let text = format!("claimed {}, which {verb}: {reason}", quote(&claim.text));
    Ok(Some(Notice { kind, seq: claim.state_seq, text }))
}

/// What a trial merge found.
pub(super) struct Conflict<'r> {
    base: &'r str,
    pub paths: &'r str,
}

impl Conflict<'_> {
    /// It reads "BRANCH at ID conflicts with BASE at ID in PATHS", and no branch's name has a space.
    pub fn in_reading(reading: &str) -> Option<Conflict<'_>> {
        let (_, against) = reading.split_once(" conflicts with ")?;
        let (base, rest) = against.split_once(" at ")?;
        let (_, paths) = rest.split_once(" in ")?;
        Some(Conflict { base, paths })
    }
}

/// Both peers have a claim of an overlap, and the list needs only the older peer's.
fn speaks_for_both(reader: &Reader, claim: &Claim) -> Result<bool> {
    let made = reader.entry::<ClaimMade>(claim.seq)?;
    let Some(other) = overlaps_with(&made) else { return Ok(false) };
    let own_birth = peers::member(reader, &made.subject)?.map(|member| member.born_seq);
    let other_birth = peers::member(reader, other)?.map(|member| member.born_seq);
    Ok(own_birth < other_birth)
}

/// A conflict that is read again is the same item, so it stays acknowledged until it has been mended once.
fn first_refutation(reader: &Reader, claim: &Claim) -> Result<Seq> {
    let first = "
        SELECT min(seq) FROM view.claim_states WHERE claim = ?1 AND seq = observation AND seq > (
            SELECT coalesce(max(seq), 0) FROM view.claim_states WHERE claim = ?1 AND state != 'stale' AND seq < ?2)";
    Ok(reader.value(first, (claim.seq, claim.state_seq))?.unwrap_or(claim.state_seq))
}

/// The peer's own claims about its work that still held when its wake stopped.
pub fn open_work(reader: &Reader, peer: &PeerId) -> Result<Vec<String>> {
    let ended_at = leases::latest_wake(reader, peer)?.and_then(|wake| wake.ended_at);
    let stopped_at = ended_at.unwrap_or(reader.now());
    let (claims, _) = open(reader, Some(peer), usize::MAX)?;
    let mut work = Vec::new();
    for claim in claims {
        let still_held = claim.stale_since.is_none_or(|at| at >= stopped_at);
        if claim.aspect.is_none() && claim.class == ClaimClass::LaneState && still_held {
            work.push(format!("{} unfinished", quote(&claim.text)));
        }
    }
    Ok(work)
}

/// Whether the peer has an automatic claim on this aspect that is not closed, however stale.
pub fn is_open(reader: &Reader, peer: &PeerId, aspect: Aspect) -> Result<bool> {
    if reader.is_present() {
        // These conditions choose the index of open claims, which does not grow with the trail.
        let open = "SELECT 1 FROM view.claims WHERE peer IN (SELECT value FROM json_each(?1))
                    AND aspect NOT NULL AND closed_at IS NULL AND aspect = ?2";
        return reader.exists(open, (peers::group(reader, peer)?, aspect));
    }
    let open =
        "SELECT 1 FROM view.claims WHERE peer IN (SELECT value FROM json_each(?1)) AND aspect = ?2
                AND made_at <= ?3 AND (closed_at IS NULL OR closed_at > ?3)";
    reader.exists(open, (peers::group(reader, peer)?, aspect, reader.moment))
}

pub fn sections(reader: &Reader, peer: &PeerId) -> Result<Vec<Section>> {
    let (claims, omitted) = most_pressing(reader, peer, OFFERED)?;
    let mut failing = Vec::new();
    let mut items = Vec::new();
    for claim in &claims {
        // Until it runs again, a check that failed is the best that is known.
        let has_failed =
            (claim.aspect.is_some() && claim.refuted) || is_stale_failure(reader, claim)?;
        let state = if has_failed && !claim.refuted {
            "When it last ran, which may no longer hold".to_owned()
        } else {
            state_in_words(claim)
        };
        let line = format!("{state}: {} ({})", quote(&claim.text), claim.id);
        let made = reader.entry::<ClaimMade>(claim.seq)?;
        let item = Item::new(line, claim.seq).naming(overlaps_with(&made).cloned());
        if has_failed {
            failing.push(with_output(item, claim));
        } else {
            items.push(item);
        }
    }
    Ok(vec![
        Section::whole(Topic::Failing, failing),
        Section { total: items.len() + omitted, ..Section::whole(Topic::Claims, items) },
    ])
}

fn with_output(item: Item, claim: &Claim) -> Item {
    let Some(output) = &claim.output else { return item };
    let lines: Vec<&str> = output.lines().filter(|line| !line.trim().is_empty()).collect();
    let last = lines[lines.len().saturating_sub(OUTPUT_LINES)..].join(" | ");
    let longer = format!("{}. Its output ended: {}", item.text, quote_long(&last));
    item.or_longer(longer)
}

fn state_in_words(claim: &Claim) -> String {
    if claim.refuted
        && let Some(reading) = &claim.reading
    {
        // An automatic claim says the result itself, where a peer's own says what was hoped.
        let verdict =
            if claim.aspect.is_some() { "Wakeline saw" } else { "Not so, as its source said" };
        return format!("{verdict} {}", quote(reading));
    }
    // In whole seconds.
    let until = Time::from_millis(claim.expires_at.millis() / 1000 * 1000);
    match claim.state {
        ClaimState::Stale => "Stale, no longer current".to_owned(),
        ClaimState::Unverified => "Unverified".to_owned(),
        _ if claim.aspect.is_some() => "Fresh, read by Wakeline".to_owned(),
        _ if claim.reading.is_some() => format!("Fresh until {until}, by a source read"),
        _ => format!("Fresh until {until}, on its own word"),
    }
}
