//! The server in a folder that is not connected. It answers, so that its client reports no failure,
//! and offers no tool.

use rmcp::model::{
    GetPromptRequestParams, GetPromptResponse, GetPromptResult, Implementation, ListPromptsResult,
    PaginatedRequestParams, Prompt, PromptMessage, Role, ServerCapabilities, ServerConfig,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};
use wakeline_core::Result;
use wakeline_harness::Harness;

use super::failure;

const NOT_CONNECTED: &str = "Wakeline is not connected in this folder, and records nothing here.";

struct Idle {
    /// Gemini CLI reports a server that offers nothing at all as broken. A prompt costs no context.
    offers_prompt: bool,
}

impl ServerHandler for Idle {
    fn get_info(&self) -> ServerConfig {
        let capabilities = ServerCapabilities::builder().enable_prompts().enable_tools().build();
        ServerConfig::new(capabilities)
            .with_server_info(Implementation::new("wakeline", env!("CARGO_PKG_VERSION")))
    }

    async fn list_prompts(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListPromptsResult, ErrorData> {
        let mut prompts = Vec::new();
        if self.offers_prompt {
            prompts.push(Prompt::new("wakeline", Some(NOT_CONNECTED), None));
        }
        Ok(ListPromptsResult::with_all_items(prompts))
    }

    async fn get_prompt(
        &self,
        _: GetPromptRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<GetPromptResponse, ErrorData> {
        Ok(GetPromptResult::new(vec![PromptMessage::new_text(Role::User, NOT_CONNECTED)]).into())
    }
}

pub fn serve(harness: Option<Harness>) -> Result<()> {
    let idle = Idle { offers_prompt: harness == Some(Harness::Gemini) };
    let runtime =
        tokio::runtime::Builder::new_current_thread().enable_all().build().map_err(failure)?;
    runtime.block_on(async {
        if let Ok(service) = idle.serve(rmcp::transport::io::stdio_pipes()).await {
            let _however_it_ended = service.waiting().await;
        }
    });
    runtime.shutdown_background();
    Ok(())
}
