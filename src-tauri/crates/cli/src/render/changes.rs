//! A branch or a commit as a diff.

use wakeline_core::kernel::text::counted;
use wakeline_core::views::changes::{ChangeSet, ChangedBranch, FileChange};

use crate::page::{BAD, GOOD, Page, styled};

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
    let is_alone = changes.files.len() <= 1 && changes.uncommitted.len() <= 1;
    if changes.commit.as_ref().is_none_or(|commit| commit.unreadable.is_none()) {
        for change in &changes.files {
            file(change, "", is_alone, page);
        }
    }
    if changes.files_omitted > 0 {
        page.note(format!("And {}.", counted(changes.files_omitted, "more file")));
    }
    for change in &changes.uncommitted {
        file(change, "Not committed: ", is_alone, page);
    }
    if changes.uncommitted_omitted > 0 {
        let more = counted(changes.uncommitted_omitted, "more uncommitted file");
        page.note(format!("And {more}."));
    }
}

fn introduce(ChangedBranch { name, base, ahead }: &ChangedBranch, page: &mut Page) {
    if *ahead == 0 {
        page.heading(format!("{name} has no unmerged commits"));
    } else {
        page.heading(format!("{name} is {} ahead of {base}", counted(*ahead, "commit")));
    }
}

fn file(file: &FileChange, label: &str, is_alone: bool, page: &mut Page) {
    let name = match &file.renamed_from {
        Some(from) => format!("{label}{from} -> {}", file.path),
        None => format!("{label}{}", file.path),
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
