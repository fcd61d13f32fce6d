use wakeline_core::names::{NameEntry, NameHistoryData};

use crate::page::{Page, or_dash, row};

pub fn history(history: &NameHistoryData, page: &mut Page) {
    let line = |entry: &NameEntry| {
        let reason = entry.reason.as_deref().unwrap_or("no recorded assent");
        row![entry.seq, entry.at.date(), entry.act, &entry.name, or_dash(entry.by.as_ref()), reason]
    };
    let headers = ["seq", "when", "act", "name", "by", "reason"];
    page.table(
        &headers,
        history.entries.iter().map(line),
        "It bears the name that it joined under.",
    );
}
