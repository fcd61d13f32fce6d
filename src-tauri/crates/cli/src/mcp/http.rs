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
use tokio::time::sleep;
use wakeline_core::kernel::KeyScope;
use wakeline_core::runs::agents::{Claimant, News, RemoteRun, Report};
use wakeline_core::team::leases::ProcessId;
use wakeline_core::{Code, Progress, Receipt, Result, Span};
use wakeline_host::{Host, System};
use wakeline_server::{Acting, Refusal, TOKEN_HEADER, Visitor};

use super::listeners::Listeners;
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
    let listeners = Listeners::default();
    let shared = listeners.clone();
    let open = move || Ok(Relay(Session { attended: OnceLock::new(), listeners: shared.clone() }));
    let service = StreamableHttpService::new(open, sessions.clone(), config);
    let answer = move |request: Request| async move {
        let session = request.headers().get(SESSION_HEADER).and_then(|id| id.to_str().ok());
        let may_open = request.method() == Method::POST && session.is_none();
        let listening = session.filter(|_| request.method() == Method::GET);
        let stream = listening.map(|session| listeners.add(session.to_owned()));
        if may_open && sessions.sessions.read().await.len() >= SESSION_LIMIT {
            let cause = format!("the server has its limit of {SESSION_LIMIT} MCP sessions");
            let error = Code::Unavailable.because(cause);
            return Refusal::new(StatusCode::SERVICE_UNAVAILABLE, error).into_response();
        }
        let response = service.handle(request).await.into_response();
        match stream {
            Some(stream) => stream.lasting_as(response),
            None => response,
        }
    };
    Router::new().route("/mcp", any(answer))
}

struct Session {
    listeners: Listeners,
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
            None => Acting::Claimed(Claimant::Mcp(Box::new(self.run_of(parts, visitor).await))),
        };
        let cancellation = context.ct.clone();
        let progress = Progress::withdrawn_when(move || cancellation.is_cancelled());
        visitor.call(acting, operation.to_owned(), request, progress).await.map(Some)
    }
}

impl Session {
    /// Clients without a session cannot be told apart, so those of one key and peer are one run.
    async fn run_of(&self, parts: &Parts, visitor: &Visitor) -> RemoteRun {
        let query = parts.uri.query().unwrap_or_default().as_bytes();
        let named = url::form_urlencoded::parse(query).find(|(name, _)| name == "peer");
        let peer = named.map(|(_, peer)| peer.into_owned());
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
        if let Some(session) = session
            && visitor.key.scope == KeyScope::Agent
            && self.attended.get().is_none()
        {
            // This may be the client that has just gone, started again for the same peer.
            self.listeners.settled().await;
            self.attended.get_or_init(|| {
                let (attended, ended) = oneshot::channel();
                let listeners = self.listeners.clone();
                tokio::spawn(attend(visitor.clone(), run.clone(), session, listeners, ended));
                attended
            });
        }
        run
    }
}

/// Keeps the run's lease alive, and frees it when its client has gone or its session ends.
async fn attend(
    visitor: Visitor,
    run: RemoteRun,
    session: String,
    listeners: Listeners,
    ended: oneshot::Receiver<()>,
) {
    let tell = async |news| {
        let report = Report::now(run.clone(), System.now().into(), news);
        if let Err(error) = visitor.report(report, Progress::default()).await {
            tracing::debug!("an MCP session's lease is left to lapse: {error}");
        }
    };
    let beat = async {
        loop {
            sleep(HEARTBEAT).await;
            tell(News::Alive).await;
        }
    };
    let see_off = async {
        loop {
            let _doubt = listeners.departure(&session).await;
            tell(News::Leaving).await;
        }
    };
    tokio::select! {
        _ = ended => {}
        () = beat => {}
        () = see_off => {}
    }
    tell(News::Leaving).await;
}

fn header(parts: &Parts, name: &str) -> Option<String> {
    Some(parts.headers.get(name)?.to_str().ok()?.to_owned())
}
