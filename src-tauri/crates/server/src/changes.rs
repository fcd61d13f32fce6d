//! Word of each change to the home, as server-sent events, and of the end of a key.

use std::convert::Infallible;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use axum::Extension;
use axum::response::IntoResponse;
use futures_util::stream;
use tokio::sync::watch;
use tokio::time::{sleep, timeout};
use wakeline_live::Team;

use crate::locked;
use crate::served::Served;
use crate::visitor::Visitor;

/// A silent stream says this often that it lives, for proxies and for the page.
const HEARTBEAT: Duration = Duration::from_secs(10);
/// Cockpits together get one part in this many of a core, unless they would fall too far behind.
const READING_SHARE: u32 = 4;
const LONGEST_PAUSE: Duration = Duration::from_secs(3);

pub struct Changes {
    team: Arc<Team>,
    of_anything: watch::Sender<()>,
    keys_in_use: watch::Sender<Vec<String>>,
    /// Each open cockpit of an operator's holds a clone.
    operators: Arc<()>,
    time_read: Mutex<Duration>,
}

impl Changes {
    pub fn new(team: Arc<Team>) -> Changes {
        Changes {
            team,
            of_anything: watch::Sender::new(()),
            keys_in_use: watch::Sender::default(),
            operators: Arc::default(),
            time_read: Mutex::default(),
        }
    }

    /// It reads the home, so it must not run on a thread that speaks HTTP.
    pub fn announce(&self) {
        match self.team.with(|app| app.keys_in_use()) {
            Ok(in_use) if *self.keys_in_use.borrow() == in_use => {}
            // If they cannot be read, each stream finds that out for itself, and ends.
            in_use => drop(self.keys_in_use.send_replace(in_use.unwrap_or_default())),
        }
        self.redraw();
    }

    pub fn redraw(&self) {
        self.of_anything.send_replace(());
    }

    /// Counts the time that one of a cockpit's operations took.
    pub fn count_reading(&self, took: Duration) {
        *locked(&self.time_read) += took;
    }

    fn time_read(&self) -> Duration {
        *locked(&self.time_read)
    }

    /// Whether an operator has the cockpit open in a browser.
    pub fn has_operator(&self) -> bool {
        Arc::strong_count(&self.operators) > 1
    }
}

/// Resolves once the key is no longer known to be in use.
pub async fn revocation(served: Arc<Served>, key: String) {
    let mut keys = served.changes.keys_in_use.subscribe();
    while served.is_in_use(&key).await.unwrap_or(false) && keys.changed().await.is_ok() {}
}

/// `GET /changes`. It says only that something changed, so it is the same for every key. The first
/// event comes at once, and a slow reader hears of many changes as one.
pub async fn stream(Extension(visitor): Extension<Visitor>) -> impl IntoResponse {
    let changes = visitor.served.changes.clone();
    let mut heard = changes.of_anything.subscribe();
    heard.mark_changed();
    let _presence = visitor.is_operators_browser().then(|| changes.operators.clone());
    let read_before = changes.time_read();
    let listener = Listener { changes, heard, told_at: Instant::now(), read_before, _presence };
    let events = stream::unfold(listener, |mut listener| async move {
        let event = listener.next().await?;
        Some((Ok::<_, Infallible>(event), listener))
    });
    // Without the second, nginx would hold the events back.
    let headers = [("content-type", "text/event-stream"), ("x-accel-buffering", "no")];
    (headers, axum::body::Body::from_stream(events))
}

struct Listener {
    changes: Arc<Changes>,
    heard: watch::Receiver<()>,
    told_at: Instant,
    /// How long cockpits had spent reading by then.
    read_before: Duration,
    _presence: Option<Arc<()>>,
}

impl Listener {
    /// Each event has a cockpit read its screen again. The more that costs, the further apart they come.
    async fn next(&mut self) -> Option<&'static str> {
        match timeout(HEARTBEAT, self.heard.changed()).await {
            Ok(changed) => changed.ok()?,
            Err(_silent) => return Some(":\n\n"),
        }
        loop {
            let spent = self.changes.time_read().saturating_sub(self.read_before);
            let pause = (spent * READING_SHARE).min(LONGEST_PAUSE);
            let Some(rest) = pause.checked_sub(self.told_at.elapsed()) else { break };
            sleep(rest).await;
        }
        self.heard.mark_unchanged();
        self.told_at = Instant::now();
        self.read_before = self.changes.time_read();
        Some("data: changed\n\n")
    }
}
