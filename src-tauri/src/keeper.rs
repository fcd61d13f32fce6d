//! Keeps the window current: tells it of every write, and appends lapses when they fall due.

use std::sync::Arc;
use std::sync::mpsc::RecvTimeoutError;
use std::thread;
use std::time::{Duration, SystemTime};

use notify::RecursiveMode;
use tauri::{AppHandle, Emitter};
use wakeline_core::{Code, Result, Revision, Time, Wakeline};

use crate::repositories::Followed;
use crate::team::Team;
use crate::watcher::{Bell, Watcher};

/// A write is heard before it is committed, and the commit itself touches no file. So each ring is
/// followed by more looks, from this far apart up to [`IDLE`].
const FIRST_RECHECK: Duration = Duration::from_millis(4);
/// Timers stand still while the machine sleeps, so no wait may be long.
const IDLE: Duration = Duration::from_secs(15);
/// The pause after each change, which bounds how often a busy team redraws the screen.
const SETTLE: Duration = Duration::from_millis(100);
/// The pause after a lapse that could not be written.
const RETRY: Duration = Duration::from_secs(2);

/// Runs until the watcher is dropped.
pub fn start(app: AppHandle, team: Arc<Team>) -> Result<Watcher> {
    let (mut watcher, bell) = Watcher::new(|_| true)?;
    watcher.add(team.home(), RecursiveMode::NonRecursive)?;
    let followed = Followed::new(team.clone());
    let keeper = Keeper { app, followed, team, connection: None, seen: None, due: None };
    thread::spawn(move || keeper.run(&bell));
    Ok(watcher)
}

struct Keeper {
    app: AppHandle,
    team: Arc<Team>,
    followed: Followed,
    /// Its own, because a revision means something only to the connection that gave it.
    connection: Option<Wakeline>,
    /// With the time at which the configuration was last saved.
    seen: Option<(Revision, Option<SystemTime>)>,
    due: Option<Time>,
}

impl Keeper {
    fn run(mut self, bell: &Bell) {
        let mut recheck = FIRST_RECHECK;
        loop {
            let until_due = self.look().unwrap_or_else(|error| {
                tracing::debug!("the home could not be tended: {error}");
                thread::sleep(RETRY);
                None
            });
            recheck = match bell.recv_timeout(until_due.map_or(recheck, |due| due.min(recheck))) {
                Ok(()) => FIRST_RECHECK,
                Err(RecvTimeoutError::Timeout) => IDLE.min(recheck * 2),
                Err(RecvTimeoutError::Disconnected) => return,
            };
        }
    }

    /// Returns how long it is until something falls due.
    fn look(&mut self) -> Result<Option<Duration>> {
        let connection = match &self.connection {
            Some(connection) => connection,
            None => self.connection.insert(self.team.connect()?),
        };
        let saved =
            self.team.home().join("config.toml").metadata().and_then(|file| file.modified());
        let revision = Some((connection.revision()?, saved.ok()));
        let changed = revision != self.seen;
        if changed {
            self.seen = revision;
            announce_change(&self.app);
            thread::sleep(SETTLE);
        }
        let began = connection.now();
        if changed || self.due.is_some_and(|due| due <= began) {
            self.due = connection.tend().inspect_err(|error| {
                // A lock passes without any change, so the next look must try again.
                if error.code == Code::Unavailable {
                    self.due = Some(began);
                }
                // What is overdue and could not be written is rendered as lapsed all the same.
                announce_change(&self.app);
            })?;
            if self.due.is_some_and(|due| due <= began) {
                announce_change(&self.app);
                thread::sleep(RETRY);
            }
            self.followed.update(connection)?;
        }
        Ok(self.due.map(|due| due.since(connection.now())))
    }
}

/// Makes the page read again what it shows.
fn announce_change(app: &AppHandle) {
    app.emit("changed", ())
        .unwrap_or_else(|cause| tracing::warn!("the window missed a change: {cause}"));
}
