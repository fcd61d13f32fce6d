//! What a working agent is doing now. That changes with most tool calls, so it is runtime state.
//! Only the last steps of a turn that did not finish go onto the trail.

use wakeline_harness::RUNNING;

use super::consent::keeps_text;
use super::events::{ExcerptKept, ExcerptKind, Origin, draft};
use crate::kernel::prelude::*;
use crate::record::activity::{self, Activity};
use crate::team::leases::{LeaseLapsed, PeerState, Wake, WakeEnded};
use crate::team::peers::{self, PeerErased};

pub const MIGRATIONS: Migrations = Migrations {
    name: "intent",
    steps: &["CREATE TABLE recent_steps (
        wake INTEGER PRIMARY KEY, peer TEXT NOT NULL, steps TEXT NOT NULL, since INTEGER NOT NULL
    );"],
};

/// The step between a prompt and the first tool call.
pub(super) const THINKING: &str = "Thinking";
const STEPS_KEPT: usize = 4;

/// What a working agent is doing, or has just done.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Doing {
    pub text: String,
    pub since: Time,
}

#[derive(Default)]
struct Recent {
    /// Oldest first.
    steps: Vec<String>,
    since: Option<Time>,
}

fn recent(db: &Db, wake: WakeId) -> Result<Recent> {
    let row: Option<(Json<Vec<String>>, Time)> =
        db.row("SELECT steps, since FROM recent_steps WHERE wake = ?1", [wake])?;
    let Some((Json(steps), since)) = row else { return Ok(Recent::default()) };
    Ok(Recent { steps, since: Some(since) })
}

/// It is not kept for past moments.
pub fn doing(reader: &Reader, wake: &Wake) -> Result<Option<Doing>> {
    let may_know = reader.is_present() && reader.reads_operator_text_of(wake.peer.as_str());
    if !may_know || wake.state != PeerState::Awake {
        return Ok(None);
    }
    let Recent { mut steps, since } = recent(reader, wake.id)?;
    let (Some(text), Some(since)) = (steps.pop(), since) else { return Ok(None) };
    if activity::present_activity(reader, wake.id)? != Activity::Working {
        return Ok(None);
    }
    Ok(Some(Doing { text, since: since.min(reader.now()) }))
}

/// The same step again changes no row, so that nothing is synced.
pub(super) fn take(writer: &Writer, peer: &PeerId, wake: WakeId, step: String) -> Result<()> {
    let mut steps = recent(writer, wake)?.steps;
    if steps.last() == Some(&step) {
        return Ok(());
    }
    // A command that was running has ended, and its next step says how.
    steps.retain(|old| *old != step && old != THINKING && !old.starts_with(RUNNING));
    steps.push(step);
    let newest = &steps[steps.len().saturating_sub(STEPS_KEPT)..];
    writer.execute(
        "INSERT OR REPLACE INTO recent_steps (wake, peer, steps, since) VALUES (?1, ?2, ?3, ?4)",
        (wake, peer, Json(newest), writer.now()),
    )?;
    Ok(())
}

pub(super) fn clear(writer: &Writer, wake: WakeId) -> Result<()> {
    writer.execute("DELETE FROM recent_steps WHERE wake = ?1", [wake])?;
    Ok(())
}

/// Moves the wake's last steps onto the trail.
pub(super) fn journal(writer: &Writer, peer: &PeerId, wake: WakeId) -> Result<()> {
    let mut steps = recent(writer, wake)?.steps;
    clear(writer, wake)?;
    steps.retain(|step| step != THINKING);
    if steps.is_empty() || !keeps_text(writer) || peers::is_erased(writer, peer)? {
        return Ok(());
    }
    let origin = Origin { wake: Some(wake), session: None };
    let refs = ExcerptKept { kind: ExcerptKind::Steps, origin, replies_to: None };
    writer.append(draft(peer, refs, Text { text: steps.join("\n") }))?;
    Ok(())
}

pub(super) fn react(writer: &Writer, event: &Event) -> Result<()> {
    if let Some(lapsed) = event.decode::<LeaseLapsed>()? {
        journal(writer, &lapsed.subject, lapsed.refs.wake)?;
    } else if let Some(ended) = event.decode::<WakeEnded>()? {
        journal(writer, &ended.subject, ended.refs.wake)?;
    } else if event.is::<PeerErased>() {
        writer.execute(FORGET, [&event.subject])?;
    }
    Ok(())
}

const FORGET: &str = "DELETE FROM recent_steps WHERE peer = ?1";

/// A step may repeat any text of its peer, such as a commit's message or a request for permission.
pub(super) fn forget(fold: &Fold, event: &Event) -> Result<()> {
    fold.execute(FORGET, [&event.subject])?;
    Ok(())
}
