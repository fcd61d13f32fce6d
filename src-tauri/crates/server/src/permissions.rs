//! Permission requests of agents on other machines, from their hooks to an operator's browser and back.
//!
//! They are kept in memory only, and no operation reads or answers one. A hook keeps asking for its
//! answer, gets it once, and confirms that it passed it on. Only then is the answer journaled.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use axum::body::Bytes;
use axum::extract::Path;
use axum::{Extension, Json};
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::sync::oneshot;
use tokio::time::{sleep, timeout};
use wakeline_core::runs::agents::{Asker, RemoteRun};
use wakeline_core::{Code, Error, Result, Wakeline};
use wakeline_harness::{Answer, Permission};
use wakeline_live::PermissionRequest;

use crate::api::parse;
use crate::locked;
use crate::refusal::Refusal;
use crate::sessions::secret;
use crate::visitor::Visitor;

/// Any further request is left to its agent's own dialog, as is one that could not be shown whole.
const WAITING_LIMIT: usize = 64;
const REQUEST_LIMIT: usize = 512 * 1024;
/// A hook that has not asked for this long has gone.
const SILENCE: Duration = Duration::from_secs(6);
const CONFIRMATION: Duration = Duration::from_secs(10);

#[derive(Default)]
pub struct Permissions(Mutex<Vec<Waiting>>);

struct Waiting {
    id: String,
    /// The id of its machine's key.
    key: String,
    asker: Asker,
    permission: Permission,
    heard_at: Instant,
    /// There once the operator has answered.
    answer: Option<Answer>,
    confirm: Option<oneshot::Sender<()>>,
}

impl Permissions {
    fn with<T>(&self, id: &str, work: impl FnOnce(&mut Waiting) -> Option<T>) -> Result<T> {
        let mut all = locked(&self.0);
        all.iter_mut().find(|waiting| waiting.id == id).and_then(work).ok_or_else(too_late)
    }
}

fn too_late() -> Error {
    Code::Conflict
        .because("this request no longer waits, so the answer did nothing")
        .hint("It may have been answered in its terminal.")
}

fn remove(visitor: &Visitor, id: &str) {
    locked(&visitor.served.permissions.0).retain(|waiting| waiting.id != id);
    visitor.served.changes.redraw();
}

#[derive(Deserialize)]
struct Asked {
    run: RemoteRun,
    permission: Permission,
}

/// `POST /asking`, by a hook. It gets no id if nobody could answer.
pub async fn ask(
    Extension(visitor): Extension<Visitor>,
    body: Bytes,
) -> Result<Json<Value>, Refusal> {
    let Asked { run, permission } = parse(&body)?;
    let asker = visitor.with(move |app| run.asker(app)).await?;
    let served = &visitor.served;
    let can_be_answered = served.changes.has_operator() && body.len() <= REQUEST_LIMIT;
    let Some(asker) = asker.filter(|_| can_be_answered) else { return Ok(Json(json!({}))) };
    let id = secret();
    {
        let mut all = locked(&served.permissions.0);
        // A run's new request takes the place of its last, which was probably answered in its dialog.
        all.retain(|earlier| earlier.asker.run != asker.run);
        if all.len() >= WAITING_LIMIT {
            return Ok(Json(json!({})));
        }
        let (key, heard_at) = (visitor.key.id.clone(), Instant::now());
        all.push(Waiting {
            id: id.clone(),
            key,
            asker,
            permission,
            heard_at,
            answer: None,
            confirm: None,
        });
    }
    served.changes.redraw();
    tokio::spawn(remove_when_silent(visitor.clone(), id.clone()));
    Ok(Json(json!({"id": id})))
}

async fn remove_when_silent(visitor: Visitor, id: String) {
    let silence = |waiting: &mut Waiting| Some(waiting.heard_at.elapsed());
    while let Ok(silent_for) = visitor.served.permissions.with(&id, silence) {
        match SILENCE.checked_sub(silent_for) {
            Some(rest) => sleep(rest).await,
            None => remove(&visitor, &id),
        }
    }
}

/// `GET /asking/ID`, by that hook. It fails once the run has gone on, or the last cockpit has closed.
pub async fn poll(
    Extension(visitor): Extension<Visitor>,
    Path(id): Path<String>,
) -> Result<Json<Value>, Refusal> {
    let (asker, answer) = visitor.served.permissions.with(&id, |waiting| {
        if waiting.key != visitor.key.id {
            return None;
        }
        waiting.heard_at = Instant::now();
        Some((waiting.asker.clone(), waiting.answer.clone()))
    })?;
    let is_answered = answer.is_some();
    let still_asks = move |app: &Wakeline| {
        let is_asking = asker.is_asking(app)?;
        if is_asking && is_answered {
            asker.go_on(app)?;
        }
        Ok(is_asking)
    };
    let is_attended = is_answered || visitor.served.changes.has_operator();
    if !is_attended || !visitor.with(still_asks).await? {
        remove(&visitor, &id);
        return Err(too_late().into());
    }
    Ok(Json(json!({"answer": answer})))
}

/// `POST /asking/ID`, by that hook, once it has passed the answer on.
pub async fn confirm(
    Extension(visitor): Extension<Visitor>,
    Path(id): Path<String>,
) -> Result<Json<Value>, Refusal> {
    let own = |waiting: &mut Waiting| waiting.confirm.take_if(|_| waiting.key == visitor.key.id);
    let _nobody_may_wait = visitor.served.permissions.with(&id, own)?.send(());
    Ok(Json(json!({})))
}

fn expect_operators_browser(visitor: &Visitor) -> Result<()> {
    if visitor.is_operators_browser() {
        return Ok(());
    }
    Err(Code::Denied
        .because("only an operator's browser session sees or answers a permission request"))
}

/// `GET /permissions`. Oldest first.
pub async fn list(
    Extension(visitor): Extension<Visitor>,
) -> Result<Json<Vec<PermissionRequest>>, Refusal> {
    expect_operators_browser(&visitor)?;
    let mut requests = Vec::new();
    for Waiting { id, asker, permission, answer, .. } in
        locked(&visitor.served.permissions.0).iter()
    {
        if answer.is_none() {
            requests.push(PermissionRequest {
                id: id.clone(),
                peer: asker.peer.clone(),
                permission: permission.clone(),
            });
        }
    }
    Ok(Json(requests))
}

/// `POST /permissions/ID`. It answers once the agent has the answer.
pub async fn answer(
    Extension(visitor): Extension<Visitor>,
    Path(id): Path<String>,
    body: Bytes,
) -> Result<Json<Value>, Refusal> {
    expect_operators_browser(&visitor)?;
    let answer: Answer = parse(&body)?;
    let (confirm, confirmed) = oneshot::channel();
    let asker = visitor.served.permissions.with(&id, |waiting| {
        if waiting.answer.is_some() {
            return None;
        }
        waiting.answer = Some(answer.clone());
        waiting.confirm = Some(confirm);
        Some(waiting.asker.clone())
    })?;
    // A task of its own, so that the answer is journaled even if the page closes meanwhile.
    let journaled = tokio::spawn(async move {
        let outcome = timeout(CONFIRMATION, confirmed).await;
        remove(&visitor, &id);
        if !matches!(outcome, Ok(Ok(()))) {
            return Err(too_late());
        }
        visitor.with(move |app| asker.journal_answer(app, &answer)).await
    });
    journaled.await.map_err(|_| too_late())??;
    Ok(Json(json!({})))
}
