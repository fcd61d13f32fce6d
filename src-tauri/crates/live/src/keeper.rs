//! Starts the two threads that keep a home current. The announcer tells of changes, and runs no Git.
//! The tender does the work that may wait on Git, so a slow repository holds up only the tender.

use std::sync::{Arc, mpsc};
use std::thread;

use wakeline_core::Result;

use crate::announcer::Announcer;
use crate::team::Team;
use crate::tender::Tender;
use crate::watcher::Watcher;

/// Called when what a read would answer may have changed. Later changes wait until it returns.
pub type OnChange = Arc<dyn Fn() + Send + Sync>;

/// Keeps a home current until it is dropped.
pub struct Keeper {
    /// Dropping it ends the announcer, which ends the tender.
    _watcher: Watcher,
}

impl Keeper {
    /// The home's folder must exist.
    pub fn start(team: Arc<Team>, on_change: OnChange) -> Result<Keeper> {
        let (mut watcher, files_changed) = Watcher::new(|_| true)?;
        watcher.add_folder(team.home())?;

        let (wake_tender, home_changed) = mpsc::sync_channel(1);
        let announcer = Announcer::new(team.clone(), on_change, wake_tender);
        let tender = Tender::new(team);
        thread::spawn(move || announcer.run(&files_changed));
        thread::spawn(move || tender.run(&home_changed));
        Ok(Keeper { _watcher: watcher })
    }
}
