//! A connection that can tell whether its home has changed since it last looked.

use std::sync::Arc;
use std::time::SystemTime;

use wakeline_core::{Result, Revision, Wakeline};

use crate::team::Team;

pub struct Observer {
    team: Arc<Team>,
    /// Its own, because a revision means something only to the connection that gave it.
    connection: Option<Wakeline>,
    seen: Option<HomeState>,
}

#[derive(PartialEq)]
struct HomeState {
    revision: Revision,
    config_saved_at: Option<SystemTime>,
}

impl Observer {
    pub fn new(team: Arc<Team>) -> Observer {
        Observer { team, connection: None, seen: None }
    }

    /// Opened on first use, so that a home which cannot be read yet is tried again.
    pub fn connection(&mut self) -> Result<&Wakeline> {
        let connection = match self.connection.take() {
            Some(connection) => connection,
            None => self.team.connect()?,
        };
        Ok(self.connection.insert(connection))
    }

    /// Whether the trail or the configuration differs from the last look. The first look says yes.
    pub fn has_changed(&mut self) -> Result<bool> {
        let config = self.team.home().join("config.toml");
        let config_saved_at = config.metadata().and_then(|file| file.modified()).ok();
        let revision = self.connection()?.revision()?;
        let state = Some(HomeState { revision, config_saved_at });
        let changed = state != self.seen;
        self.seen = state;
        Ok(changed)
    }
}
