//! What is linked into a card, and what could be.

use wakeline_core::views::link_suggestions::{LinkList, LinkRecord};

use crate::page::{Cell, Page, joined, or_dash, row};

fn cells(record: &LinkRecord, last: String) -> Vec<Cell> {
    row![
        &record.name,
        or_dash(record.handle.as_ref()),
        joined(record.signatures.iter().map(|signature| &signature.email), ", "),
        record.first_seen_at.date(),
        or_dash(record.last_active_at.map(|at| at.date())),
        or_dash(record.deeds),
        last
    ]
}

pub fn list(list: &LinkList, page: &mut Page) {
    let headers = |last| ["name", "handle", "address", "first", "last", "work", last];
    page.heading("On this card");
    let mut rows = vec![cells(&list.peer, String::new())];
    for record in &list.linked {
        rows.push(cells(record, record.batch.map(|seq| format!("#{seq}")).unwrap_or_default()));
    }
    page.table(&headers("linked in"), rows, "");

    page.heading("May be the same peer");
    let mut rows = Vec::new();
    for record in &list.candidates {
        rows.push(cells(record, record.reason.clone().unwrap_or_default()));
    }
    page.table(&headers("why"), rows, "No other peer is like it. --query looks further.");
    page.more(list.total > list.candidates.len());
}
