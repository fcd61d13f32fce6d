//! Commits that may be a peer's work, and the operator's decision on one.

use wakeline_core::sources::credit::{CreditDecision, SuggestionList};

use crate::page::Page;

pub fn list(list: &SuggestionList, page: &mut Page) {
    for suggestion in &list.suggestions {
        page.heading(format!(
            "{}  Commit {:.7} may be {}'s work",
            suggestion.seq, suggestion.commit, suggestion.peer.name
        ));
        let mut fields = vec![("why", suggestion.reason.into())];
        for deed in &suggestion.deeds {
            fields.push(("resembles", format!("#{} {}", deed.seq, deed.text).into()));
        }
        if let Some(deed) = &suggestion.counted_as {
            fields.push(("counts for", format!("{}: {}", deed.peer.name, deed.text).into()));
        }
        page.fields(fields);
    }
    page.more(list.total > list.suggestions.len());
    page.note(match list.total {
        0 => "No commit is in doubt.",
        _ => "Decide with `wakeline credit accept SEQ` or `wakeline credit decline SEQ`.",
    });
}

pub fn decided(decision: &CreditDecision, page: &mut Page) {
    let suggestion = &decision.suggestion;
    let counts = if decision.accepted { "now counts" } else { "does not count" };
    page.line(format!(
        "Commit {:.7} {counts} as {}'s work.",
        suggestion.commit, suggestion.peer.name
    ));
}
