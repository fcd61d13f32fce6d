//! MCP over streamable HTTP, at a server's `/mcp`. Each session of an agent's key is a run.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use axum::Router;
use axum::extract::Request;
use axum::http::request::Parts;
use axum::http::{Method, StatusCode};
use axum::response::IntoResponse;
use axum::routing::any;
use rmcp::RoleServer;
use rmcp::service::RequestContext;
use rmcp::transport::streamable_http_server::session::local::LocalSessionManager;
use rmcp::transport::streamable_http_server::{StreamableHttpServerConfig, StreamableHttpService};
use serde_json::Value;
use tokio::sync::oneshot;
use tokio::time::timeout;
use wakeline_core::kernel::KeyScope;
use wakeline_core::runs::agents::{Claimant, News, RemoteRun, Report};
use wakeline_core::team::leases::ProcessId;
use wakeline_core::{Code, Progress, Receipt, Result, Span};
use wakeline_host::{Host, System};
use wakeline_server::{Acting, Refusal, TOKEN_HEADER, Visitor};

use super::relay::{Passage, Relay};

const SESSION_HEADER: &str = "mcp-session-id";
const SESSION_LIMIT: usize = 512;
/// A session renews its lease this often, so that one which a restart has ended is soon free again.
const HEARTBEAT: Duration = Duration::from_secs(20);
const SESSION_TTL: Span = Span::minutes(1);
/// Without a session, only a call renews the lease.
const SESSIONLESS_TTL: Span = Span::minutes(15);

pub fn routes() -> Router {
    let sessions = Arc::new(LocalSessionManager::default());
    // The server has checked Host and Origin already, against its own address.
    let config = StreamableHttpServerConfig::default().disable_allowed_hosts();
    let service =
        StreamableHttpService::new(|| Ok(Relay(Session::default())), sessions.clone(), config);
    let answer = move |request: Request| async move {
        let may_open =
            request.method() == Method::POST && !request.headers().contains_key(SESSION_HEADER);
        if may_open && sessions.sessions.read().await.len() >= SESSION_LIMIT {
            let cause = format!("the server has its limit of {SESSION_LIMIT} MCP sessions");
            let error = Code::Unavailable.because(cause);
            return Refusal::new(StatusCode::SERVICE_UNAVAILABLE, error).into_response();
        }
        service.handle(request).await.into_response()
    };
    Router::new().route("/mcp", any(answer))
}

#[derive(Default)]
struct Session {
    /// There from its first call. It is dropped with the session, which ends the run.
    attended: OnceLock<oneshot::Sender<()>>,
}

impl Passage for Session {
    async fn call(
        &self,
        operation: &'static str,
        request: Value,
        context: &RequestContext<RoleServer>,
    ) -> Result<Option<Receipt>> {
        let parts = context.extensions.get::<Parts>();
        let visitor = parts.and_then(|parts| parts.extensions.get::<Visitor>());
        let (Some(parts), Some(visitor)) = (parts, visitor) else {
            return Err(Code::Denied.because("this call came with no key"));
        };
        let acting = match header(parts, TOKEN_HEADER) {
            Some(token) => Acting::Token(token),
            None => Acting::Claimed(Claimant::Mcp(Box::new(self.run_of(parts, visitor)))),
        };
        let cancellation = context.ct.clone();
        let progress = Progress::withdrawn_when(move || cancellation.is_cancelled());
        visitor.call(acting, operation.to_owned(), request, progress).await.map(Some)
    }
}

impl Session {
    /// Clients without a session cannot be told apart, so those of one key and peer are one run.
    fn run_of(&self, parts: &Parts, visitor: &Visitor) -> RemoteRun {
        let mut query =
            url::form_urlencoded::parse(parts.uri.query().unwrap_or_default().as_bytes());
        let peer = query.find(|(name, _)| name == "peer").map(|(_, peer)| peer.into_owned());
        let session = header(parts, SESSION_HEADER);
        let (started, ttl) = match &session {
            Some(session) => (format!("session {session}"), SESSION_TTL),
            None => (format!("as {}", peer.as_deref().unwrap_or("any")), SESSIONLESS_TTL),
        };
        let run = RemoteRun {
            peer,
            ttl: Some(ttl),
            ..RemoteRun::of_process(ProcessId { pid: 0, started })
        };
        if session.is_some() && visitor.key.scope == KeyScope::Agent {
            self.attended.get_or_init(|| {
                let (attended, ended) = oneshot::channel();
                tokio::spawn(attend(visitor.clone(), run.clone(), ended));
                attended
            });
        }
        run
    }
}

async fn attend(visitor: Visitor, run: RemoteRun, mut ended: oneshot::Receiver<()>) {
    loop {
        let has_ended = timeout(HEARTBEAT, &mut ended).await.is_ok();
        let news = if has_ended { News::Leaving } else { News::Alive };
        let report = Report::now(run.clone(), System.now().into(), news);
        if let Err(error) = visitor.report(report, Progress::default()).await {
            tracing::debug!("an MCP session's lease is left to lapse: {error}");
        }
        if has_ended {
            return;
        }
    }
}

fn header(parts: &Parts, name: &str) -> Option<String> {
    Some(parts.headers.get(name)?.to_str().ok()?.to_owned())
}
