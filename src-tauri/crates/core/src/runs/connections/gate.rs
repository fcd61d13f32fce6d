//! Whether a hook or an MCP server was started in a connected folder. Nothing is opened or created for it.

use std::path::{Path, PathBuf};

use wakeline_harness::{Files, Harness};

use super::registry::{Reach, Registry};
use crate::kernel::prelude::*;

/// What a personal connection says of the runs in a folder.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Entrance {
    pub home: PathBuf,
    pub(super) harness: Harness,
    /// The peer that the connection names, or else the one that the project's settings name.
    pub peer: Option<String>,
    /// For a folder outside Git: the connected folder, which stands for a work tree's root.
    pub plain_root: Option<PathBuf>,
    /// The connection's id. None outside Git.
    pub(super) id: Option<String>,
    /// Where the repository is now, if the home has it elsewhere.
    #[serde(skip)]
    pub(super) moved_to: Option<PathBuf>,
}

impl Entrance {
    /// Whether the connection still stands, for a process that outlives its check at the gate.
    pub fn is_open(&self) -> bool {
        let Ok(registry) = Registry::read(&self.home) else { return false };
        registry.of(self.harness).any(|known| match &self.plain_root {
            Some(root) => known.is_plain_folder(root),
            None => known.id == self.id,
        })
    }
}

/// The homes that the harness's personal settings serve.
pub fn listed_homes(harness: Harness) -> Vec<PathBuf> {
    let launch = Files::personal(harness).hook_launch().unwrap_or_default();
    launch.if_connected.iter().map(PathBuf::from).collect()
}

/// Looks in each home for a connection of one of `harnesses` that covers `dir`.
/// One of that work tree alone comes before one of its whole repository.
pub fn find_entrance(homes: &[PathBuf], harnesses: &[Harness], dir: &Path) -> Option<Entrance> {
    let mut first = None;
    for home in homes {
        let registry = match Registry::read(home) {
            Ok(registry) => registry,
            Err(error) => {
                tracing::warn!("{error}");
                continue;
            }
        };
        for &harness in harnesses {
            let Some(found) = registry.find(harness, dir) else { continue };
            let mut peer = found.connection.peer.clone();
            if peer.is_none() {
                let shared = Files::shared(harness, &found.root).hook_launch();
                peer = shared.and_then(|launch| launch.peer);
            }
            let id = found.connection.id.clone();
            let plain_root = if id.is_none() { Some(found.root) } else { None };
            let moved_to = found.moved_to;
            let entrance = Entrance { home: home.clone(), harness, peer, plain_root, id, moved_to };
            if found.connection.reach == Reach::OneTree {
                return Some(entrance);
            }
            first.get_or_insert(entrance);
        }
    }
    first
}
