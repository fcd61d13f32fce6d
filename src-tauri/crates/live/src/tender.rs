//! The timed work that may wait on Git: looking at claims' sources and at work trees, and following
//! the watched repositories. What it writes is announced like anyone else's write.

use std::sync::Arc;
use std::sync::mpsc::RecvTimeoutError;
use std::time::Duration;

use wakeline_core::Result;

use crate::observer::Observer;
use crate::repositories::Followed;
use crate::team::Team;
use crate::timer::{LONGEST_WAIT, RETRY, Timer};
use crate::watcher::Bell;

pub struct Tender {
    observer: Observer,
    timer: Timer,
    followed: Followed,
}

impl Tender {
    pub fn new(team: Arc<Team>) -> Tender {
        let followed = Followed::new(team.clone());
        Tender { observer: Observer::new(team), timer: Timer::default(), followed }
    }

    /// Runs until the bell closes.
    pub fn run(mut self, home_changed: &Bell) {
        let mut wait = LONGEST_WAIT;
        while home_changed.recv_timeout(wait) != Err(RecvTimeoutError::Disconnected) {
            wait = self.look().unwrap_or_else(|error| {
                tracing::debug!("the home could not be tended: {error}");
                RETRY
            });
        }
    }

    /// Returns how long the next look can wait.
    fn look(&mut self) -> Result<Duration> {
        // The bell also rings for the tender's own notes on a work tree, which need no second round.
        let changed = self.observer.has_changed()?;
        let connection = self.observer.connection()?;
        let now = connection.now();
        if changed || self.timer.is_due(now) {
            self.timer.reset(now, connection.tend());
            self.followed.update(connection)?;
        }
        Ok(self.timer.wait(connection.now()))
    }
}
