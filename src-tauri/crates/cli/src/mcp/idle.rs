//! The server in a folder that is not connected. It answers, so that its client reports no failure,
//! and offers no tool.

use rmcp::model::{Implementation, ServerCapabilities, ServerConfig};
use rmcp::{ServerHandler, ServiceExt};
use wakeline_core::Result;

use super::failure;

struct Idle;

impl ServerHandler for Idle {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("wakeline", env!("CARGO_PKG_VERSION")))
    }
}

pub fn serve() -> Result<()> {
    let runtime =
        tokio::runtime::Builder::new_current_thread().enable_all().build().map_err(failure)?;
    runtime.block_on(async {
        if let Ok(service) = Idle.serve(rmcp::transport::io::stdio_pipes()).await {
            let _however_it_ended = service.waiting().await;
        }
    });
    runtime.shutdown_background();
    Ok(())
}
