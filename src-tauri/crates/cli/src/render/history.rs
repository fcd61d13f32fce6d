//! The trail itself: the log, search results, one event, and the proof of the chain.

use wakeline_core::custody::proof::{Rebuilt, Verified};
use wakeline_core::kernel::text::counted;
use wakeline_core::views::history::{EventView, LogData};
use wakeline_core::views::search::Hits;

use crate::page::{GOOD, Page, or_blank, row, styled};

const HEADERS: [&str; 5] = ["seq", "when", "who", "what", "text"];

pub fn log(log: &LogData, page: &mut Page) {
    let mut rows = Vec::new();
    for event in &log.events {
        let when = page.clock.tell(event.at);
        rows.push(row![event.seq, when, &event.subject.name, &event.verb, &event.text]);
    }
    page.table(&HEADERS, rows, "No events match.");
    page.more(log.more);
}

pub fn hits(found: &Hits, page: &mut Page) {
    let mut rows = Vec::new();
    for hit in &found.hits {
        rows.push(row![hit.seq, page.clock.tell(hit.at), &hit.peer.name, &hit.verb, &hit.text]);
    }
    page.table(&HEADERS, rows, "Nothing was found.");
    page.more(found.more);
}

pub fn event(event: &EventView, page: &mut Page) {
    page.heading(format!("#{} {} {}", event.seq, event.subject.name, event.verb));
    page.fields([
        ("kind", (&event.kind).into()),
        ("happened", event.at.into()),
        ("recorded", format!("{} by {}", event.recorded_at, event.actor.name).into()),
        ("name then", or_blank(event.name_then.as_ref())),
        ("tier", event.privacy_tier.into()),
        ("refs", (&event.refs).into()),
    ]);
    page.paragraph(&format!("{:#}", event.body));
}

pub fn verified(verified: &Verified, page: &mut Page) {
    page.line(styled(format!("The chain holds over {}.", counted(verified.events, "event")), GOOD));
    if let Some(bundle) = &verified.bundle {
        super::export::bundle(bundle, page);
    }
    page.note("Keep this head elsewhere, and pass it to --against to rule out a cut or a rewrite:");
    page.line(&verified.witness);
}

pub fn rebuilt(rebuilt: &Rebuilt, page: &mut Page) {
    page.line(format!("Rebuilt every view from {}.", counted(rebuilt.events, "event")));
}
