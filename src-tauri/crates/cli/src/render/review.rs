//! The review queue, and the verdict that takes an item off it.

use wakeline_core::Seq;
use wakeline_core::contract::{ReviewItem, ReviewKind};
use wakeline_core::views::review::{Resolution, ReviewList};

use crate::page::{Page, joined};

/// `#12 #40`.
pub fn cited(seqs: &[Seq]) -> String {
    joined(seqs.iter().map(|seq| format!("#{seq}")), " ")
}

fn item(item: &ReviewItem, page: &mut Page) {
    page.heading(format!("{} · {} · {}", item.kind, item.peer.name, page.clock.tell(item.at)));
    page.line(&item.text);
    for line in item.detail.lines() {
        page.note(line);
    }
    let accept = match (item.kind, &item.other) {
        (ReviewKind::Link, Some(into)) => {
            format!("wakeline peer link {} {}", item.peer.id, into.id)
        }
        (ReviewKind::Credit, _) => format!("wakeline credit accept {}", item.id),
        _ => String::new(),
    };
    page.fields([
        ("id", (&item.id).into()),
        ("evidence", cited(&item.evidence).into()),
        ("to accept", accept.into()),
    ]);
}

pub fn list(list: &ReviewList, page: &mut Page) {
    if list.items.is_empty() {
        page.note("Nothing waits for review.");
    }
    for open in &list.items {
        item(open, page);
    }
    page.more(list.total > list.items.len());
}

pub fn resolved(resolution: &Resolution, page: &mut Page) {
    let Resolution { seq, verdict, item } = resolution;
    page.line(format!("Resolved {} as {verdict}, in event {seq}.", item.id));
}
