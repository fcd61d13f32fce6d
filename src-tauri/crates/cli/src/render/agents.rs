//! Connections to coding agents: what `connect` changed, what `doctor` found, and the work trees.

use wakeline_core::kernel::text::counted;
use wakeline_core::runs::agents::Adoption;
use wakeline_core::runs::connections::{Connected, Diagnosis, Verdict, WorktreeList};
use wakeline_harness::Change;

use super::leases;
use crate::page::{BAD, GOOD, Page, WARNING, dash, or_dash, row, styled};

pub fn connected(connected: &Connected, page: &mut Page) {
    for file in &connected.changes {
        let verb = match file.change {
            Change::Create => "create",
            Change::Update => "update",
            Change::Delete => "delete",
        };
        if connected.dry_run {
            page.heading(format!("Would {verb} {}", file.path.display()));
            page.paragraph(&file.diff);
        } else {
            page.note(format!("{verb}d {}", file.path.display()));
        }
    }
    page.heading(outcome(connected));
    for step in &connected.next {
        page.line(step);
    }
    if let Some(note) = &connected.offered_note {
        page.note(format!("--note adds a few lines on Wakeline's tools to {}.", note.file));
    }
}

fn outcome(connected: &Connected) -> String {
    let title = connected.harness.title();
    let trees = counted(connected.worktrees.len(), "work tree");
    let unchanged = connected.changes.is_empty();
    if unchanged && connected.undo {
        format!("{title} was not connected here.")
    } else if unchanged {
        format!("{title} is already connected in {trees}.")
    } else if connected.dry_run {
        "Nothing was written. Run it without --dry-run to do so.".into()
    } else if connected.undo {
        format!("{title} is disconnected from {trees}.")
    } else {
        format!("{title} is connected in {trees}.")
    }
}

pub fn diagnosis(diagnosis: &Diagnosis, page: &mut Page) {
    let mut rows = Vec::new();
    for finding in &diagnosis.findings {
        let verdict = match finding.verdict {
            Verdict::Ok => styled("ok", GOOD),
            Verdict::Warning => styled("warning", WARNING),
            Verdict::Problem => styled("problem", BAD),
        };
        rows.push(row![verdict, &finding.subject, &finding.text]);
        if let Some(fix) = &finding.fix {
            rows.push(row!["", "", fix]);
        }
    }
    page.table(&["state", "of", "finding"], rows, "");
    if !diagnosis.hooks.is_empty() {
        let mut rows = Vec::new();
        for hook in &diagnosis.hooks {
            let arrived = page.clock.tell_or(hook.last_arrived_at, "never");
            rows.push(row![hook.harness.title(), hook.event, arrived]);
        }
        page.heading("Hooks");
        page.table(&["agent", "hook", "last arrived"], rows, "");
    }
}

pub fn worktrees(list: &WorktreeList, page: &mut Page) {
    let mut rows = Vec::new();
    for tree in &list.worktrees {
        let harnesses: Vec<_> = tree.connected.iter().map(|harness| harness.id()).collect();
        let connected = if harnesses.is_empty() { dash() } else { harnesses.join(", ").into() };
        rows.push(row![
            or_dash(tree.peer.as_ref().map(|peer| &peer.name)),
            tree.state.map_or_else(dash, leases::state),
            or_dash(tree.branch.as_ref()),
            connected,
            tree.path.display(),
        ]);
    }
    page.table(
        &["peer", "state", "branch", "connected", "path"],
        rows,
        "This repository has no work tree.",
    );
}

pub fn adopted(adoption: &Adoption, page: &mut Page) {
    page.line(format!(
        "The next run in {} continues as {}.",
        adoption.worktree.display(),
        adoption.peer.name
    ));
}
