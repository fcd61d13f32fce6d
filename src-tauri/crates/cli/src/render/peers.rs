//! The roster, and one peer's card.

use wakeline_core::kernel::text::counted;
use wakeline_core::record::activity::{Activity, WaitReason};
use wakeline_core::record::claims::ClaimState;
use wakeline_core::views::roster::{Card, RosterData};

use super::{claims, leases, packs};
use crate::page::{BAD, Cell, GOOD, Page, QUIET, WARNING, dash, or_blank, or_dash, row, styled};

pub const NO_PEERS: &str =
    "No peers to show. Run `wakeline import git REPO` or `wakeline peer add HANDLE`.";

pub fn state(card: &Card) -> Cell {
    let Some(presence) = &card.presence else { return leases::state(card.state) };
    let (state, style) = match card.waiting.as_ref().map(|waiting| waiting.reason) {
        Some(WaitReason::Permission) => ("needs permission", WARNING),
        Some(WaitReason::Question) => ("asked a question", WARNING),
        Some(WaitReason::Error) => ("hit an error", BAD),
        Some(WaitReason::Finished) => ("finished", GOOD),
        Some(WaitReason::Interrupted) => ("interrupted", QUIET),
        Some(WaitReason::New) => ("has no task yet", QUIET),
        None => match presence.activity {
            Activity::Working => ("working", GOOD),
            Activity::Waiting => ("waiting", WARNING),
            Activity::Unknown if presence.activity_claim.is_some() => ("silent", WARNING),
            Activity::Unknown => ("running", GOOD),
        },
    };
    match presence.read_only_runs {
        0 => styled(state, style),
        runs => styled(format!("{state}, +{runs} read-only"), WARNING),
    }
}

pub fn claim_counts(card: &Card) -> Cell {
    let all = card.claims.len() + card.claims_omitted;
    let stale = card.claims.iter().filter(|claim| claim.state == ClaimState::Stale).count();
    let failing = card.claims.iter().filter(|claim| claim.refuted).count();
    if failing > 0 {
        styled(format!("{all}, {failing} failing"), BAD)
    } else if stale > 0 {
        styled(format!("{all}, {stale} stale"), WARNING)
    } else if all > 0 {
        all.into()
    } else {
        dash()
    }
}

pub fn roster(roster: &RosterData, page: &mut Page) {
    let mut rows = Vec::new();
    for card in &roster.peers {
        rows.push(row![
            super::team::told_apart(&card.name, card.with.as_deref()),
            or_dash(card.handles.first()),
            state(card),
            or_dash(card.engine.as_ref()),
            card.deeds,
            or_dash(card.last_active_at.map(|at| page.clock.tell(at))),
            claim_counts(card),
        ]);
    }
    page.table(&["name", "handle", "state", "model", "work", "active", "claims"], rows, NO_PEERS);
    if roster.total > roster.peers.len() {
        page.note(format!(
            "{} of {}. --all lists everyone.",
            roster.peers.len(),
            counted(roster.total, "peer")
        ));
    }
}

pub fn card(card: &Card, page: &mut Page) {
    let mut signatures = Vec::new();
    for signature in &card.signatures {
        signatures.push(format!("{} <{}>", signature.name, signature.email));
    }
    let mut linked = Vec::new();
    for peer in &card.linked {
        linked.push(format!("{} ({})", peer.name, peer.id));
    }
    let presence = card.presence.as_ref();
    let worktree = presence.and_then(|presence| presence.worktree.as_ref());
    let branch = presence.and_then(|presence| presence.branch.as_ref());
    let pack = match &card.wake {
        Some(wake) => packs::name(&wake.pack),
        None => "".into(),
    };
    page.heading(super::team::told_apart(&card.name, card.with.as_deref()));
    page.fields([
        ("id", (&card.id).into()),
        ("handles", card.handles.join(", ").into()),
        ("signs as", signatures.join(", ").into()),
        ("linked with", linked.join(", ").into()),
        ("state", state(card)),
        ("work tree", or_blank(worktree.map(|path| path.display()))),
        (
            "runs at",
            or_blank(card.wake.as_ref().and_then(|view| view.wake.place.folder_elsewhere.as_ref())),
        ),
        ("branch", or_blank(branch)),
        ("model", or_blank(card.engine.as_ref())),
        ("pack", pack),
        ("work", card.deeds.into()),
        ("last active", or_dash(card.last_active_at.map(|at| page.clock.tell(at)))),
    ]);
    super::deeds::promises(&card.commitments, card.commitments_omitted, page);
    for claim in &card.claims {
        claims::one(claim, page);
    }
    if card.claims_omitted > 0 {
        page.note(format!("And {} more. See `wakeline claim list`.", card.claims_omitted));
    }
}
