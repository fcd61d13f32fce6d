//! Which team is shown and kept current: the operator's, or the sample team in its place.

use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use wakeline_core::custody::sample::MakeSample;
use wakeline_core::{Caller, Progress, Result};

use crate::keeper::{Keeper, OnChange};
use crate::locked;
use crate::team::Team;

pub struct Cockpit {
    own_home: PathBuf,
    on_change: OnChange,
    shown: Mutex<Shown>,
}

struct Shown {
    team: Arc<Team>,
    _keeper: Keeper,
}

impl Shown {
    fn new(home: PathBuf, on_change: OnChange) -> Result<Shown> {
        let team = Arc::new(Team::new(home));
        let keeper = Keeper::start(team.clone(), on_change)?;
        Ok(Shown { team, _keeper: keeper })
    }
}

impl Cockpit {
    /// `on_change` hears of changes to whichever team is shown.
    pub fn new(home: PathBuf, on_change: OnChange) -> Result<Cockpit> {
        let shown = Shown::new(home.clone(), on_change.clone())?;
        Ok(Cockpit { own_home: home, on_change, shown: Mutex::new(shown) })
    }

    pub fn team(&self) -> Arc<Team> {
        locked(&self.shown).team.clone()
    }

    pub fn show_own(&self) -> Result<()> {
        self.show(self.own_home.clone())
    }

    pub fn show_sample(&self) -> Result<()> {
        let team = self.team();
        let made =
            team.with(|app| app.run(&Caller::Operator, MakeSample {}, &Progress::default()))?;
        self.show(made.data.home)
    }

    pub fn shows_sample(&self) -> bool {
        self.team().home() != self.own_home
    }

    fn show(&self, home: PathBuf) -> Result<()> {
        let shown = Shown::new(home, self.on_change.clone())?;
        *locked(&self.shown) = shown;
        Ok(())
    }
}
