//! Imports the new commits of each watched folder, for as long as the home is kept current.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use wakeline_core::sources::import::ImportGit;
use wakeline_core::team::repositories::ListRepositories;
use wakeline_core::{Caller, Error, Progress, Result, Wakeline};
use wakeline_git::{Git, Repository};

use crate::team::Team;
use crate::watcher::{Bell, Watcher};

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
        let watched = watched_folders(connection)?;
        self.folders.retain(|folder, _| watched.contains(folder));
        for folder in watched {
            if self.folders.contains_key(&folder) {
                continue;
            }
            let watcher = follow(self.team.clone(), &folder);
            if let Err(error) = &watcher {
                warn_not_imported(&folder, error);
            }
            self.folders.insert(folder, watcher.ok());
        }
        Ok(())
    }
}

fn watched_folders(connection: &Wakeline) -> Result<Vec<PathBuf>> {
    let list = connection.run(&Caller::Operator, ListRepositories {}, &Progress::default())?;
    let mut folders = Vec::new();
    for repository in list.data.repositories {
        for location in repository.locations {
            if location.watched && !location.missing {
                folders.push(location.path);
            }
        }
    }
    Ok(folders)
}

/// Imports now, and whenever HEAD moves, until the watcher is dropped.
fn follow(team: Arc<Team>, folder: &Path) -> Result<Watcher> {
    let repository = Repository::find(Git::at(folder))?;
    let (mut watcher, bell) =
        Watcher::new(|path| !path.ends_with("index") && !path.ends_with("index.lock"))?;
    watcher.add_folder(&repository.git_dir)?;
    for name in ["refs/heads", "reftable"] {
        let refs = repository.common_dir.join(name);
        if refs.is_dir() {
            watcher.add_tree(&refs)?;
        }
    }
    thread::spawn(move || import_at_each_ring(&team, &repository, &bell));
    Ok(watcher)
}

fn import_at_each_ring(team: &Team, repository: &Repository, bell: &Bell) {
    let mut imported = None;
    loop {
        imported = import_new(team, repository, imported).unwrap_or_else(|error| {
            warn_not_imported(repository.root(), &error);
            None
        });
        thread::sleep(SETTLE);
        if bell.recv().is_err() {
            return;
        }
    }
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
        team.with(|app| app.run(&Caller::Operator, request, &Progress::default()))?;
    }
    Ok(head)
}

fn warn_not_imported(folder: &Path, error: &Error) {
    tracing::warn!("new commits in {} were not imported: {error}", folder.display());
}
