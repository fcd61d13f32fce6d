//! A branch or a commit as a diff.

use wakeline_core::kernel::text::counted;
use wakeline_core::views::changes::{ChangeSet, ChangedBranch, FileChange};

use crate::page::{BAD, GOOD, Page, WARNING, styled};

pub fn changes(changes: &ChangeSet, page: &mut Page) {
    if let Some(branch) = &changes.branch {
        introduce(branch, page);
    }
    if let Some(commit) = &changes.commit {
        let when = page.clock.tell(commit.at);
        page.heading(format!("Commit {:.7} by {}, {when}", commit.id, changes.peer.name));
        for line in commit.message.lines() {
            page.line(format!("    {line}").trim_end());
        }
        if let Some(why) = &commit.unreadable {
            page.heading(format!("There is no diff: {why}. It changed:"));
            for file in &changes.files {
                page.line(&file.path);
            }
        }
    }
    if changes.commit.as_ref().is_none_or(|commit| commit.unreadable.is_none()) {
        for change in &changes.files {
            file(change, changes.files.len() == 1, page);
        }
    }
    if changes.files_omitted > 0 {
        page.note(format!("And {}.", counted(changes.files_omitted, "more file")));
    }
}

fn introduce(branch: &ChangedBranch, page: &mut Page) {
    let ChangedBranch { name, base, ahead, unsaved, unsaved_omitted } = branch;
    if *ahead == 0 {
        page.heading(format!("{name} has no unmerged commits"));
    } else {
        page.heading(format!("{name} is {} ahead of {base}", counted(*ahead, "commit")));
    }
    if !unsaved.is_empty() {
        let more = if *unsaved_omitted > 0 {
            format!(" and {unsaved_omitted} more")
        } else {
            String::new()
        };
        page.line(styled(
            format!("Not committed, so not shown: {}{more}", unsaved.join(", ")),
            WARNING,
        ));
    }
}

fn file(file: &FileChange, is_alone: bool, page: &mut Page) {
    let name = match &file.renamed_from {
        Some(from) => format!("{from} -> {}", file.path),
        None => file.path.clone(),
    };
    match (file.added, file.removed) {
        (Some(added), Some(removed)) => page.heading(format!("{name}  +{added} -{removed}")),
        _ => page.heading(name),
    }
    let Some(diff) = &file.diff else {
        page.note("Left out. Name this file with --file to see it.");
        return;
    };
    for line in diff.lines() {
        let line = line.replace('\t', "    ");
        match line.chars().next() {
            Some('+') => page.line(styled(line, GOOD)),
            Some('-') => page.line(styled(line, BAD)),
            Some(' ') => page.line(line),
            _ => page.note(line),
        }
    }
    if file.cut {
        let advice = if is_alone { "" } else { " Name this file with --file to see more." };
        page.note(format!("The rest is left out.{advice}"));
    }
}
