//! The agents at work, a line each.

use wakeline_core::kernel::text::{counted, headline};
use wakeline_core::views::overview::Overview;

use super::peers;
use super::team::told_apart;
use crate::page::{Page, or_dash, row};

pub fn rows(overview: &Overview, page: &mut Page) {
    let mut rows = Vec::new();
    for line in &overview.rows {
        let card = &line.card;
        let cost = line.run.as_ref().and_then(|run| run.usage.as_ref()?.cost);
        rows.push(row![
            told_apart(&card.name, card.with.as_deref()),
            peers::state(card),
            or_dash(line.run.as_ref().map(|run| run.commits)),
            peers::claim_counts(card),
            or_dash(cost.map(|dollars| format!("${dollars:.2}"))),
            or_dash(card.task.as_deref().map(headline)),
        ]);
    }
    page.table(&["name", "state", "commits", "claims", "cost", "task"], rows, peers::NO_PEERS);
    let unlisted = overview.from_history + overview.others;
    if unlisted > 0 {
        page.note(format!("And {}. See `wakeline roster`.", counted(unlisted, "other peer")));
    }
}
