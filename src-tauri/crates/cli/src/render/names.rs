use wakeline_core::names::{NameAct, NameEntry, NameHistoryData, Round, RoundList};

use crate::page::{BAD, Cell, GOOD, Page, WARNING, or_dash, row, styled};

fn act(act: NameAct) -> Cell {
    match act {
        NameAct::Assented => styled(act, GOOD),
        NameAct::Vetoed => styled(act, BAD),
        _ => act.into(),
    }
}

pub fn history(history: &NameHistoryData, page: &mut Page) {
    let line = |entry: &NameEntry| {
        let unexplained = if entry.act == NameAct::Observed { "no recorded assent" } else { "" };
        let (peer, by) = (or_dash(entry.peer.handle.as_ref()), or_dash(entry.by.as_ref()));
        let reason = entry.reason.as_deref().unwrap_or(unexplained);
        row![
            entry.seq,
            entry.at.date(),
            peer,
            or_dash(entry.round),
            act(entry.act),
            &entry.name,
            by,
            reason
        ]
    };
    let headers = ["seq", "when", "peer", "round", "act", "name", "by", "reason"];
    page.table(&headers, history.entries.iter().map(line), "No name has been sketched or changed.");
    page.more(history.total > history.entries.len() as i64);
}

pub fn round(round: &Round, page: &mut Page) {
    let Round { round: number, state, name, peer, .. } = round;
    page.line(match state {
        NameAct::Sketched => format!(
            "Round {number} is open: {} may assent to the name {name}, or decline it.",
            peer.name
        ),
        _ => {
            format!("Round {number}: the name {name} is {state}. The peer is called {}.", peer.name)
        }
    });
    if matches!(state, NameAct::Sketched | NameAct::Assented) {
        round
            .warnings
            .iter()
            .for_each(|warning| page.line(styled(format!("Warning: {warning}"), WARNING)));
    }
}

pub fn rounds(list: &RoundList, page: &mut Page) {
    let clock = page.clock;
    let line = |round: &Round| {
        row![
            round.round,
            clock.tell(round.at),
            &round.peer.name,
            &round.name,
            &round.by,
            or_dash(round.reason.as_ref())
        ]
    };
    page.table(
        &["round", "when", "peer", "name", "by", "reason"],
        list.rounds.iter().map(line),
        "No round is open.",
    );
    page.more(list.total > list.rounds.len());
}
