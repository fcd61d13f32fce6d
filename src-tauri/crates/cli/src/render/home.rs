//! The home as a whole: its size, its repositories and its configuration.

use wakeline_core::team::repositories::RepositoryList;
use wakeline_core::team::settings::ConfigData;
use wakeline_core::views::history::StatusData;

use crate::page::{Page, or_dash, row};

pub fn status(status: &StatusData, page: &mut Page) {
    let format =
        format!("{}, with rules of version {}", status.format_version, status.fold_version);
    page.fields([
        ("home", status.home.display().into()),
        ("peers", status.peers.into()),
        ("events", status.events.into()),
        ("since", or_dash(status.first_at.map(|first| first.date()))),
        ("format", format.into()),
    ]);
}

pub fn repositories(list: &RepositoryList, page: &mut Page) {
    let mut rows = Vec::new();
    for repository in &list.repositories {
        for location in &repository.locations {
            let state = if location.missing {
                "missing"
            } else if location.watched {
                "watched"
            } else {
                "not watched"
            };
            rows.push(row![&repository.name, &repository.id, state, location.path.display()]);
        }
    }
    page.table(
        &["name", "id", "state", "folder"],
        rows,
        "No repositories yet. Run `wakeline import git REPO`.",
    );
}

pub fn config(config: &ConfigData, page: &mut Page) {
    page.heading(config.path.display());
    // The operator comes first, and is shown even where the file names none.
    let mut fields = vec![("operator", (&config.operator).into())];
    for (key, value) in &config.values {
        if key != "operator" {
            fields.push((key.as_str(), value.into()));
        }
    }
    page.fields(fields);
}
