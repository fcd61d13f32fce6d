use wakeline_core::deeds::{Deed, DeedList, Written};

use crate::page::{Page, row};

pub fn written(written: &Written, page: &mut Page) {
    let already = if written.repeated { "Already recorded" } else { "Recorded" };
    page.line(format!("{already} as event {}.", written.seq));
}

pub fn list(list: &DeedList, page: &mut Page) {
    let clock = page.clock;
    let line = |deed: &Deed| {
        let retired = if deed.retired_by.is_some() { " (retired)" } else { "" };
        row![
            deed.seq,
            clock.tell(deed.at),
            deed.directions.join(", "),
            format!("{}{retired}", deed.text)
        ]
    };
    page.table(
        &["seq", "when", "directions", "text"],
        list.deeds.iter().map(line),
        "Nothing is recorded here.",
    );
    page.more(list.more);
}
