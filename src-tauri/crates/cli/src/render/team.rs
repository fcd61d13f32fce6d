//! The team: its peers under the addresses that they commit with, and who works with whom.

use std::collections::HashMap;

use wakeline_core::kernel::text::counted;
use wakeline_core::views::team::{Folded, TeamData, Teammate, Tie, TieKind};

use crate::page::{Page, joined, or_dash, row};

/// More would bury the peers. The JSON has them all.
const EDGES_LISTED: usize = 20;

/// `mayor, with Ada Byron`, for a peer whose name another bears too.
pub fn told_apart(name: &str, with: Option<&str>) -> String {
    match with {
        Some(with) => format!("{name}, with {with}"),
        None => name.to_owned(),
    }
}

pub fn team(team: &TeamData, page: &mut Page) {
    if team.total == 0 {
        page.note("No peer was at work. Run `wakeline import git REPO`, or connect an agent.");
        return;
    }
    let mut others: Vec<&Teammate> = team.peers.iter().collect();
    let mut title = "Peers";
    for group in team.groups.iter().filter(|group| group.peers > 1) {
        let members: Vec<&Teammate> =
            others.extract_if(.., |peer| peer.address.as_ref() == Some(&group.address)).collect();
        let owner = group.owner.as_ref().unwrap_or(&group.address);
        page.heading(format!(
            "With {owner}: {} of {}",
            members.len(),
            counted(group.peers, "peer")
        ));
        peers(&members, page);
        title = "Other peers";
    }
    if !others.is_empty() {
        page.heading(title);
        peers(&others, page);
    }
    not_shown(&team.folded, page);
    edges(team, page);
}

fn peers(peers: &[&Teammate], page: &mut Page) {
    let mut rows = Vec::new();
    for peer in peers {
        let count = peer.runs.len() + peer.logged_runs.len();
        let runs = format!("{count}{}", if peer.more_runs { "+" } else { "" });
        rows.push(row![
            &peer.name,
            or_dash(peer.handle.as_ref()),
            peer.deeds,
            peer.active_weeks,
            runs,
            or_dash(peer.engine.as_ref())
        ]);
    }
    page.table(&["name", "handle", "work", "weeks", "runs", "model"], rows, "");
}

fn not_shown(folded: &Folded, page: &mut Page) {
    let mut parts = Vec::new();
    let kinds = [
        (folded.others, "other peer"),
        (folded.one_time, "one-time author"),
        (folded.bots, "service bot"),
    ];
    for (count, noun) in kinds {
        if count > 0 {
            parts.push(counted(count, noun));
        }
    }
    if !parts.is_empty() {
        page.note(format!(
            "Not shown: {}. `wakeline roster --all` lists everyone.",
            parts.join(", ")
        ));
    }
}

fn edges(team: &TeamData, page: &mut Page) {
    let mut names = HashMap::new();
    for peer in &team.peers {
        names.insert(&peer.id, told_apart(&peer.name, peer.with.as_deref()));
    }
    let mut rows = Vec::new();
    for edge in team.edges.iter().take(EDGES_LISTED) {
        rows.push(row![
            &names[&edge.from],
            &names[&edge.to],
            joined(edge.ties.iter().map(tie), ", ")
        ]);
    }
    page.heading("Who works with whom");
    page.table(
        &["peer", "with", "how, and the latest event"],
        rows,
        "No two of these peers have worked together.",
    );
    let unlisted = team.edges.len().saturating_sub(EDGES_LISTED) + team.edges_omitted;
    if unlisted > 0 {
        page.note(format!("And {} that worked together less.", counted(unlisted, "pair")));
    }
}

fn tie(tie: &Tie) -> String {
    let noun = match tie.kind {
        TieKind::Handovers => "handover",
        TieKind::Commitments => "commitment",
        TieKind::Messages => "message",
        TieKind::Names => "proposed name",
        TieKind::Commits => "shared commit",
        TieKind::Files => "shared file",
    };
    format!("{} #{}", counted(tie.count, noun), tie.events[0])
}
