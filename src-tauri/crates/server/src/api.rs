//! `POST /api/NAME`, which runs an operation, `POST /runs` and the health check.

use std::sync::Arc;
use std::time::Duration;

use axum::body::{Body, Bytes};
use axum::extract::{Path, State};
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::{Extension, Json};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use wakeline_core::kernel::Fault;
use wakeline_core::runs::agents::Answer;
use wakeline_core::{Caller, Code, Error, Progress, Result, Wakeline};

use crate::BODY_LIMIT;
use crate::refusal::Refusal;
use crate::served::Served;
use crate::visitor::{Acting, Visitor};

/// Acts as the peer that was given this token.
pub const TOKEN_HEADER: &str = "wakeline-token";
/// Says which run a call comes from, as JSON in hex.
pub const CLAIMANT_HEADER: &str = "wakeline-claimant";

const BODY_PATIENCE: Duration = Duration::from_secs(30);

/// Runs the operation of this name, and words its receipt as the command line does.
pub type Render = fn(&Wakeline, &Caller, &str, Value) -> Result<String>;

pub async fn read_whole(headers: &HeaderMap, body: Body) -> Result<Bytes, Refusal> {
    let too_large =
        || Code::TooLarge.because(format!("a request may have at most {BODY_LIMIT} bytes"));
    let announced = text_of(headers, "content-length").and_then(|length| length.parse().ok());
    if announced > Some(BODY_LIMIT) {
        return Err(too_large().into());
    }
    match tokio::time::timeout(BODY_PATIENCE, axum::body::to_bytes(body, BODY_LIMIT)).await {
        // If its sender has gone instead, nobody reads the reason.
        Ok(read) => Ok(read.map_err(|_| too_large())?),
        Err(_) => {
            let cause = format!("the request did not arrive within {}s", BODY_PATIENCE.as_secs());
            Err(Refusal::new(StatusCode::REQUEST_TIMEOUT, Code::Invalid.because(cause)))
        }
    }
}

fn text_of<'h>(headers: &'h HeaderMap, name: &str) -> Option<&'h str> {
    headers.get(name)?.to_str().ok()
}

pub async fn call(
    Extension(visitor): Extension<Visitor>,
    Path(operation): Path<String>,
    headers: HeaderMap,
    body: Bytes,
) -> Result<Response, Refusal> {
    let request = if body.is_empty() { json!({}) } else { parse(&body)? };
    let acting = acting(&headers)?;
    if text_of(&headers, header::ACCEPT.as_str()) == Some("text/plain") {
        let page = visitor.operate(acting, operation, request, visitor.served.render).await?;
        return Ok(page.into_response());
    }
    // This is dropped when the sender goes, and long work then stops at its next report.
    let waiting = Arc::new(());
    let listener = Arc::downgrade(&waiting);
    let progress = Progress::new(move |_, _| listener.strong_count() > 0);
    let receipt = visitor.call(acting, operation, request, progress).await?;
    drop(waiting);
    Ok(Json(receipt).into_response())
}

fn acting(headers: &HeaderMap) -> Result<Acting> {
    if let Some(token) = headers.get(TOKEN_HEADER) {
        return Ok(Acting::Token(String::from_utf8_lossy(token.as_bytes()).into_owned()));
    }
    let Some(claimant) = headers.get(CLAIMANT_HEADER) else { return Ok(Acting::AsKey) };
    let json = hex::decode(claimant.as_bytes()).unwrap_or_default();
    Ok(Acting::Claimed(parse(&json).map_err(|error| error.within(CLAIMANT_HEADER))?))
}

pub fn parse<T: DeserializeOwned>(json: &[u8]) -> Result<T> {
    serde_json::from_slice(json)
        .map_err(|cause| Code::Invalid.because(format!("the request cannot be read: {cause}")))
}

/// `POST /runs`, by a hook or a courier. Its sender will send it again if it has stopped waiting.
pub async fn report(
    Extension(visitor): Extension<Visitor>,
    body: Bytes,
) -> Result<Json<Answer>, Refusal> {
    let waiting = Arc::new(());
    let listener = Arc::downgrade(&waiting);
    let progress = Progress::withdrawn_when(move || listener.strong_count() == 0);
    let heard = visitor.report(parse(&body)?, progress).await;
    drop(waiting);
    match heard {
        // Sending it again would fail again, and hold up every report behind it.
        Err(error) if error.fault == Some(Fault::Rejected) => {
            Err(Error { code: Code::Invalid, ..error }.into())
        }
        heard => Ok(Json(heard?)),
    }
}

/// `GET /health` needs no key, so it says only whether the trail can be read.
pub async fn health(State(served): State<Arc<Served>>) -> Result<Json<Value>, Refusal> {
    if let Err(error) = served.with(|app| app.head()).await {
        tracing::warn!("{error}");
        return Err(Code::Unavailable.because("the server cannot read its trail").into());
    }
    Ok(Json(json!({"status": "ok"})))
}
