//! Imports the new commits of each watched folder, for as long as the window is open.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use notify::RecursiveMode;
use wakeline_core::import::ImportGit;
use wakeline_core::repositories::ListRepositories;
use wakeline_core::{Caller, Progress, Result, Wakeline};
use wakeline_git::{Git, Repository};

use crate::team::Team;
use crate::watcher::Watcher;

/// Lets a rebase or a fetch finish several steps before the next import.
const SETTLE: Duration = Duration::from_millis(300);

pub struct Followed {
    team: Arc<Team>,
    /// None for a folder that cannot be followed, so that it is reported once.
    folders: HashMap<PathBuf, Option<Watcher>>,
}

impl Followed {
    pub fn new(team: Arc<Team>) -> Followed {
        Followed { team, folders: HashMap::new() }
    }

    /// Follows the folders that the trail says are watched, and no others.
    pub fn update(&mut self, connection: &Wakeline) -> Result<()> {
        let list =
            connection.run(&Caller::default(), ListRepositories {}, &Progress::default())?.data;
        let locations = list.repositories.into_iter().flat_map(|repository| repository.locations);
        let mut before = std::mem::take(&mut self.folders);
        for location in locations.filter(|location| location.watched && !location.missing) {
            let path = location.path;
            let watcher = before
                .remove(&path)
                .unwrap_or_else(|| reported(&path, follow(self.team.clone(), &path)));
            self.folders.insert(path, watcher);
        }
        Ok(())
    }
}

/// Imports now, and whenever HEAD moves, until the watcher is dropped.
fn follow(team: Arc<Team>, folder: &Path) -> Result<Watcher> {
    let repository = Repository::find(Git::at(folder))?;
    let (mut watcher, bell) =
        Watcher::new(|path| !path.ends_with("index") && !path.ends_with("index.lock"))?;
    watcher.add(&repository.git_dir, RecursiveMode::NonRecursive)?;
    let refs = ["refs/heads", "reftable"].map(|name| repository.common_dir.join(name));
    for refs in refs.iter().filter(|refs| refs.is_dir()) {
        watcher.add(refs, RecursiveMode::Recursive)?;
    }
    thread::spawn(move || {
        let mut imported = None;
        for () in std::iter::once(()).chain(bell) {
            imported =
                reported(repository.root(), import_new(&team, &repository, imported)).flatten();
            thread::sleep(SETTLE);
        }
    });
    Ok(watcher)
}

/// Returns the commit that has now been imported.
fn import_new(
    team: &Team,
    repository: &Repository,
    imported: Option<String>,
) -> Result<Option<String>> {
    let head = repository.git.head()?;
    if head != imported {
        let request = ImportGit { path: repository.root().to_owned() };
        team.with(|app| app.run(&Caller::default(), request, &Progress::default()))?;
    }
    Ok(head)
}

fn reported<T>(folder: &Path, outcome: Result<T>) -> Option<T> {
    outcome
        .inspect_err(|error| {
            tracing::warn!("new commits in {} were not imported: {error}", folder.display())
        })
        .ok()
}
