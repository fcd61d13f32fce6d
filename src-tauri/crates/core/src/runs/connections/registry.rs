//! The home's list of personal connections, `connections.json`.
//!
//! It is a file beside the trail, because every hook of every folder on the machine consults it, and
//! must then leave the trail untouched. A repository is known by an id in its Git folder, which all
//! its work trees share and which moves with it. A copy has the id too, but is not connected while the
//! original is in its place. A folder outside Git is known by its path.

use std::path::{Path, PathBuf};
use std::{fs, io};

use wakeline_git::{Git, Repository, as_text, on_disk};
use wakeline_harness::{Harness, Layouts};
use wakeline_host::{FileLock, FileMode, create_private_dir, real_path, replace_file};

use super::is_same_path;
use crate::kernel::prelude::*;

pub const REGISTRY_FILE: &str = "connections.json";

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Registry {
    pub connections: Vec<Connection>,
    #[serde(skip_serializing_if = "Layouts::is_empty")]
    pub layouts: Layouts,
}

#[derive(Serialize, Deserialize)]
pub struct Connection {
    pub harness: Harness,
    /// The main work tree where it was last seen, or the folder outside Git.
    pub folder: PathBuf,
    pub reach: Reach,
    /// What its marker file holds. None outside Git.
    pub id: Option<String>,
    /// The id of the peer to wake, since a handle here would outlast the peer's erasure.
    pub peer: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Reach {
    Repository,
    OneTree,
}

pub struct Found<'a> {
    pub connection: &'a Connection,
    /// The work tree's root, or the connected folder outside Git.
    pub root: PathBuf,
    /// Where the repository is now, if that is not the connection's folder.
    pub moved_to: Option<PathBuf>,
}

/// The file in a Git folder that holds a connection's id.
pub struct Marker {
    pub git_dir: PathBuf,
    pub path: PathBuf,
}

impl Marker {
    pub fn of(repository: &Repository, harness: Harness, reach: Reach) -> Marker {
        let (git_dir, name) = match reach {
            Reach::Repository => (&repository.common_dir, harness.id().to_owned()),
            Reach::OneTree => (&repository.git_dir, format!("{harness}.this-tree")),
        };
        Marker { git_dir: git_dir.clone(), path: git_dir.join("wakeline-connections").join(name) }
    }

    pub fn id(&self) -> Option<String> {
        Some(fs::read_to_string(&self.path).ok()?.trim().to_owned())
    }
}

impl Registry {
    pub fn path(home: &Path) -> PathBuf {
        home.join(REGISTRY_FILE)
    }

