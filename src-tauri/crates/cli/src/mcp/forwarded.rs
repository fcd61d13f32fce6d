//! `wakeline mcp` on a machine that reports to a server. Each call goes there, as the run of its harness.

use std::sync::Arc;

use rmcp::service::RequestContext;
use rmcp::{RoleServer, ServiceExt};
use serde_json::{Value, json};
use wakeline_core::runs::agents::Arrival;
use wakeline_core::{Receipt, Result};
use wakeline_harness::codex;
use wakeline_host::stop_signal;

use super::relay::{Passage, Relay};
use super::{failure, input};
use crate::remote::{RemoteCalls, Station};

struct ToServer(Arc<RemoteCalls>);

impl Passage for ToServer {
    const QUEUES_RECORDS: bool = true;

    async fn call(
        &self,
        operation: &'static str,
        request: Value,
        context: &RequestContext<RoleServer>,
    ) -> Result<Option<Receipt>> {
        let session = codex::session_of_call(&json!(context.meta)).map(str::to_owned);
        let calls = self.0.clone();
        let answered = tokio::task::spawn_blocking(move || calls.call(session, operation, request));
        answered.await.map_err(failure)?
    }
}

pub fn serve(station: Station, arrival: Arrival) -> Result<()> {
    let calls = Arc::new(RemoteCalls::new(station, arrival)?);
    let runtime =
        tokio::runtime::Builder::new_current_thread().enable_all().build().map_err(failure)?;
    let outcome = runtime.block_on(async {
        let stopped = stop_signal().map_err(failure)?;
        let (stdin, stdout) = rmcp::transport::io::stdio_pipes();
        let conversing = async {
            let relay = Relay(ToServer(calls.clone()));
            if let Ok(service) = relay.serve((input::mended(stdin), stdout)).await {
                let _however_it_ended = service.waiting().await;
            }
        };
        tokio::select! {
            () = conversing => {}
            () = stopped => {}
        }
        Ok(())
    });
    // A read of standard input cannot be cancelled, and must not keep the process alive.
    runtime.shutdown_background();
    calls.leave().and(outcome)
}
