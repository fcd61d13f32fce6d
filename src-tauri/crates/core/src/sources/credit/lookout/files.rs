//! The folder `evidence` in a home, which hooks write to without the trail's lock.
//!
//! It has a watch for each live run, and each sighting until it is on the trail.

use std::fs;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde::de::DeserializeOwned;
use wakeline_git::{Git, Repository, on_disk};
use wakeline_host::FileMode;

use super::super::acts::{Act, Read};
use super::super::fits::Fit;
use super::super::runs::{RunKey, digest};
use super::watch::Watch;
use crate::kernel::prelude::*;

const SIGHTINGS: &str = "evidence/commits";
const WATCHES: &str = "evidence/runs";

/// What one hook saw in one work tree. Its text is masked.
#[derive(Serialize, Deserialize)]
pub struct Sighting {
    pub run: RunKey,
    pub at: Time,
    pub root: String,
    pub git_dir: String,
    pub common_dir: String,
    /// For a repository that the home did not know.
    pub first_commit: Option<String>,
    pub acts: Vec<SeenAct>,
    /// Empty if Git did not answer in time.
    pub commits: Vec<Read>,
}

#[derive(Serialize, Deserialize)]
pub struct SeenAct {
    pub act: Act,
    pub fit: Fit,
}

impl Sighting {
    /// The work tree, which may be gone.
    pub fn tree(&self) -> Repository {
        Repository {
            git: Git::at(&self.root),
            git_dir: on_disk(Path::new(&self.git_dir)),
            common_dir: on_disk(Path::new(&self.common_dir)),
        }
    }

    /// The main work tree of its repository, which outlives the others.
    pub fn main_tree(&self) -> Repository {
        let tree = self.tree();
        if tree.git_dir == tree.common_dir {
            return tree;
        }
        Repository { git: Git::at(tree.main_folder()), git_dir: tree.common_dir.clone(), ..tree }
    }

    pub fn save(&self, home: &Path) -> Result<()> {
        let json = serde_json::to_string(self).expect("a sighting is plain data");
        let folder = home.join(SIGHTINGS);
        let file = folder.join(format!("{}-{}.json", self.at.millis(), digest(&json)));
        wakeline_host::create_private_dir(&folder).map_err(Error::file(&folder))?;
        wakeline_host::replace_file(&file, json.as_bytes(), FileMode::Private)
            .map_err(Error::file(&file))
    }
}

pub struct SavedSighting {
    pub file: PathBuf,
    pub sighting: Sighting,
}

/// Oldest first.
pub fn sightings(home: &Path) -> Vec<SavedSighting> {
    let mut saved = Vec::new();
    for file in files_in(&home.join(SIGHTINGS)) {
        if file.extension().is_some_and(|extension| extension == "json")
            && let Some(sighting) = load(&file)
        {
            saved.push(SavedSighting { file, sighting });
        }
    }
    saved
}

impl Watch {
    pub fn load(home: &Path, run: &RunKey) -> Option<Watch> {
        load(&watch_file(home, run))
    }

    /// Every hook writes this, so it is not synced. A run does not outlive a power cut.
    pub fn save(&self, home: &Path, run: &RunKey) -> Result<()> {
        write_unsynced(&watch_file(home, run), self)
    }

    pub fn remove(home: &Path, run: &RunKey) -> Result<()> {
        remove(&watch_file(home, run))
    }
}

fn watch_file(home: &Path, run: &RunKey) -> PathBuf {
    home.join(WATCHES).join(run.as_str())
}

/// Removes what runs that are long gone have left.
pub fn sweep(home: &Path, before: Time) -> Result<()> {
    for file in [files_in(&home.join(SIGHTINGS)), files_in(&home.join(WATCHES))].concat() {
        let Ok(written) = file.metadata().and_then(|metadata| metadata.modified()) else {
            continue;
        };
        let written = written.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default();
        if Time::from_millis(0) + written < before {
            remove(&file)?;
        }
    }
    Ok(())
}

/// Removes every sighting, and the only text of a watch, which is the folders of background work.
pub fn remove_text(home: &Path) -> Result<()> {
    for file in files_in(&home.join(SIGHTINGS)) {
        remove(&file)?;
    }
    for file in files_in(&home.join(WATCHES)) {
        match load::<Watch>(&file) {
            Some(Watch { background: None, .. }) => {}
            Some(watch) => write_unsynced(&file, &Watch { background: None, ..watch })?,
            None => remove(&file)?,
        }
    }
    Ok(())
}

/// Another process may have been first.
pub fn remove(file: &Path) -> Result<()> {
    match fs::remove_file(file) {
        Err(cause) if cause.kind() == ErrorKind::NotFound => Ok(()),
        removed => removed.map_err(Error::file(file)),
    }
}

fn files_in(folder: &Path) -> Vec<PathBuf> {
    let Ok(listing) = fs::read_dir(folder) else { return Vec::new() };
    let mut files: Vec<PathBuf> = listing.flatten().map(|entry| entry.path()).collect();
    files.sort();
    files
}

fn load<T: DeserializeOwned>(file: &Path) -> Option<T> {
    serde_json::from_slice(&fs::read(file).ok()?).ok()
}

fn write_unsynced(file: &Path, watch: &Watch) -> Result<()> {
    let write = || -> std::io::Result<()> {
        let folder = file.parent().unwrap_or(file);
        wakeline_host::create_private_dir(folder)?;
        let mut new = tempfile::NamedTempFile::new_in(folder)?;
        new.write_all(&serde_json::to_vec(watch)?)?;
        new.persist(file)?;
        Ok(())
    };
    write().map_err(Error::file(file))
}
