use wakeline_core::erasure::{ErasureList, ErasureReport};
use wakeline_core::kernel::text::counted;
use wakeline_core::settings::OperatorList;

use crate::page::{GOOD, Page, WARNING, row, styled};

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
        let seqs: Vec<String> = mentions.seqs.iter().map(ToString::to_string).collect();
        page.heading(format!(
            "Named in {} of others, which this leaves alone",
            counted(mentions.events, "event")
        ));
        page.line(format!("wakeline event erase {} --preview", seqs.join(" ")));
    }
    if mentions.config {
        page.line(styled("config.toml names them too. Edit it by hand.", WARNING));
    }
    page.heading("Out of reach");
    report.out_of_reach.iter().for_each(|place| page.note(place));
}

fn preview(report: &ErasureReport, page: &mut Page) {
    page.heading(format!("This erases the text of {}", counted(report.bodies, "event")));
    for subject in &report.subjects {
        let notes =
            [(subject.linked, " (linked)"), (subject.awake, " (awake: its wake ends first)")];
        let notes: String =
            notes.iter().filter(|(holds, _)| *holds).map(|(_, note)| *note).collect();
        page.line(format!("{}{notes}: {}", subject.id, subject.labels.join(", ")));
    }
    for event in &report.events {
        page.line(format!("#{} {} {}: {}", event.seq, event.subject.name, event.verb, event.text));
    }
    report.copies.iter().for_each(|copy| page.note(format!("It also covers {}", copy.display())));
}

pub fn list(list: &ErasureList, page: &mut Page) {
    let clock = page.clock;
    let rows = list.erasures.iter().map(|erasure| {
        let state = if erasure.completed_at.is_some() {
            styled("complete", GOOD)
        } else {
            styled("unfinished", WARNING)
        };
        row![erasure.seq, clock.tell(erasure.at), state, erasure.bodies, &erasure.of]
    });
    page.table(&["seq", "ordered", "state", "bodies", "of"], rows, "Nothing has been erased.");
    page.more(list.total > list.erasures.len() as i64);
    if !list.complete {
        page.note("Run `wakeline erasure resume` to finish.");
    }
}

pub fn operators(list: &OperatorList, page: &mut Page) {
    let rows = list.operators.iter().map(|operator| {
        row![&operator.id, &operator.name, if operator.present { "you" } else { "" }]
    });
    page.table(&["id", "name", ""], rows, "No operator has acted yet.");
}
