//! Finished work that is ready to merge. It rests only on what Wakeline has read itself.

use crate::contract::{AttentionItem, AttentionKind};
use crate::kernel::prelude::*;
use crate::record::activity;
use crate::record::claims::{self, Aspect, Claim, ClaimState};
use crate::sources::survey;
use crate::team::{leases, peers};

pub(super) fn item(reader: &Reader, peer: &PeerId) -> Result<Option<AttentionItem>> {
    // Most peers have no branch at all, and this is the cheapest way to tell.
    if !claims::is_open(reader, peer, Aspect::Merge)? {
        return Ok(None);
    }
    let Some(wake) = leases::latest_wake(reader, peer)? else { return Ok(None) };
    let Some(finish) = activity::finish(reader, wake.id)? else { return Ok(None) };
    let (claims, _) = claims::open(reader, Some(peer), usize::MAX)?;
    if claims.iter().any(stands_in_the_way) {
        return Ok(None);
    }
    let about = |aspect| claims.iter().filter(move |claim| claim.aspect == Some(aspect));
    let Some(merge) = about(Aspect::Merge).next() else { return Ok(None) };
    // A check that has yet to finish for the first time has no claim.
    if reader.is_present() && about(Aspect::Check).count() < survey::checks_due(reader, wake.id)? {
        return Ok(None);
    }
    let checks: Vec<&str> = about(Aspect::Check).map(|check| check.text.as_str()).collect();
    let text = if checks.is_empty() {
        format!("finished, and {}", merge.text)
    } else {
        format!("finished. {}, and {}", checks.join(". "), merge.text)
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

fn stands_in_the_way(claim: &Claim) -> bool {
    match claim.aspect {
        Some(Aspect::Uncommitted) => true,
        Some(Aspect::Merge | Aspect::Check) => claim.state != ClaimState::Fresh,
        _ => false,
    }
}
