use wakeline_core::attention::{Acknowledgement, AttentionItem, AttentionList};
use wakeline_core::kernel::text::counted;

use crate::page::{Page, WARNING, row, styled};

pub fn list(list: &AttentionList, page: &mut Page) {
    let clock = page.clock;
    let line = |item: &AttentionItem| {
        row![item.seq, styled(item.kind, WARNING), clock.tell(item.at), &item.peer.name, &item.text]
    };
    page.table(
        &["seq", "kind", "when", "peer", "what"],
        list.items.iter().map(line),
        "Nothing needs a look.",
    );
    page.more(list.total > list.items.len());
}

pub fn acknowledged(done: &Acknowledgement, page: &mut Page) {
    page.line(format!("Acknowledged {}.", counted(done.acknowledged.len(), "item")));
}
