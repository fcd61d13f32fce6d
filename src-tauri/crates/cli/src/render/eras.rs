use wakeline_core::eras::{Era, EraList};

use crate::page::{Page, or_dash, row};

pub fn list(list: &EraList, page: &mut Page) {
    let line = |era: &Era| {
        row![
            &era.engine,
            &era.family,
            era.since.date(),
            or_dash(era.until.map(|until| until.date())),
            era.basis,
            era.tier
                .iter()
                .chain(&era.harness)
                .chain(&era.capabilities)
                .cloned()
                .collect::<Vec<_>>()
                .join(", "),
        ]
    };
    page.table(
        &["engine", "family", "since", "until", "basis", "details"],
        list.eras.iter().map(line),
        "No engine is on record.",
    );
}
