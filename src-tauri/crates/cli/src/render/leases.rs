//! A peer's wakes: taking its lease, renewing it and giving it up.

use wakeline_core::runs::waking::{Granted, Renewed};
use wakeline_core::team::leases::PeerState;
use wakeline_core::views::wakes::{WakeList, WakeReport, WakeView};

use crate::page::{BAD, Cell, GOOD, Page, QUIET, or_dash, row, styled};

pub fn state(state: PeerState) -> Cell {
    let style = match state {
        PeerState::Awake => GOOD,
        PeerState::Dormant => QUIET,
        PeerState::Lapsed => BAD,
    };
    styled(state, style)
}

pub fn granted(granted: &Granted, page: &mut Page) {
    let Granted { peer, fence, token, expires_at, .. } = granted;
    let ends = page.clock.tell(*expires_at);
    page.line(format!(
        "{} is awake under fence {fence}. The lease ends {ends} unless it is renewed.",
        peer.name
    ));
    page.note("To act as this peer:");
    page.line(format!("export WAKELINE_TOKEN={token}"));
}

pub fn renewed(renewed: &Renewed, page: &mut Page) {
    page.line(format!("The lease now ends {}.", page.clock.tell(renewed.expires_at)));
}

pub fn ended(report: &WakeReport, page: &mut Page) {
    page.line(format!(
        "The wake with fence {} has ended, and the lease is free.",
        report.view.wake.fence
    ));
    super::packs::result(&report.view.pack, report.result.as_ref(), page);
}

pub fn list(list: &WakeList, page: &mut Page) {
    let mut rows = Vec::new();
    for WakeView { wake, .. } in &list.wakes {
        let began = page.clock.tell(wake.began_at);
        let ended = or_dash(wake.ended_at.map(|at| page.clock.tell(at)));
        let reason = or_dash(wake.reason.as_ref());
        rows.push(row![wake.id, wake.fence, state(wake.state), began, ended, reason]);
    }
    let headers = ["seq", "fence", "state", "began", "ended", "reason"];
    page.table(&headers, rows, "It has never woken.");
    page.more(list.more);
}
