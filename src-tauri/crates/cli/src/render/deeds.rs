//! What a peer has recorded: deeds, commitments, habits and notes.

use wakeline_core::record::deeds::Written;
use wakeline_core::views::deed_list::{Deed, DeedList};

use crate::page::{Page, row};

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
    if deed.retired_by.is_some() {
        format!("{} (retired)", deed.text)
    } else if deed.dropped.is_some() {
        format!("{} (dropped: no branch has it)", deed.text)
    } else if let Some(landed) = &deed.landed {
        format!("{} (landed on {})", deed.text, landed.branch)
    } else {
        deed.text.clone()
    }
}
