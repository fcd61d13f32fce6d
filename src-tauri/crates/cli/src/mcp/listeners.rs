//! Tells when an HTTP client has gone. One that is closed or killed seldom ends its session, but the
//! stream on which it listens to the server ends with it.

use std::sync::Arc;
use std::time::Duration;

use axum::body::Body;
use axum::response::Response;
use futures_util::StreamExt;
use tokio::sync::{OwnedRwLockReadGuard, RwLock, watch};
use tokio::time::timeout;

/// A client that was only cut off opens its stream again after three seconds.
const GRACE: Duration = Duration::from_secs(6);

#[derive(Clone, Default)]
pub struct Listeners {
    /// The session of each open stream.
    open: watch::Sender<Vec<String>>,
    /// Shared by those who wait to see whether a client comes back.
    doubts: Arc<RwLock<()>>,
}

impl Listeners {
    /// The session counts as listening until the stream is dropped.
    pub fn add(&self, session: String) -> Stream {
        self.open.send_modify(|open| open.push(session.clone()));
        Stream { session, listeners: self.clone() }
    }

    /// Waits until the session has listened, stopped, and not come back. The doubt lasts until the
    /// caller drops it.
    pub async fn departure(&self, session: &String) -> OwnedRwLockReadGuard<()> {
        loop {
            self.until_listening(session, true).await;
            self.until_listening(session, false).await;
            let doubt = self.doubts.clone().read_owned().await;
            if timeout(GRACE, self.until_listening(session, true)).await.is_err() {
                return doubt;
            }
        }
    }

    /// Waits until each client that has just stopped listening is back, or known to be gone.
    pub async fn settled(&self) {
        drop(self.doubts.write().await);
    }

    async fn until_listening(&self, session: &String, wanted: bool) {
        let mut changes = self.open.subscribe();
        // It cannot fail while `self` holds the sender.
        let _ = changes.wait_for(|open| open.contains(session) == wanted).await;
    }
}

pub struct Stream {
    session: String,
    listeners: Listeners,
}

impl Stream {
    pub fn lasting_as(self, response: Response) -> Response {
        response.map(|body| {
            Body::from_stream(body.into_data_stream().inspect(move |_| {
                let _dropped_with_the_body = &self;
            }))
        })
    }
}

impl Drop for Stream {
    fn drop(&mut self) {
        self.listeners.open.send_modify(|open| {
            if let Some(index) = open.iter().position(|session| *session == self.session) {
                open.swap_remove(index);
            }
        });
    }
}

#[cfg(test)]
mod tests {
    use futures_util::FutureExt;

    use super::*;

    #[tokio::test]
    async fn a_client_that_is_cut_off_is_in_doubt_until_it_is_back() {
        let (listeners, session) = (Listeners::default(), "one".to_owned());
        let mut departure = Box::pin(listeners.departure(&session));
        let mut has_gone = || departure.as_mut().now_or_never().is_some();
        let is_settled = || listeners.doubts.try_write().is_ok();

        let stream = listeners.add(session.clone());
        assert!(!has_gone() && is_settled());
        drop(stream);
        assert!(!has_gone() && !is_settled());
        let _stream = listeners.add(session.clone());
        assert!(!has_gone() && is_settled());
    }
}
