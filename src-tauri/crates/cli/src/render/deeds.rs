//! What a peer has recorded: deeds, commitments, habits, rituals and notes.

use wakeline_core::kernel::text::counted;
use wakeline_core::record::deeds::{Promise, RitualList, Written};
use wakeline_core::views::deed_list::{Deed, DeedList};

use crate::page::{Page, or_dash, row};

pub fn written(written: &Written, page: &mut Page) {
    let already = if written.repeated { "Already recorded" } else { "Recorded" };
    page.line(format!("{already} as event {}.", written.seq));
}

pub fn list(list: &DeedList, page: &mut Page) {
    let mut rows = Vec::new();
    for deed in &list.deeds {
        let when = page.clock.tell(deed.at);
        rows.push(row![deed.seq, when, deed.directions.join(", "), text_with_outcome(deed)]);
    }
    page.table(&["seq", "when", "directions", "text"], rows, "Nothing is recorded here.");
    page.more(list.more);
}

fn text_with_outcome(deed: &Deed) -> String {
    let text = match &deed.owed_to {
        Some(peer) => format!("For {}: {}", peer.name, deed.text),
        None => deed.text.clone(),
    };
    if let Some(seq) = deed.replaced_by {
        format!("{text} (replaced by #{seq})")
    } else if deed.retired_by.is_some() {
        format!("{text} (retired)")
    } else if deed.dropped.is_some() {
        format!("{text} (dropped: no branch has it)")
    } else if let Some(landed) = &deed.landed {
        format!("{text} (landed on {})", landed.branch)
    } else {
        text
    }
}

/// The commitments between a card and other peers.
pub fn promises(promises: &[Promise], omitted: usize, page: &mut Page) {
    if !promises.is_empty() {
        page.heading("Commitments");
    }
    for Promise { seq, text, by, to, .. } in promises {
        page.line(format!("{} owes {}: {text} #{seq}", by.name, to.name));
    }
    if omitted > 0 {
        page.note(format!("And {omitted} more."));
    }
}

pub fn rituals(list: &RitualList, page: &mut Page) {
    if list.rituals.is_empty() {
        page.note("No rituals yet. A peer begins one with `wakeline record TEXT --kind ritual`.");
    }
    for ritual in &list.rituals {
        let keepers = counted(ritual.keepers, "peer");
        page.heading(format!("{} #{}, kept by {keepers}", ritual.text, ritual.seq));
        let mut rows = Vec::new();
        for keeping in &ritual.history {
            let how = if keeping.seq == ritual.seq { "began it" } else { "took it up" };
            let retired = or_dash(keeping.retired_at.map(|at| page.clock.tell(at)));
            rows.push(row![
                &keeping.peer.name,
                how,
                page.clock.tell(keeping.at),
                retired,
                format!("#{}", keeping.seq)
            ]);
        }
        page.table(&["peer", "what", "when", "retired", "event"], rows, "");
        if ritual.history_omitted > 0 {
            page.note(format!("And {} more.", ritual.history_omitted));
        }
    }
    page.more(list.more);
}
