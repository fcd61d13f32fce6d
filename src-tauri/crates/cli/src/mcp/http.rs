//! MCP over streamable HTTP, at a server's `/mcp`. Each session of an agent's key is a run.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use axum::Router;
use axum::body::Body;
use axum::extract::Request;
use axum::http::request::Parts;
use axum::http::{Method, StatusCode};
use axum::response::{IntoResponse, Response};
use axum::routing::any;
use futures_util::StreamExt;
use rmcp::RoleServer;
use rmcp::service::RequestContext;
use rmcp::transport::streamable_http_server::session::local::LocalSessionManager;
use rmcp::transport::streamable_http_server::{StreamableHttpServerConfig, StreamableHttpService};
use serde_json::Value;
use tokio::sync::{broadcast, oneshot};
use tokio::time::sleep;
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
    let hang_ups = broadcast::Sender::new(SESSION_LIMIT);
    let for_sessions = hang_ups.clone();
    let open =
        move || Ok(Relay(Session { attended: OnceLock::new(), hang_ups: for_sessions.clone() }));
    let service = StreamableHttpService::new(open, sessions.clone(), config);
    let answer = move |request: Request| async move {
        let may_open =
            request.method() == Method::POST && !request.headers().contains_key(SESSION_HEADER);
        if may_open && sessions.sessions.read().await.len() >= SESSION_LIMIT {
            let cause = format!("the server has its limit of {SESSION_LIMIT} MCP sessions");
            let error = Code::Unavailable.because(cause);
            return Refusal::new(StatusCode::SERVICE_UNAVAILABLE, error).into_response();
        }
        let listener = Listener::of(&request, hang_ups);
        let response = service.handle(request).await.into_response();
        match listener {
            Some(listener) => listener.lasting_as(response),
            None => response,
        }
    };
    Router::new().route("/mcp", any(answer))
}

/// A client keeps a stream open to hear from the server. One that is closed or killed seldom ends
/// its session, so the end of that stream is the sign that it has gone.
struct Listener {
    session: String,
    hang_ups: broadcast::Sender<String>,
}

impl Listener {
    fn of(request: &Request, hang_ups: broadcast::Sender<String>) -> Option<Listener> {
        let session = request.headers().get(SESSION_HEADER)?.to_str().ok()?.to_owned();
        (request.method() == Method::GET).then(|| Listener { session, hang_ups })
    }

    fn lasting_as(self, response: Response) -> Response {
        response.map(|body| {
            Body::from_stream(body.into_data_stream().inspect(move |_| {
                let _kept_by_the_stream = &self;
            }))
        })
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        // It fails only when no session has a run.
        let _ = self.hang_ups.send(std::mem::take(&mut self.session));
    }
}

struct Session {
    /// The ids of the sessions whose clients have stopped listening.
    hang_ups: broadcast::Sender<String>,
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
        if let Some(session) = session
            && visitor.key.scope == KeyScope::Agent
        {
            self.attended.get_or_init(|| {
                let (attended, ended) = oneshot::channel();
                let hang_ups = self.hang_ups.subscribe();
                tokio::spawn(attend(visitor.clone(), run.clone(), session, ended, hang_ups));
                attended
            });
        }
        run
    }
}

/// A client that hangs up frees its peer. If it was only cut off, its next call takes that peer again.
async fn attend(
    visitor: Visitor,
    run: RemoteRun,
    session: String,
    mut ended: oneshot::Receiver<()>,
    mut hang_ups: broadcast::Receiver<String>,
) {
    loop {
        let (news, has_ended) = tokio::select! {
            _ = &mut ended => (News::Leaving, true),
            () = hang_up_of(&session, &mut hang_ups) => (News::Leaving, false),
            () = sleep(HEARTBEAT) => (News::Alive, false),
        };
        let report = Report::now(run.clone(), System.now().into(), news);
        if let Err(error) = visitor.report(report, Progress::default()).await {
            tracing::debug!("an MCP session's lease is left to lapse: {error}");
        }
        if has_ended {
            return;
        }
    }
}

async fn hang_up_of(session: &str, hang_ups: &mut broadcast::Receiver<String>) {
    // The routes keep the channel open, so an error means only that some were missed.
    while !hang_ups.recv().await.is_ok_and(|id| id == session) {
        tokio::task::yield_now().await;
    }
}

fn header(parts: &Parts, name: &str) -> Option<String> {
    Some(parts.headers.get(name)?.to_str().ok()?.to_owned())
}
