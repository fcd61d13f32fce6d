use wakeline_core::credit::{CreditDecision, SuggestionList};

use crate::page::Page;

pub fn list(list: &SuggestionList, page: &mut Page) {
    for suggestion in &list.suggestions {
        page.heading(format!(
            "{}  Commit {:.7} may be {}'s work",
            suggestion.seq, suggestion.commit, suggestion.peer.name
        ));
        let resembles = suggestion
            .deeds
            .iter()
            .map(|deed| ("resembles", format!("#{} {}", deed.seq, deed.text).into()));
        let counts = suggestion
            .counted_as
            .iter()
            .map(|deed| ("counts for", format!("{}: {}", deed.peer.name, deed.text).into()));
        page.fields([("why", suggestion.reason.into())].into_iter().chain(resembles).chain(counts));
    }
    page.more(list.total > list.suggestions.len());
    page.note(match list.total {
        0 => "No commit is in doubt.",
        _ => "Decide with `wakeline credit accept SEQ` or `wakeline credit decline SEQ`.",
    });
}

pub fn decided(CreditDecision { suggestion, accepted }: &CreditDecision, page: &mut Page) {
    let counts = if *accepted { "now counts" } else { "does not count" };
    page.line(format!(
        "Commit {:.7} {counts} as {}'s work.",
        suggestion.commit, suggestion.peer.name
    ));
}
