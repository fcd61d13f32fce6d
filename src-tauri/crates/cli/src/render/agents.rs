use wakeline_core::agents::Adoption;
use wakeline_core::connections::{Connected, Diagnosis, Verdict, WorktreeList};
use wakeline_core::kernel::text::counted;
use wakeline_harness::Change;

use super::leases;
use crate::page::{BAD, GOOD, Page, WARNING, or_dash, row, styled};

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
    let (title, trees) =
        (connected.harness.title(), counted(connected.worktrees.len(), "work tree"));
    page.heading(match (connected.changes.is_empty(), connected.dry_run, connected.undo) {
        (true, _, true) => format!("{title} was not connected here."),
        (true, _, false) => format!("{title} is already connected in {trees}."),
        (false, true, _) => "Nothing was written. Run it without --dry-run to do so.".into(),
        (false, false, true) => format!("{title} is disconnected from {trees}."),
        (false, false, false) => format!("{title} is connected in {trees}."),
    });
    connected.next.iter().for_each(|step| page.line(step));
    if let Some(note) = &connected.offered_note {
        page.note(format!("--note adds a few lines on Wakeline's tools to {}.", note.file));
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
        rows.extend(finding.fix.iter().map(|fix| row!["", "", fix]));
    }
    page.table(&["state", "of", "finding"], rows, "");
    if !diagnosis.hooks.is_empty() {
        let clock = page.clock;
        let rows = diagnosis.hooks.iter().map(|hook| {
            row![
                hook.harness.title(),
                hook.event,
                hook.last_arrived_at.map_or("never".into(), |at| clock.tell(at))
            ]
        });
        page.heading("Hooks");
        page.table(&["harness", "hook", "last arrived"], rows, "");
    }
}

pub fn worktrees(list: &WorktreeList, page: &mut Page) {
    let rows = list.worktrees.iter().map(|tree| {
        let connected: Vec<_> = tree.connected.iter().map(|harness| harness.id()).collect();
        row![
            or_dash(tree.peer.as_ref().map(|peer| &peer.name)),
            tree.state.map_or_else(|| or_dash(None::<&str>), leases::state),
            or_dash(tree.branch.as_ref()),
            or_dash(Some(connected.join(", ")).filter(|list| !list.is_empty())),
            tree.path.display(),
        ]
    });
    page.table(
        &["peer", "state", "branch", "connected", "path"],
        rows,
        "This repository has no work tree.",
    );
}

pub fn adopted(adoption: &Adoption, page: &mut Page) {
    page.line(format!(
        "The next run in {} wakes {}.",
        adoption.worktree.display(),
        adoption.peer.name
    ));
}
