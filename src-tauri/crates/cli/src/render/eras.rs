//! The models that a peer has run on, with one row for each era.

use wakeline_core::record::eras::EraList;

use crate::page::{Page, or_dash, row};

pub fn list(list: &EraList, page: &mut Page) {
    let mut rows = Vec::new();
    for era in &list.eras {
        let mut details = Vec::new();
        details.extend(era.tier.clone());
        details.extend(era.harness.clone());
        details.extend(era.capabilities.clone());
        let until = or_dash(era.until.map(|until| until.date()));
        rows.push(row![
            &era.engine,
            &era.family,
            era.since.date(),
            until,
            era.basis,
            details.join(", ")
        ]);
    }
    let headers = ["model", "family", "since", "until", "basis", "details"];
    page.table(&headers, rows, "No model is on record.");
}
