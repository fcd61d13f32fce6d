use wakeline_core::history::StatusData;
use wakeline_core::repositories::RepositoryList;
use wakeline_core::settings::ConfigData;

use crate::page::{Page, or_dash, row};

pub fn status(status: &StatusData, page: &mut Page) {
    page.fields([
        ("home", status.home.display().into()),
        ("peers", status.peers.into()),
        ("events", status.events.into()),
        ("since", or_dash(status.first_at.map(|first| first.date()))),
        (
            "format",
            format!("{}, with rules of version {}", status.format_version, status.fold_version)
                .into(),
        ),
    ]);
}

pub fn repositories(list: &RepositoryList, page: &mut Page) {
    let rows = list.repositories.iter().flat_map(|repository| {
        repository.locations.iter().map(move |location| {
            let state = match (location.missing, location.watched) {
                (true, _) => "missing",
                (false, true) => "watched",
                (false, false) => "not watched",
            };
            row![&repository.name, &repository.id, state, location.path.display()]
        })
    });
    page.table(
        &["name", "id", "state", "folder"],
        rows,
        "No repositories yet. Run `wakeline import git REPO`.",
    );
}

pub fn config(config: &ConfigData, page: &mut Page) {
    page.heading(config.path.display());
    let set = config
        .values
        .iter()
        .filter(|(key, _)| *key != "operator")
        .map(|(key, value)| (&**key, value.into()));
    page.fields([("operator", (&config.operator).into())].into_iter().chain(set));
}
