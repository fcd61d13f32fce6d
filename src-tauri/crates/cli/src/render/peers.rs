use wakeline_core::claims::ClaimState;
use wakeline_core::kernel::text::counted;
use wakeline_core::peers::{Card, RosterData};

use super::{claims, leases, packs};
use crate::page::{Cell, GOOD, Page, WARNING, or_dash, row, styled};

fn state(card: &Card) -> Cell {
    match &card.presence {
        Some(presence) => styled(
            format!("{}, {}", card.state, presence.activity).trim_end_matches(", unknown"),
            GOOD,
        ),
        None => leases::state(card.state),
    }
}

fn claim_counts(card: &Card) -> Cell {
    let all = card.claims.len() + card.claims_omitted;
    match card.claims.iter().filter(|claim| claim.state == ClaimState::Stale).count() {
        0 => or_dash((all > 0).then_some(all)),
        stale => styled(format!("{all}, {stale} stale"), WARNING),
    }
}

pub fn roster(roster: &RosterData, page: &mut Page) {
    let clock = page.clock;
    let line = |card: &Card| {
        row![
            &card.name,
            or_dash(card.handles.first()),
            state(card),
            or_dash(card.engine.as_ref()),
            card.deeds,
            or_dash(card.last_active_at.map(|at| clock.tell(at))),
            claim_counts(card),
        ]
    };
    page.table(
        &["name", "handle", "state", "engine", "deeds", "active", "claims"],
        roster.peers.iter().map(line),
        "No peers to show. Run `wakeline import git REPO` or `wakeline peer add HANDLE`.",
    );
    if roster.total > roster.peers.len() {
        page.note(format!(
            "{} of {}. --all lists everyone.",
            roster.peers.len(),
            counted(roster.total, "peer")
        ));
    }
}

pub fn card(card: &Card, page: &mut Page) {
    let signatures: Vec<_> = card
        .signatures
        .iter()
        .map(|signed| format!("{} <{}>", signed.name, signed.email))
        .collect();
    let linked: Vec<_> =
        card.linked.iter().map(|who| format!("{} ({})", who.name, who.id)).collect();
    let place = card
        .presence
        .as_ref()
        .map(|presence| (presence.worktree.as_ref(), presence.branch.as_deref()));
    let (worktree, branch) = place.unwrap_or_default();
    page.heading(&card.name);
    page.fields([
        ("id", (&card.id).into()),
        ("handles", card.handles.join(", ").into()),
        ("signs as", signatures.join(", ").into()),
        ("linked with", linked.join(", ").into()),
        ("state", state(card)),
        ("work tree", worktree.map(|path| path.display().to_string()).unwrap_or_default().into()),
        ("branch", branch.unwrap_or_default().into()),
        ("engine", card.engine.as_deref().unwrap_or_default().into()),
        ("pack", card.wake.as_ref().map_or("".into(), |wake| packs::name(&wake.pack))),
        ("deeds", card.deeds.into()),
        ("last active", or_dash(card.last_active_at.map(|at| page.clock.tell(at)))),
    ]);
    card.claims.iter().for_each(|claim| claims::one(claim, page));
    if card.claims_omitted > 0 {
        page.note(format!("And {} more. See `wakeline claim list`.", card.claims_omitted));
    }
}
