//! The same tools, where a server runs them: at its own `/mcp`, or for `wakeline mcp --server`.

use rmcp::model::{
    CallToolRequestParams, CallToolResponse, ListToolsResult, PaginatedRequestParams, ServerConfig,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler};
use serde_json::Value;
use wakeline_core::record::deeds::Record;
use wakeline_core::{Operation, Receipt, Result};

use super::handler::{self, INSTRUCTIONS};
use super::results::{self, Form};
use super::tools;

/// The way from a client to the server's operations.
pub trait Passage: Send + Sync + 'static {
    const QUEUES_RECORDS: bool = false;

    /// None means that it was queued.
    fn call(
        &self,
        operation: &'static str,
        request: Value,
        context: &RequestContext<RoleServer>,
    ) -> impl Future<Output = Result<Option<Receipt>>> + Send;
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
        let mut list = handler::list(&context);
        for tool in &mut list.tools {
            // A queued record has no receipt, and clients refuse an answer that its schema does not allow.
            if P::QUEUES_RECORDS && tools::name_of(Record::NAME) == Some(&*tool.name) {
                tool.output_schema = None;
            }
        }
        Ok(list)
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let (tool, arguments) = handler::understand(request)?;
        let form = Form::for_client(&context);
        let result = match self.0.call(tool.operation.name, arguments, &context).await.transpose() {
            Some(outcome) => results::of(tool, outcome, Vec::new(), form),
            None => results::queued(form),
        };
        Ok(result.into())
    }
}
