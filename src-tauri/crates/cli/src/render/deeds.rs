use wakeline_core::deeds::{Deed, DeedList, Written};

use crate::page::{Page, row};

pub fn written(written: &Written, page: &mut Page) {
    let already = if written.repeated { "Already recorded" } else { "Recorded" };
    page.line(format!("{already} as event {}.", written.seq));
}

pub fn list(list: &DeedList, page: &mut Page) {
    let clock = page.clock;
    let line = |deed: &Deed| {
        let landed = deed.landed.as_ref().map(|landed| format!(" (landed on {})", landed.branch));
        let fate = deed.retired_by.map(|_| " (retired)".to_owned()).or(landed).unwrap_or_default();
        row![
            deed.seq,
            clock.tell(deed.at),
            deed.directions.join(", "),
            format!("{}{fate}", deed.text)
        ]
    };
    page.table(
        &["seq", "when", "directions", "text"],
        list.deeds.iter().map(line),
        "Nothing is recorded here.",
    );
    page.more(list.more);
}
