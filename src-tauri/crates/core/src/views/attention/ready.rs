//! Finished work that is ready to merge. It rests only on what Wakeline has read itself.

use crate::contract::{AttentionItem, AttentionKind};
use crate::kernel::prelude::*;
use crate::record::claims::{self, Aspect, Claim, ClaimState};
use crate::record::{activity, intent};
use crate::sources::survey;
use crate::team::{leases, peers};

pub(super) fn item(reader: &Reader, peer: &PeerId) -> Result<Option<AttentionItem>> {
    // Most peers have no branch at all, and this is the cheapest way to tell.
    if !claims::is_open(reader, peer, Aspect::Merge)? {
        return Ok(None);
    }
    let Some(wake) = leases::latest_wake(reader, peer)? else { return Ok(None) };
    let Some(finish) = activity::finish(reader, wake.id)? else { return Ok(None) };
    if claims::is_open(reader, peer, Aspect::Uncommitted)? || intent::was_passed_over(reader, peer)?
    {
        return Ok(None);
    }
    let claims = merges_and_checks(reader, peer)?;
    for claim in &claims {
        if !held_when_last_read(reader, claim)? {
            return Ok(None);
        }
    }
    let about = |aspect| claims.iter().filter(move |claim| claim.aspect == Some(aspect));
    let Some(merge) = about(Aspect::Merge).next() else { return Ok(None) };
    // A check that has yet to finish for the first time has no claim.
    if reader.is_present() && about(Aspect::Check).count() < survey::checks_due(reader, wake.id)? {
        return Ok(None);
    }
    let checks: Vec<&str> = about(Aspect::Check).map(|check| check.text.as_str()).collect();
    let findings = if checks.is_empty() {
        merge.text.clone()
    } else {
        format!("{}, and {}", checks.join(". "), merge.text)
    };
    let stale = claims.iter().filter(|claim| claim.state == ClaimState::Stale);
    let text = match stale.map(|claim| claim.observed_at).min() {
        Some(at) => format!("finished. When last checked, on {}: {findings}", at.date()),
        None if checks.is_empty() => format!("finished, and {findings}"),
        None => format!("finished. {findings}"),
    };
    Ok(Some(AttentionItem {
        kind: AttentionKind::Ready,
        seq: finish.seq,
        at: finish.at,
        peer: peers::who(reader, peer)?,
        text,
        detail: None,
        target: Some(wake.id.to_string()),
    }))
}

/// Newest first.
fn merges_and_checks(reader: &Reader, peer: &PeerId) -> Result<Vec<Claim>> {
    let mut found = Vec::new();
    if reader.is_present() {
        // Unlike a list of claims, these include the ones that have long been stale.
        for member in peers::group(reader, peer)?.iter() {
            for standing in claims::standing(reader, member)? {
                found.push(claims::claim(reader, standing.claim)?);
            }
        }
        found.sort_by_key(|claim| -claim.seq);
    } else {
        (found, _) = claims::open(reader, Some(peer), usize::MAX)?;
    }
    found.retain(|claim| matches!(claim.aspect, Some(Aspect::Merge | Aspect::Check)));
    Ok(found)
}

/// Whether it is fresh, or was so until its TTL ended. Time alone does not make work less ready.
fn held_when_last_read(reader: &Reader, claim: &Claim) -> Result<bool> {
    if claim.stale_since != Some(claim.expires_at) {
        return Ok(claim.state == ClaimState::Fresh);
    }
    let last_moment = Time::from_millis(claim.expires_at.millis() - 1);
    let then = claims::claim(&reader.at(last_moment), ClaimId::of_event(claim.seq))?;
    Ok(then.state == ClaimState::Fresh)
}
