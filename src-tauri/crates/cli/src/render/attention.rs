//! The list of what needs the operator.

use wakeline_core::contract::AttentionKind;
use wakeline_core::kernel::text::counted;
use wakeline_core::views::attention::{Acknowledgement, AttentionList};

use crate::page::{BAD, Cell, GOOD, Page, WARNING, joined, row, styled};

fn why(kind: AttentionKind) -> Cell {
    match kind {
        AttentionKind::Lapsed => styled("crash", BAD),
        AttentionKind::Refuted => styled("failing", BAD),
        AttentionKind::Error => styled(kind, BAD),
        AttentionKind::Ready => styled(kind, GOOD),
        _ => styled(kind, WARNING),
    }
}

pub fn list(list: &AttentionList, page: &mut Page) {
    let mut rows = Vec::new();
    for item in &list.items {
        let what = format!("{} {}", item.peer.name, item.text);
        rows.push(row![item.seq, why(item.kind), page.clock.tell(item.at), what]);
    }
    page.table(&["seq", "why", "since", "what"], rows, "Nothing needs you.");
    page.more(list.total > list.items.len());
}

pub fn acknowledged(done: &Acknowledgement, page: &mut Page) {
    if !done.restored.is_empty() {
        page.line(format!("Brought back {}.", counted(done.restored.len(), "item")));
    } else if done.acknowledged.is_empty() {
        page.line("There was no such item.");
    } else {
        page.line(format!("Dismissed {}.", counted(done.acknowledged.len(), "item")));
        page.note(format!(
            "To undo: wakeline acknowledge --undo {}",
            joined(&done.acknowledged, " ")
        ));
    }
}
