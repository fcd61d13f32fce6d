//! The list of what needs the operator's look.

use wakeline_core::kernel::text::counted;
use wakeline_core::views::attention::{Acknowledgement, AttentionList};

use crate::page::{Page, WARNING, row, styled};

pub fn list(list: &AttentionList, page: &mut Page) {
    let mut rows = Vec::new();
    for item in &list.items {
        let when = page.clock.tell(item.at);
        rows.push(row![item.seq, styled(item.kind, WARNING), when, &item.peer.name, &item.text]);
    }
    page.table(&["seq", "kind", "when", "peer", "what"], rows, "Nothing needs a look.");
    page.more(list.total > list.items.len());
}

pub fn acknowledged(done: &Acknowledgement, page: &mut Page) {
    page.line(format!("Acknowledged {}.", counted(done.acknowledged.len(), "item")));
}
