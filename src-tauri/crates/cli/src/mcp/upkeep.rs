//! Keeps the lease alive for as long as a client is there.

use std::time::Duration;

use rmcp::model::{PingRequest, ServerRequest};
use rmcp::{Peer, RoleServer, ServiceError};
use tokio::time::{sleep, timeout};

use super::handler::Handler;

const LONGEST_PAUSE: Duration = Duration::from_secs(20);
const PING_LIMIT: Duration = Duration::from_secs(10);

/// Returns when the harness has gone, even if something else keeps standard input open.
pub async fn until_orphaned(handler: &Handler, client: &Peer<RoleServer>) {
    while !handler.with(|server| server.is_orphan()).await {
        let mut pause = LONGEST_PAUSE;
        if let Ok(Some((ttl, renewal_is_due))) = handler.with(|server| server.upkeep()).await {
            if renewal_is_due {
                renew_if_attended(handler, client).await;
            }
            pause = pause.min(ttl.duration() / 6);
        }
        sleep(pause).await;
    }
}

/// Only a client that shows a sign of life keeps the lease.
async fn renew_if_attended(handler: &Handler, client: &Peer<RoleServer>) {
    let attended = handler.was_called() || answers(client).await;
    if attended && let Err(error) = handler.with(|server| server.renew()).await {
        tracing::warn!("the lease was not renewed: {error}");
    }
}

/// A refusal is an answer too. A connection that was abandoned gives none.
async fn answers(client: &Peer<RoleServer>) -> bool {
    let ping = client.send_request(ServerRequest::PingRequest(PingRequest::default()));
    matches!(timeout(PING_LIMIT, ping).await, Ok(Ok(_) | Err(ServiceError::McpError(_))))
}
