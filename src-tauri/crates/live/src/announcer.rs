//! Tells of every change to a home, and appends lapses when they fall due. It must never run Git.

use std::sync::Arc;
use std::sync::mpsc::{RecvTimeoutError, SyncSender};
use std::thread;
use std::time::Duration;

use wakeline_core::Result;

use crate::keeper::OnChange;
use crate::observer::Observer;
use crate::team::Team;
use crate::timer::{LONGEST_WAIT, RETRY, Timer, Work};
use crate::watcher::Bell;

/// A write is heard before it is committed, and the commit itself touches no file. So each ring is
/// followed by more looks, from this far apart up to [`LAST_RECHECK`].
const FIRST_RECHECK: Duration = Duration::from_millis(4);
const LAST_RECHECK: Duration =
    if wakeline_host::TELLS_OF_EVERY_WRITE { LONGEST_WAIT } else { Duration::from_millis(250) };
/// The pause after each change, which bounds how often a busy team redraws the screen.
const SETTLE: Duration = Duration::from_millis(100);

pub struct Announcer {
    observer: Observer,
    lapses: Timer,
    on_change: OnChange,
    wake_tender: SyncSender<()>,
}

impl Announcer {
    pub fn new(team: Arc<Team>, on_change: OnChange, wake_tender: SyncSender<()>) -> Announcer {
        let observer = Observer::new(team);
        Announcer { observer, lapses: Timer::default(), on_change, wake_tender }
    }

    /// Runs until the bell closes.
    pub fn run(mut self, files_changed: &Bell) {
        let mut recheck = FIRST_RECHECK;
        loop {
            let wait = match self.look() {
                Ok(until_due) => until_due.min(recheck),
                Err(error) => {
                    tracing::debug!("the home could not be read: {error}");
                    // A failed open can itself ring the bell.
                    thread::sleep(RETRY);
                    recheck
                }
            };
            recheck = match files_changed.recv_timeout(wait) {
                Ok(()) => FIRST_RECHECK,
                Err(RecvTimeoutError::Timeout) => LAST_RECHECK.min(recheck * 2),
                Err(RecvTimeoutError::Disconnected) => return,
            };
        }
    }

    /// Returns how long the next look can wait.
    fn look(&mut self) -> Result<Duration> {
        let changed = self.observer.has_changed()?;
        if changed {
            (self.on_change)();
            thread::sleep(SETTLE);
            // A full channel means that the tender has been woken already.
            self.wake_tender.try_send(()).ok();
        }

        let connection = self.observer.connection()?;
        if changed || self.lapses.is_due(connection.now()) {
            let next_due = connection.lapse_due();
            // The clock is read afterwards, because a dead holder's lapse is dated when it is seen.
            if self.lapses.reset(connection.now(), next_due) == Work::LeftUndone {
                // What is overdue and could not be written is rendered as lapsed all the same.
                (self.on_change)();
            }
        }
        Ok(self.lapses.wait(connection.now()))
    }
}
