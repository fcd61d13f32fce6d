//! The home's list of personal connections, `connections.json`.
//!
//! It is a file beside the trail, because every hook of every folder on the machine consults it, and
//! must then leave the trail untouched. A repository is known by an id in its Git folder, which all
//! its work trees share and which moves with it. A folder outside Git is known by its path.

use std::path::{Path, PathBuf};
use std::{fs, io};

use wakeline_git::{Git, Repository};
use wakeline_harness::{Harness, Layouts};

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
    /// The main work tree as of the last `connect`, or the folder outside Git.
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
                return Some(Found { connection, root: folder.to_owned() });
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

    pub fn with_id(&self, id: &str) -> Option<&Connection> {
        self.connections.iter().find(|connection| connection.id.as_deref() == Some(id))
    }

    fn marked(&self, harness: Harness, repository: &Repository) -> Option<&Connection> {
        for reach in [Reach::OneTree, Reach::Repository] {
            if let Some(id) = Marker::of(repository, harness, reach).id()
                && let Some(connection) = self.with_id(&id)
            {
                return Some(connection);
            }
        }
        None
    }
}

impl Connection {
    pub fn is_plain_folder(&self, folder: &Path) -> bool {
        self.id.is_none() && self.folder == folder
    }
}
