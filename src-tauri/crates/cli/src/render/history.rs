//! The trail itself: the log, search results, one event, and the proof of the chain.

use serde_json::Value;
use wakeline_core::custody::proof::{Rebuilt, Verified};
use wakeline_core::kernel::text::counted;
use wakeline_core::views::feed::FeedData;
use wakeline_core::views::history::{EventView, LogData};
use wakeline_core::views::search::Hits;

use crate::page::{GOOD, Page, joined, or_blank, row, styled};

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

pub fn feed(feed: &FeedData, page: &mut Page) {
    let mut rows = Vec::new();
    for line in &feed.lines {
        let when = page.clock.tell(line.at);
        let name = super::team::told_apart(&line.subject.name, line.with.as_deref());
        rows.push(row![line.seq, when, name, line.verb, &line.text]);
    }
    page.table(&HEADERS, rows, "Nothing has happened in this time.");
    page.more(feed.more);
}

pub fn hits(found: &Hits, page: &mut Page) {
    let mut rows = Vec::new();
    for hit in &found.hits {
        let name = super::team::told_apart(&hit.peer.name, hit.with.as_deref());
        rows.push(row![hit.seq, page.clock.tell(hit.at), name, &hit.verb, &hit.text]);
    }
    page.table(&HEADERS, rows, "Nothing was found.");
    page.more(found.more);
}

pub fn event(event: &EventView, page: &mut Page) {
    page.heading(format!("#{} {} {}", event.seq, event.subject.name, event.verb).trim_end());
    let mut stored = Vec::new();
    flatten("", &event.body, &mut stored);
    page.fields(stored.iter().map(|(name, line)| (name.as_str(), line.into())));
    page.heading("Details");
    page.fields([
        ("kind", (&event.kind).into()),
        ("happened", event.at.into()),
        ("recorded", format!("{} by {}", event.recorded_at, event.actor.name).into()),
        ("key", or_blank(event.access_key.as_ref())),
        ("name then", or_blank(event.name_then.as_ref())),
        ("tier", event.privacy_tier.into()),
        ("cites", cited(&event.refs).into()),
    ]);
}

/// A stored value as named lines. Those that carry on a text or a list have no name.
fn flatten(name: &str, value: &Value, lines: &mut Vec<(String, String)>) {
    let first = lines.len();
    match value {
        Value::Null => {}
        Value::Object(fields) => {
            for (field, inner) in fields {
                flatten(format!("{name} {field}").trim_start(), inner, lines);
            }
        }
        Value::Array(items) => {
            for item in items {
                flatten(name, item, lines);
            }
        }
        Value::String(text) => {
            lines.extend(text.lines().map(|line| (name.to_owned(), line.to_owned())));
        }
        plain => lines.push((name.to_owned(), plain.to_string())),
    }
    for (label, _) in lines.iter_mut().skip(first + 1) {
        if *label == name {
            label.clear();
        }
    }
}

fn cited(refs: &Value) -> String {
    let mut lines = Vec::new();
    flatten("", refs, &mut lines);
    joined(lines.iter().map(|(name, value)| format!("{name} {value}").trim().to_owned()), ", ")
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
