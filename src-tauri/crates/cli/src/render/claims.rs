use wakeline_core::claims::{Claim, ClaimList, ClaimState};

use crate::page::{Cell, GOOD, Page, QUIET, WARNING, styled};

fn state(claim: &Claim) -> Cell {
    let style = match claim.state {
        ClaimState::Fresh => GOOD,
        ClaimState::Stale | ClaimState::Unverified => WARNING,
        ClaimState::Closed => QUIET,
    };
    styled(
        format!(
            "{}{}",
            if claim.refuted { "refuted".into() } else { claim.state.to_string() },
            claim.reason.as_ref().map(|why| format!(": {why}")).unwrap_or_default()
        ),
        style,
    )
}

pub fn one(claim: &Claim, page: &mut Page) {
    let source = match &claim.reading {
        // The state says it already.
        Some(_) if claim.reading == claim.reason => claim.source_authority.clone(),
        Some(reading) => format!("{} ({reading})", claim.source_authority),
        None => "only the peer's word".into(),
    };
    page.heading(format!("{}  {}: {}", claim.id, claim.peer.name, claim.text));
    page.fields([
        ("state", state(claim)),
        ("source", source.into()),
        (
            "observed",
            format!(
                "{}, with a TTL of {}",
                page.clock.tell(claim.observed_at),
                claim.freshness_ttl
            )
            .into(),
        ),
        ("next", (&claim.owner_or_next_action).into()),
        ("class", format!("{}, {}", claim.class, claim.privacy_tier).into()),
    ]);
}

pub fn list(list: &ClaimList, page: &mut Page) {
    if list.claims.is_empty() {
        page.note("No open claims.");
    }
    list.claims.iter().for_each(|claim| one(claim, page));
    page.more(list.omitted > 0);
}
