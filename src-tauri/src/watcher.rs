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
            if event.map_or(true, |event| {
                event.need_rescan() || event.paths.iter().any(|path| matters(path))
            }) {
                ring.try_send(()).ok();
            }
        };
        // Without the mask, our own reads would count as changes.
        let config = Config::default().with_event_kinds(EventKindMask::CORE);
        Ok((Watcher(RecommendedWatcher::new(handler, config).map_err(unwatchable)?), bell))
    }

    pub fn add(&mut self, folder: &Path, depth: RecursiveMode) -> Result<()> {
        self.0.watch(folder, depth).map_err(unwatchable)
    }
}

fn unwatchable(cause: notify::Error) -> Error {
    Code::Unavailable.because(format!("changes cannot be watched: {cause}"))
}
