//! Word of each change to the home, as server-sent events, and of the end of a key.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use axum::Extension;
use axum::response::IntoResponse;
use futures_util::stream;
use tokio::sync::watch;
use wakeline_live::Team;

use crate::served::Served;
use crate::visitor::Visitor;

/// A silent stream says this often that it lives, for proxies and for the page.
const HEARTBEAT: Duration = Duration::from_secs(10);

pub struct Changes {
    team: Arc<Team>,
    of_anything: watch::Sender<()>,
    keys_in_use: watch::Sender<Vec<String>>,
    /// Each open cockpit of an operator's holds a clone.
    operators: Arc<()>,
}

impl Changes {
    pub fn new(team: Arc<Team>) -> Changes {
        Changes {
            team,
            of_anything: watch::Sender::new(()),
            keys_in_use: watch::Sender::default(),
            operators: Arc::default(),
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
    let mut changes = visitor.served.changes.of_anything.subscribe();
    changes.mark_changed();
    let presence = visitor.is_operators_browser().then(|| visitor.served.changes.operators.clone());
    let events = stream::unfold((changes, presence), |(mut changes, presence)| async move {
        let event = match tokio::time::timeout(HEARTBEAT, changes.changed()).await {
            Ok(Ok(())) => "data: changed\n\n",
            Ok(Err(_stopped)) => return None,
            Err(_silent) => ":\n\n",
        };
        Some((Ok::<_, Infallible>(event), (changes, presence)))
    });
    // Without the second, nginx would hold the events back.
    let headers = [("content-type", "text/event-stream"), ("x-accel-buffering", "no")];
    (headers, axum::body::Body::from_stream(events))
}
