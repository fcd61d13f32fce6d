//! What the window is showing: the operator's team, or the sample team in its place.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use tauri::AppHandle;
use wakeline_core::sample::MakeSample;
use wakeline_core::{Caller, Progress, Result};

use crate::keeper;
use crate::team::{Team, locked};
use crate::watcher::Watcher;

pub struct Cockpit {
    app: AppHandle,
    home: PathBuf,
    shown: Mutex<Shown>,
    /// A flag for each running call that can be cancelled.
    running: Mutex<HashMap<u32, Arc<AtomicBool>>>,
}

struct Shown {
    team: Arc<Team>,
    _keeper: Watcher,
}

impl Shown {
    fn new(app: &AppHandle, team: Team) -> Result<Shown> {
        let team = Arc::new(team);
        Ok(Shown { _keeper: keeper::start(app.clone(), team.clone())?, team })
    }
}

impl Cockpit {
    pub fn new(app: AppHandle, home: PathBuf) -> Result<Cockpit> {
        let shown = Mutex::new(Shown::new(&app, Team::new(home.clone()))?);
        Ok(Cockpit { app, home, shown, running: Mutex::default() })
    }

    pub fn team(&self) -> Arc<Team> {
        locked(&self.shown).team.clone()
    }

    pub fn show_own(&self) -> Result<()> {
        self.show(Team::new(self.home.clone()))
    }

    pub fn show_sample(&self) -> Result<()> {
        let made = self
            .team()
            .with(|app| app.run(&Caller::default(), MakeSample {}, &Progress::default()))?;
        self.show(Team::new(made.data.home))
    }

    pub fn shows_sample(&self) -> bool {
        self.team().home() != self.home
    }

    fn show(&self, team: Team) -> Result<()> {
        *locked(&self.shown) = Shown::new(&self.app, team)?;
        Ok(())
    }

    /// Runs `work` with a flag that `cancel(id)` raises.
    pub fn cancellable<T>(&self, id: u32, work: impl FnOnce(Arc<AtomicBool>) -> T) -> T {
        let cancelled = locked(&self.running).entry(id).or_default().clone();
        let outcome = work(cancelled);
        locked(&self.running).remove(&id);
        outcome
    }

    pub fn cancel(&self, id: u32) {
        if let Some(cancelled) = locked(&self.running).get(&id) {
            cancelled.store(true, Ordering::Relaxed);
        }
    }
}
