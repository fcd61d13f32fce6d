//! Finds the key of a request, in its `Authorization` header or by its browser's session.

use std::sync::Arc;

use axum::body::Body;
use axum::extract::{Request, State};
use axum::http::{HeaderMap, StatusCode, header};
use axum::middleware::Next;
use axum::response::Response;
use futures_util::StreamExt;
use wakeline_core::kernel::AccessKey;
use wakeline_core::{Code, Result};

use crate::connections::Sender;
use crate::refusal::Refusal;
use crate::served::Served;
use crate::visitor::Visitor;
use crate::{api, changes};

/// The layer around every route that needs a key. No body is read before this has found one.
pub async fn admit(
    State(served): State<Arc<Served>>,
    request: Request,
    next: Next,
) -> Result<Response, Refusal> {
    let (mut parts, body) = request.into_parts();
    let is_browser = !parts.headers.contains_key(header::AUTHORIZATION);
    let found = if is_browser {
        by_session(&served, &parts.headers).await?
    } else {
        by_secret(&served, &parts.headers).await?
    };
    let Some(key) = found else {
        let sender = parts.extensions.get::<Sender>().copied();
        return Err(refuse(&served, sender.filter(|_| !is_browser)));
    };
    let body = api::read_whole(&parts.headers, body).await?;
    let revoked = changes::revocation(served.clone(), key.id.clone());
    parts.extensions.insert(Visitor { key, is_browser, served });
    let response = next.run(Request::from_parts(parts, Body::from(body))).await;

    let content_type = response.headers().get(header::CONTENT_TYPE);
    if content_type.is_some_and(|kind| kind.as_bytes().starts_with(b"text/event-stream")) {
        return Ok(
            response.map(|body| Body::from_stream(body.into_data_stream().take_until(revoked)))
        );
    }
    Ok(response)
}

async fn by_secret(served: &Served, headers: &HeaderMap) -> Result<Option<AccessKey>> {
    let authorization = headers.get(header::AUTHORIZATION).and_then(|value| value.to_str().ok());
    match authorization.and_then(|value| value.split_once(' ')) {
        Some((scheme, secret)) if scheme.eq_ignore_ascii_case("bearer") => {
            let secret = secret.to_owned();
            served.with(move |app| app.key_with_secret(&secret)).await
        }
        _ => Ok(None),
    }
}

async fn by_session(served: &Served, headers: &HeaderMap) -> Result<Option<AccessKey>> {
    match served.sessions.key_of(&served.address, headers) {
        Some(key) if served.is_in_use(&key.id).await? => Ok(Some(key)),
        _ => Ok(None),
    }
}

/// `guesser` sent a key that is wrong. A page that has yet to sign in is no failed attempt.
fn refuse(served: &Served, guesser: Option<Sender>) -> Refusal {
    let hint = "On the server, `wakeline access add NAME --scope SCOPE` makes one.";
    let Some(Sender(address)) = guesser else {
        let error = Code::Denied.because("this needs a key, as `Authorization: Bearer KEY`");
        return Refusal::new(StatusCode::UNAUTHORIZED, error.hint(hint));
    };
    if served.attempts.is_one_too_many(address) {
        let error = Code::Denied.because("too many wrong keys have come from this address");
        return Refusal::new(StatusCode::TOO_MANY_REQUESTS, error.hint("Wait a minute."));
    }
    let error = Code::Denied.because("this server has no such key, or it was revoked");
    Refusal::new(StatusCode::UNAUTHORIZED, error.hint(hint))
}
