//! The same tools, where a server runs them: at its own `/mcp`, or for `wakeline mcp --server`.

use rmcp::model::{
    CallToolRequestParams, CallToolResponse, ListToolsResult, PaginatedRequestParams, ServerConfig,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler};
use serde_json::Value;
use wakeline_core::{Receipt, Result};

use super::handler::{self, INSTRUCTIONS};
use super::results::{self, Form};

/// The way from a client to the server's operations.
pub trait Passage: Send + Sync + 'static {
    fn call(
        &self,
        operation: &'static str,
        request: Value,
        context: &RequestContext<RoleServer>,
    ) -> impl Future<Output = Result<Receipt>> + Send;
}

pub struct Relay<P>(pub P);

impl<P: Passage> ServerHandler for Relay<P> {
    fn get_info(&self) -> ServerConfig {
        handler::info(INSTRUCTIONS)
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        context: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(handler::list(&context))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let (tool, arguments) = handler::understand(request)?;
        let outcome = self.0.call(tool.operation.name, arguments, &context).await;
        Ok(results::of(tool, outcome, Vec::new(), Form::for_client(&context)).into())
    }
}
