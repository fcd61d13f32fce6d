//! Hears of changed files.

use std::path::Path;
use std::sync::mpsc::{self, Receiver};

use notify::{Config, Event, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher as _};
use wakeline_core::{Code, Error, Result};

/// Dropping it closes its bell, which ends the thread that listens.
pub struct Watcher(RecommendedWatcher);

/// Rings when something has changed since it was last heard, so a burst of changes is one ring.
pub type Bell = Receiver<()>;

impl Watcher {
    pub fn new(matters: impl Fn(&Path) -> bool + Send + 'static) -> Result<(Watcher, Bell)> {
        let (ring, bell) = mpsc::sync_channel(1);
        let handler = move |event: notify::Result<Event>| {
            // A failure or an overflow may hide a change.
            let changed = match event {
                Ok(event) => event.need_rescan() || event.paths.iter().any(|path| matters(path)),
                Err(_) => true,
            };
            if changed {
                ring.try_send(()).ok();
            }
        };
        // Without the mask, our own reads would count as changes.
        let config = Config::default().with_event_kinds(EventKindMask::CORE);
        let watcher = RecommendedWatcher::new(handler, config).map_err(unwatchable)?;
        Ok((Watcher(watcher), bell))
    }

    /// Watches what is directly in a folder.
    pub fn add_folder(&mut self, folder: &Path) -> Result<()> {
        self.0.watch(folder, RecursiveMode::NonRecursive).map_err(unwatchable)
    }

    /// Watches a folder at every depth.
    pub fn add_tree(&mut self, folder: &Path) -> Result<()> {
        self.0.watch(folder, RecursiveMode::Recursive).map_err(unwatchable)
    }
}

fn unwatchable(cause: notify::Error) -> Error {
    Code::Unavailable.because(format!("changes cannot be watched: {cause}"))
}
