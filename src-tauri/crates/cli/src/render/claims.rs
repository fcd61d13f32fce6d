//! Claims, each with its state, its source and its age.

use wakeline_core::kernel::Tier;
use wakeline_core::record::claims::{Aspect, Claim, ClaimList, ClaimState};

use crate::page::{BAD, Cell, GOOD, Page, QUIET, WARNING, or_blank, styled};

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
    let ran_out = !claim.refuted && claim.stale_since == Some(claim.expires_at);
    match &claim.reason {
        Some(_) if ran_out => styled(format!("{state}: it was not checked again in time"), style),
        Some(reason) => styled(format!("{state}: {reason}"), style),
        None => styled(state, style),
    }
}

/// What Wakeline found to be in order calls for none.
fn advice(claim: &Claim) -> Option<&str> {
    let is_in_order = claim.state == ClaimState::Fresh
        && matches!(claim.aspect, Some(Aspect::Check | Aspect::Merge | Aspect::Branch));
    if is_in_order || claim.state == ClaimState::Closed {
        return None;
    }
    Some(&claim.owner_or_next_action)
}

pub fn one(claim: &Claim, page: &mut Page) {
    let source = match &claim.reading {
        // The state says it already.
        Some(_) if claim.reading == claim.reason => claim.source_authority.clone(),
        Some(reading) => format!("{} ({reading})", claim.source_authority),
        None => "only the peer's word".into(),
    };
    let observed = page.clock.tell(claim.observed_at);
    let how = if claim.reading.is_some() { "checked" } else { "said" };
    page.heading(format!("{}  {}: {}", claim.id, claim.peer.name, claim.text));
    page.fields([
        ("state", state(claim)),
        ("source", source.into()),
        (how, format!("{observed}, and good for {}", claim.freshness_ttl).into()),
        ("next", or_blank(advice(claim))),
        ("seen by", if claim.privacy_tier == Tier::Shared { "" } else { "its peer only" }.into()),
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