    pub fn read(home: &Path) -> Result<Registry> {
        let path = Registry::path(home);
        let text = match fs::read_to_string(&path) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => return Ok(Registry::default()),
            text => text.map_err(Error::file(&path))?,
        };
        serde_json::from_str(text.trim_start_matches('\u{feff}')).map_err(|cause| {
            let error = Code::Invalid.because(cause.to_string()).within(path.display());
            error.hint("Mend the file, or delete it and connect each repository again.")
        })
    }

    /// Held from reading it to writing it.
    pub fn lock(home: &Path) -> Result<FileLock> {
        let folder = home.join("locks");
        create_private_dir(&folder).map_err(Error::file(&folder))?;
        FileLock::take(&folder.join("connect")).map_err(Error::file(&folder))
    }

    /// Notes a repository's new place, so that copies of it can be told from it again.
    pub fn note_move(home: &Path, id: &str, folder: &Path) -> Result<()> {
        let _turn = Registry::lock(home)?;
        let mut registry = Registry::read(home)?;
        for connection in &mut registry.connections {
            if connection.id.as_deref() == Some(id) {
                connection.folder = folder.to_owned();
            }
        }
        let Some(text) = registry.text()? else { return Ok(()) };
        let path = Registry::path(home);
        replace_file(&path, text.as_bytes(), FileMode::Plain).map_err(Error::file(&path))
    }

    /// None when there is nothing to keep.
    pub fn text(&self) -> Result<Option<String>> {
        if self.connections.is_empty() && self.layouts.is_empty() {
            return Ok(None);
        }
        let json = serde_json::to_string_pretty(self)
            .map_err(|cause| Code::Invalid.because(cause.to_string()))?;
        Ok(Some(json + "\n"))
    }

    /// The connection that covers a folder. It runs no program. The nearest repository decides, so
    /// one that lies inside a connected folder is not connected by that.
    pub fn find(&self, harness: Harness, dir: &Path) -> Option<Found<'_>> {
        // The folder may be gone, as a work tree is when its run ends.
        let dir = wakeline_host::real_path(dir).unwrap_or_else(|_| dir.to_owned());
        for folder in dir.ancestors() {
            let repository = Repository::at_root(Git::at(folder));
            let marked =
                repository.as_ref().and_then(|repository| self.marked(harness, repository));
            let plain = self.of(harness).find(|known| known.is_plain_folder(folder));
            if let Some(connection) = marked.or(plain) {
                let place = repository.map(|repository| as_text(repository.main_folder()));
                let moved_to =
                    place.filter(|place| marked.is_some() && *place != connection.folder);
                return Some(Found { connection, root: folder.to_owned(), moved_to });
            }
            if repository.is_some() {
                return None;
            }
        }
        None
    }

    pub fn of(&self, harness: Harness) -> impl Iterator<Item = &Connection> {
        self.connections.iter().filter(move |connection| connection.harness == harness)
    }

    pub fn has(&self, harness: Harness) -> bool {
        self.of(harness).next().is_some()
    }

    pub fn with_id(&self, id: &str) -> Option<&Connection> {
        self.connections.iter().find(|connection| connection.id.as_deref() == Some(id))
    }

    /// The connection that the repository's marker stands for, unless that was copied from another.
    pub fn of_marker(&self, repository: &Repository, marker: &Marker) -> Option<&Connection> {
        let connection = self.with_id(&marker.id()?)?;
        if connection.has_original_elsewhere(repository, marker) { None } else { Some(connection) }
    }

    fn marked(&self, harness: Harness, repository: &Repository) -> Option<&Connection> {
        let marked = |reach| self.of_marker(repository, &Marker::of(repository, harness, reach));
        marked(Reach::OneTree).or_else(|| marked(Reach::Repository))
    }

    /// Forgets the connection of the repository at `root`, or of that work tree alone.
    /// Returns its marker, if that holds an id of this home's.
    pub fn remove(
        &mut self,
        harness: Harness,
        root: &Path,
        repository: Option<&Repository>,
        reach: Reach,
    ) -> Option<Marker> {
        self.connections.retain(|known| known.harness != harness || !known.is_plain_folder(root));
        let marker = Marker::of(repository?, harness, reach);
        let id = marker.id().filter(|id| self.with_id(id).is_some())?;
        if self.of_marker(repository?, &marker).is_some() {
            self.connections.retain(|known| known.id.as_ref() != Some(&id));
        }
        Some(marker)
    }
}

/// A registry that cannot be read may have some.
pub fn has_connections(home: &Path) -> bool {
    !Registry::read(home).is_ok_and(|registry| registry.connections.is_empty())
}

impl Connection {
    pub fn is_plain_folder(&self, folder: &Path) -> bool {
        self.id.is_none() && self.folder == folder
    }

    /// Whether another repository is in the connection's folder, and has the same marker.
    fn has_original_elsewhere(&self, repository: &Repository, marker: &Marker) -> bool {
        let folder = on_disk(&self.folder);
        if is_same_path(&folder, repository.main_folder()) {
            return false;
        }
        let Ok(path) = real_path(&marker.path) else { return false };
        let Ok(name) = path.strip_prefix(&repository.common_dir) else { return false };
        // The folder of a bare repository is its Git folder.
        [folder.join(".git"), folder].into_iter().any(|git_dir| {
            let original = Marker { path: git_dir.join(name), git_dir };
            original.id() == self.id
        })
    }
}
