//! A peer's runs: starting one, keeping it alive, and how it ended.

use wakeline_core::record::activity::WaitReason;
use wakeline_core::runs::waking::{Granted, Renewed};
use wakeline_core::team::leases::PeerState;
use wakeline_core::views::wakes::{WakeList, WakeReport, WakeView};

use crate::page::{BAD, Cell, GOOD, Page, QUIET, or_blank, or_dash, row, styled};

pub fn state(state: PeerState) -> Cell {
    match state {
        PeerState::Awake => styled("running", GOOD),
        PeerState::Dormant => styled("not running", QUIET),
        PeerState::Lapsed => styled("crashed", BAD),
    }
}

/// A run ends, where a peer only pauses.
fn state_of_run(run: PeerState) -> Cell {
    if run == PeerState::Dormant { styled("ended", QUIET) } else { state(run) }
}

pub fn granted(granted: &Granted, page: &mut Page) {
    let Granted { peer, token, expires_at, .. } = granted;
    let ends = page.clock.tell(*expires_at);
    page.line(format!("{} is running. The run ends {ends} unless it is renewed.", peer.name));
    page.note("To act as this peer:");
    page.line(format!("export WAKELINE_TOKEN={token}"));
}

pub fn renewed(renewed: &Renewed, page: &mut Page) {
    page.line(format!("The run now ends {}.", page.clock.tell(renewed.expires_at)));
}

pub fn ended(report: &WakeReport, page: &mut Page) {
    page.line(format!("Run {} of {} has ended.", report.view.wake.id, report.who.name));
    super::packs::result(&report.view.pack, report.result.as_ref(), page);
}

pub fn report(report: &WakeReport, page: &mut Page) {
    let wake = &report.view.wake;
    let mut fields =
        vec![("state", state_of_run(wake.state)), ("reason", or_blank(wake.reason.as_ref()))];
    if let Some(wait) = &report.unanswered {
        let what = if wait.reason == WaitReason::Error { "an error" } else { "a question" };
        let words = match &wait.detail {
            Some(detail) => format!("{what}: {detail}"),
            None => what.to_owned(),
        };
        fields.push(("stopped on", words.into()));
    }
    if let Some(left) = &report.left {
        fields.push(("left", left.summary.as_deref().unwrap_or("nothing open").into()));
        fields.push(("unsaved", left.files.join(", ").into()));
    }
    fields.push(("asked", or_blank(report.task.as_ref())));
    fields.push(("last said", or_blank(report.last_said.as_ref())));
    fields.push(("branch", or_blank(wake.place.branch.as_ref())));
    fields.push(("began", page.clock.tell(wake.began_at).into()));
    fields.push(("ended", page.clock.tell_or(wake.ended_at, "").into()));
    page.heading(format!("Run {} of {}", wake.id, report.who.name));
    page.fields(fields);
    page.heading("Advice about its work");
    super::packs::result(&report.view.pack, report.result.as_ref(), page);
}

pub fn list(list: &WakeList, page: &mut Page) {
    let mut rows = Vec::new();
    for WakeView { wake, .. } in &list.wakes {
        let began = page.clock.tell(wake.began_at);
        let ended = or_dash(wake.ended_at.map(|at| page.clock.tell(at)));
        let reason = or_dash(wake.reason.as_ref());
        rows.push(row![wake.id, state_of_run(wake.state), began, ended, reason]);
    }
    let headers = ["run", "state", "began", "ended", "reason"];
    page.table(&headers, rows, "It has not run under Wakeline.");
    page.more(list.more);
}
