//! A browser trades its key for a session, so that no page holds the key. Sessions live in memory.
//!
//! A session has two secrets. One is an HttpOnly cookie, which no script can read. But browsers send a
//! cookie to every port of its host, where an agent's own server may listen. So the page keeps the
//! other in the storage of its origin, and sends it as a header.

use std::collections::HashMap;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use axum::http::{HeaderMap, header};
use axum::response::IntoResponse;
use axum::{Extension, Json};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use wakeline_core::Code;
use wakeline_core::kernel::{AccessKey, KeyScope};
use wakeline_host::{Host, System};

use crate::address::Address;
use crate::refusal::Refusal;
use crate::visitor::Visitor;
use crate::{locked, policy};

const PROOF_HEADER: &str = "wakeline-session";
const LIFETIME: Duration = Duration::from_secs(30 * 24 * 60 * 60);
/// Past this, a key's new session ends its oldest.
const SESSIONS_PER_KEY: usize = 32;

/// By the digest of both secrets.
#[derive(Default)]
pub struct Sessions(Mutex<HashMap<[u8; 32], Session>>);

struct Session {
    key: AccessKey,
    began: Instant,
}

impl Sessions {
    pub fn key_of(&self, address: &Address, headers: &HeaderMap) -> Option<AccessKey> {
        let sessions = locked(&self.0);
        let session = sessions.get(&digest_of(address, headers)?)?;
        if session.began.elapsed() < LIFETIME { Some(session.key.clone()) } else { None }
    }

    fn add(&self, digest: [u8; 32], key: AccessKey) {
        let mut sessions = locked(&self.0);
        sessions.retain(|_, session| session.began.elapsed() < LIFETIME);
        let mut own = Vec::new();
        for (digest, session) in sessions.iter().filter(|(_, session)| session.key == key) {
            own.push((session.began, *digest));
        }
        if own.len() >= SESSIONS_PER_KEY
            && let Some((_, oldest)) = own.iter().min()
        {
            sessions.remove(oldest);
        }
        sessions.insert(digest, Session { key, began: Instant::now() });
    }
}

/// Two servers on one host would otherwise share a cookie.
fn cookie_name(address: &Address) -> String {
    format!("wakeline-{}", address.port)
}

fn digest(cookie: &str, proof: &str) -> [u8; 32] {
    Sha256::digest(format!("{cookie} {proof}")).into()
}

fn digest_of(address: &Address, headers: &HeaderMap) -> Option<[u8; 32]> {
    let proof = headers.get(PROOF_HEADER)?.to_str().ok()?;
    let prefix = cookie_name(address) + "=";
    let mut cookies = headers.get(header::COOKIE)?.to_str().ok()?.split(';');
    Some(digest(cookies.find_map(|cookie| cookie.trim().strip_prefix(&prefix))?, proof))
}

fn set_cookie(visitor: &Visitor, headers: &HeaderMap, value: &str, lasts: Duration) -> String {
    let is_tls = headers.get(header::ORIGIN).is_some_and(|it| it.as_bytes().starts_with(b"https:"));
    format!(
        "{}={value}; Path=/; Max-Age={}; HttpOnly; SameSite=Strict{}",
        cookie_name(&visitor.served.address),
        lasts.as_secs(),
        if is_tls { "; Secure" } else { "" }
    )
}

pub fn secret() -> String {
    let mut bytes = [0; 24];
    System.fill_random(&mut bytes);
    hex::encode(bytes)
}

/// `GET /session`: whose key this is, and what it may ask for.
pub async fn show(Extension(Visitor { key, .. }): Extension<Visitor>) -> Json<Value> {
    let operations = Vec::from_iter(policy::open_to(key.scope));
    Json(json!({"name": key.name, "scope": key.scope, "operations": operations}))
}

/// `POST /session`, with the key.
pub async fn begin(
    Extension(visitor): Extension<Visitor>,
    headers: HeaderMap,
) -> Result<impl IntoResponse, Refusal> {
    if visitor.is_browser || visitor.key.scope == KeyScope::Agent {
        return Err(Code::Denied
            .because("the cockpit takes an operator's or a viewer's key")
            .into());
    }
    let (cookie, proof) = (secret(), secret());
    visitor.served.sessions.add(digest(&cookie, &proof), visitor.key.clone());
    let cookie = set_cookie(&visitor, &headers, &cookie, LIFETIME);
    Ok(([(header::SET_COOKIE, cookie)], Json(json!({"proof": proof}))))
}

/// `DELETE /session`.
pub async fn end(Extension(visitor): Extension<Visitor>, headers: HeaderMap) -> impl IntoResponse {
    if let Some(digest) = digest_of(&visitor.served.address, &headers) {
        locked(&visitor.served.sessions.0).remove(&digest);
    }
    let cookie = set_cookie(&visitor, &headers, "", Duration::ZERO);
    ([(header::SET_COOKIE, cookie)], Json(json!({})))
}
