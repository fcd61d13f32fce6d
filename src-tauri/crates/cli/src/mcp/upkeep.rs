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
        let upkeep = handler.with(|server| server.upkeep()).await.ok().flatten();
        if upkeep.is_some_and(|(_, due)| due)
            && (handler.was_called() || answers(client).await)
            && let Err(error) = handler.with(|server| server.renew()).await
        {
            tracing::warn!("the lease was not renewed: {error}");
        }
        sleep(upkeep.map_or(LONGEST_PAUSE, |(ttl, _)| LONGEST_PAUSE.min(ttl.duration() / 6))).await;
    }
}

/// A refusal is an answer too. A connection that was abandoned gives none.
async fn answers(client: &Peer<RoleServer>) -> bool {
    let ping = client.send_request(ServerRequest::PingRequest(PingRequest::default()));
    matches!(timeout(PING_LIMIT, ping).await, Ok(Ok(_) | Err(ServiceError::McpError(_))))
}
