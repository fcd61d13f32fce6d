use wakeline_core::Seq;
use wakeline_core::review::{Resolution, ReviewItem, ReviewKind, ReviewList};

use crate::page::Page;

/// `#12 #40`.
pub fn cited(seqs: &[Seq]) -> String {
    seqs.iter().map(|seq| format!("#{seq}")).collect::<Vec<_>>().join(" ")
}

fn item(item: &ReviewItem, page: &mut Page) {
    page.heading(format!("{} · {} · {}", item.kind, item.peer.name, page.clock.tell(item.at)));
    page.line(&item.text);
    item.detail.lines().for_each(|line| page.note(line));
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
    list.items.iter().for_each(|open| item(open, page));
    page.more(list.total > list.items.len());
}

pub fn resolved(Resolution { seq, verdict, item }: &Resolution, page: &mut Page) {
    page.line(format!("Resolved {} as {verdict}, in event {seq}.", item.id));
}
