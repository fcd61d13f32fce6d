//! `POST /api/NAME`, which runs an operation, and the health check.

use std::sync::Arc;
use std::time::Duration;

use axum::body::{Body, Bytes};
use axum::extract::{Path, State};
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::{Extension, Json};
use serde_json::{Value, json};
use wakeline_core::{Caller, Code, Progress, Result, Wakeline};

use crate::refusal::Refusal;
use crate::served::Served;
use crate::visitor::Visitor;
use crate::{BODY_LIMIT, policy};

/// Acts as the peer that was given this token.
pub const TOKEN_HEADER: &str = "wakeline-token";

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
    let request = if body.is_empty() {
        json!({})
    } else {
        serde_json::from_slice(&body)
            .map_err(|cause| Code::Invalid.because(format!("the request is not JSON: {cause}")))?
    };
    let caller = visitor.caller().or_token(text_of(&headers, TOKEN_HEADER).map(str::to_owned));
    if text_of(&headers, header::ACCEPT.as_str()) == Some("text/plain") {
        policy::admit(visitor.key.scope, &operation, &request)?;
        let render = visitor.served.render;
        let page = visitor.with(move |app| render(app, &caller, &operation, request)).await?;
        return Ok(page.into_response());
    }
    // This is dropped when the sender goes, and long work then stops at its next report.
    let waiting = Arc::new(());
    let listener = Arc::downgrade(&waiting);
    let progress = Progress::new(move |_, _| listener.strong_count() > 0);
    let receipt = visitor.call(caller, operation, request, progress).await?;
    drop(waiting);
    Ok(Json(receipt).into_response())
}

/// `GET /health` needs no key, so it says only whether the trail can be read.
pub async fn health(State(served): State<Arc<Served>>) -> Result<Json<Value>, Refusal> {
    if let Err(error) = served.with(|app| app.head()).await {
        tracing::warn!("{error}");
        return Err(Code::Unavailable.because("the server cannot read its trail").into());
    }
    Ok(Json(json!({"status": "ok"})))
}
