//! Whether a hook or an MCP server was started in a connected folder. Nothing is opened or created for it.

use std::path::{Path, PathBuf};

use wakeline_harness::{Files, Harness};

use super::registry::Registry;

/// What a personal connection says of the runs in a folder.
pub struct Entrance {
    pub home: PathBuf,
    /// The peer that the connection names, or else the one that the project's settings name.
    pub peer: Option<String>,
    /// For a folder outside Git: the connected folder, which stands for a work tree's root.
    pub plain_root: Option<PathBuf>,
    /// The connection's id. None outside Git.
    pub(super) id: Option<String>,
}

/// Looks in each home for a connection of one of `harnesses` that covers `dir`.
pub fn find_entrance(homes: &[PathBuf], harnesses: &[Harness], dir: &Path) -> Option<Entrance> {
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
            return Some(Entrance { home: home.clone(), peer, plain_root, id });
        }
    }
    None
}
