//! Claims, each with its state, its source and its age.

use wakeline_core::record::claims::{Aspect, Claim, ClaimList, ClaimState};

use crate::page::{BAD, Cell, GOOD, Page, QUIET, WARNING, styled};

/// The state of a claim whose source spoke against it.
fn failure(claim: &Claim) -> &'static str {
    if claim.aspect == Some(Aspect::Merge) {
        "conflict"
    } else if claim.source_authority.starts_with("check:") {
        "failing"
    } else {
        "not true"
    }
}

fn state(claim: &Claim) -> Cell {
    let style = match claim.state {
        _ if claim.refuted => BAD,
        ClaimState::Fresh => GOOD,
        ClaimState::Stale | ClaimState::Unverified => WARNING,
        ClaimState::Closed => QUIET,
    };
    let state = if claim.refuted { failure(claim).into() } else { claim.state.to_string() };
    match &claim.reason {
        Some(reason) => styled(format!("{state}: {reason}"), style),
        None => styled(state, style),
    }
}

pub fn one(claim: &Claim, page: &mut Page) {
    let source = match &claim.reading {
        // The state says it already.
        Some(_) if claim.reading == claim.reason => claim.source_authority.clone(),
        Some(reading) => format!("{} ({reading})", claim.source_authority),
        None => "only the peer's word".into(),
    };
    let observed = page.clock.tell(claim.observed_at);
    page.heading(format!("{}  {}: {}", claim.id, claim.peer.name, claim.text));
    page.fields([
        ("state", state(claim)),
        ("source", source.into()),
        ("observed", format!("{observed}, with a TTL of {}", claim.freshness_ttl).into()),
        ("next", (&claim.owner_or_next_action).into()),
        ("class", format!("{}, {}", claim.class, claim.privacy_tier).into()),
    ]);
    if let Some(output) = &claim.output {
        page.note("The last lines of its output:");
        for line in output.lines() {
            page.line(format!("  | {line}"));
        }
    }
}

pub fn list(list: &ClaimList, page: &mut Page) {
    if list.claims.is_empty() {
        page.note("No open claims.");
    }
    for claim in &list.claims {
        one(claim, page);
    }
    page.more(list.omitted > 0);
}
