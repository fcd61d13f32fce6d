//! What an erasure would remove, what it removed, and what it cannot reach.

use wakeline_core::custody::erasure::{ErasureList, ErasureReport};
use wakeline_core::kernel::text::counted;
use wakeline_core::team::settings::OperatorList;

use crate::page::{GOOD, Page, WARNING, joined, row, styled};

pub fn report(report: &ErasureReport, page: &mut Page) {
    let bodies = counted(report.bodies, "event");
    match report.erasure {
        None => preview(report, page),
        Some(seq) if report.complete => page
            .line(styled(format!("Erasure #{seq} is complete: {bodies} lost their text."), GOOD)),
        Some(seq) => page.line(styled(format!("Erasure #{seq} is not complete."), WARNING)),
    }
    let mentions = &report.mentions;
    if mentions.events > 0 {
        let events = counted(mentions.events, "event");
        page.heading(if report.subjects.is_empty() {
            format!("The same words are in {events} besides, which this leaves alone")
        } else {
            format!("Named in {events} of others, which this leaves alone")
        });
        page.line(format!("wakeline event erase {} --preview", joined(&mentions.seqs, " ")));
    }
    for repository in &mentions.repositories {
        let kept = format!("The repository {repository} keeps its name, which is the project's.");
        page.line(styled(kept, WARNING));
    }
    if mentions.config {
        page.line(styled("config.toml holds it too. Edit it by hand.", WARNING));
    }
    page.heading("Out of reach");
    for place in &report.out_of_reach {
        page.note(place);
    }
}

fn preview(report: &ErasureReport, page: &mut Page) {
    page.heading(format!("This erases the text of {}", counted(report.bodies, "event")));
    for subject in &report.subjects {
        let linked = if subject.linked { " (linked)" } else { "" };
        let awake = if subject.awake { " (its run ends first)" } else { "" };
        page.line(format!("{}{linked}{awake}: {}", subject.id, subject.labels.join(", ")));
    }
    for event in &report.events {
        page.line(format!("#{} {} {}: {}", event.seq, event.subject.name, event.verb, event.text));
    }
    for copy in &report.copies {
        page.note(format!("It also covers {}", copy.display()));
    }
}

pub fn list(list: &ErasureList, page: &mut Page) {
    let mut rows = Vec::new();
    for erasure in &list.erasures {
        let state = if erasure.completed_at.is_some() {
            styled("complete", GOOD)
        } else {
            styled("unfinished", WARNING)
        };
        let ordered = page.clock.tell(erasure.at);
        rows.push(row![erasure.seq, ordered, state, erasure.bodies, &erasure.of]);
    }
    page.table(&["seq", "ordered", "state", "events", "of"], rows, "Nothing has been erased.");
    page.more(list.total > list.erasures.len() as i64);
    if !list.complete {
        page.note("Run `wakeline erasure resume` to finish.");
    }
}

pub fn operators(list: &OperatorList, page: &mut Page) {
    let mut rows = Vec::new();
    for operator in &list.operators {
        let mark = if operator.present { "you" } else { "" };
        rows.push(row![&operator.id, &operator.name, mark]);
    }
    page.table(&["id", "name", ""], rows, "No operator has acted yet.");
}
