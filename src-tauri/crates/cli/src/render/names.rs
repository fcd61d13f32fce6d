//! How peers came by their names, and the proposals that wait for an answer.

use wakeline_core::record::names::{NameAct, NameEntry, NameHistoryData, Round, RoundList};

use crate::page::{BAD, Cell, GOOD, Page, WARNING, or_dash, row, styled};

fn in_words(act: NameAct) -> &'static str {
    match act {
        NameAct::Sketched => "proposed",
        NameAct::Assented => "accepted",
        NameAct::Declined => "declined",
        NameAct::Vetoed => "vetoed",
        NameAct::Withdrawn => "withdrawn",
        NameAct::Observed => "seen in Git",
        NameAct::Recorded => "entered",
        NameAct::Handle => "new handle",
    }
}

fn act(act: NameAct) -> Cell {
    match act {
        NameAct::Assented => styled(in_words(act), GOOD),
        NameAct::Vetoed => styled(in_words(act), BAD),
        _ => in_words(act).into(),
    }
}

/// The reason that was given, and what the entry lacks.
fn remarks(entry: &NameEntry) -> String {
    let mut remarks: Vec<String> = entry.reason.iter().cloned().collect();
    if let Some(at) = entry.entered_at {
        remarks.push(format!("entered later, on {}, with no recorded acceptance", at.date()));
    } else if entry.act == NameAct::Observed {
        remarks.push("no recorded acceptance".into());
    }
    remarks.join("; ")
}

pub fn history(history: &NameHistoryData, page: &mut Page) {
    let mut rows = Vec::new();
    for entry in &history.entries {
        rows.push(row![
            entry.seq,
            entry.at.date(),
            or_dash(entry.peer.handle.as_ref()),
            or_dash(entry.round),
            act(entry.act),
            &entry.name,
            or_dash(entry.by.as_ref()),
            remarks(entry)
        ]);
    }
    let headers = ["seq", "when", "peer", "round", "act", "name", "by", "reason"];
    page.table(&headers, rows, "No name has been proposed or changed.");
    page.more(history.total > history.entries.len() as i64);
}

pub fn round(round: &Round, page: &mut Page) {
    let Round { round: number, state, name, peer, .. } = round;
    page.line(match state {
        NameAct::Sketched => format!(
            "Round {number} is open: {} may accept the name {name}, or decline it.",
            peer.name
        ),
        _ => format!(
            "Round {number}: the name {name} is {}. The peer is called {}.",
            in_words(*state),
            peer.name
        ),
    });
    if matches!(state, NameAct::Sketched | NameAct::Assented) {
        for warning in &round.warnings {
            page.line(styled(format!("Warning: {warning}"), WARNING));
        }
    }
}

pub fn rounds(list: &RoundList, page: &mut Page) {
    let mut rows = Vec::new();
    for round in &list.rounds {
        let when = page.clock.tell(round.at);
        let reason = or_dash(round.reason.as_ref());
        rows.push(row![round.round, when, &round.peer.name, &round.name, &round.by, reason]);
    }
    page.table(&["round", "when", "peer", "name", "by", "reason"], rows, "No round is open.");
    page.more(list.total > list.rounds.len());
}
