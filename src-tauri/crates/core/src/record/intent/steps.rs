//! What a working agent is doing now. That changes with most tool calls, so it is runtime state.
//! Only the last words and steps of a turn that did not finish go onto the trail.

use wakeline_harness::{Logged, RUNNING};

use super::consent::keeps_text;
use super::detours::Cause;
use super::events::{ExcerptKept, ExcerptKind, Origin, TaskCarried, draft};
use super::view::Scope;
use crate::kernel::prelude::*;
use crate::record::activity::{self, Activity};
use crate::team::leases::{self, LeaseLapsed, PeerState, Wake, WakeEnded};
use crate::team::peers::{self, PeerErased};

pub const MIGRATIONS: Migrations = Migrations {
    name: "turns",
    steps: &[
        "CREATE TABLE turns (wake INTEGER PRIMARY KEY, peer TEXT NOT NULL, turn TEXT NOT NULL);",
    ],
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

/// A turn so far.
#[derive(Serialize, Deserialize)]
struct Turn {
    began: Time,
    /// The last few, oldest first.
    steps: Vec<String>,
    /// When the last of them was taken.
    since: Time,
    /// What the model last said between its tool calls.
    aside: Option<String>,
    /// Why it is not about the card's task.
    #[serde(default)]
    detour: Option<Cause>,
}

impl Turn {
    fn of(db: &Db, wake: WakeId) -> Result<Option<Turn>> {
        let stored = db.value("SELECT turn FROM turns WHERE wake = ?1", [wake])?;
        Ok(stored.map(|Json(turn)| turn))
    }

    fn save(&self, writer: &Writer, peer: &PeerId, wake: WakeId) -> Result<()> {
        let save = "INSERT OR REPLACE INTO turns (wake, peer, turn) VALUES (?1, ?2, ?3)";
        writer.execute(save, (wake, peer, Json(self)))?;
        Ok(())
    }
}

/// Whether the wake is in a turn, and that is no detour.
pub(super) fn is_on_task(db: &Db, wake: WakeId) -> Result<bool> {
    Ok(Turn::of(db, wake)?.is_some_and(|turn| turn.detour.is_none()))
}

pub(super) fn detour(db: &Db, wake: WakeId) -> Result<Option<Cause>> {
    Ok(Turn::of(db, wake)?.and_then(|turn| turn.detour))
}

pub(super) fn set_detour(
    writer: &Writer,
    peer: &PeerId,
    wake: WakeId,
    detour: Option<Cause>,
) -> Result<()> {
    match Turn::of(writer, wake)? {
        Some(turn) => Turn { detour, ..turn }.save(writer, peer, wake),
        None => Ok(()),
    }
}

/// It is not kept for past moments.
pub fn doing(reader: &Reader, wake: &Wake) -> Result<Option<Doing>> {
    let may_know = reader.is_present() && reader.reads_operator_text_of(wake.peer.as_str());
    if !may_know || wake.state != PeerState::Awake {
        return Ok(None);
    }
    let Some(mut turn) = Turn::of(reader, wake.id)? else { return Ok(None) };
    if activity::present_activity(reader, wake.id)? != Activity::Working {
        return Ok(None);
    }
    Ok(turn.steps.pop().map(|text| Doing { text, since: turn.since.min(reader.now()) }))
}

/// The same step again changes no row, so that nothing is synced.
pub(super) fn take(writer: &Writer, peer: &PeerId, wake: WakeId, step: String) -> Result<()> {
    let now = writer.happened_at();
    let beginning = Turn { began: now, steps: Vec::new(), since: now, aside: None, detour: None };
    let mut turn = Turn::of(writer, wake)?.unwrap_or(beginning);
    if turn.steps.last() == Some(&step) {
        return Ok(());
    }
    // A command that was running has ended, and its next step says how.
    turn.steps.retain(|old| *old != step && old != THINKING && !old.starts_with(RUNNING));
    turn.steps.push(step);
    turn.steps.drain(..turn.steps.len().saturating_sub(STEPS_KEPT));
    turn.since = now;
    turn.save(writer, peer, wake)
}

/// Words of an earlier turn are passed over: they are on the trail already, or were erased from it.
pub(super) fn note_aside(
    writer: &Writer,
    peer: &PeerId,
    wake: WakeId,
    aside: &Logged,
) -> Result<()> {
    let Some(mut turn) = Turn::of(writer, wake)? else { return Ok(()) };
    let is_of_this_turn = match &aside.at {
        Some(at) => at.parse::<Time>().is_ok_and(|at| at >= turn.began),
        None => true,
    };
    if !is_of_this_turn || turn.aside.as_ref() == Some(&aside.text) {
        return Ok(());
    }
    turn.aside = Some(aside.text.clone());
    turn.save(writer, peer, wake)
}

pub(super) fn drop_aside(writer: &Writer, peer: &PeerId, wake: WakeId) -> Result<()> {
    match Turn::of(writer, wake)? {
        Some(turn) => Turn { aside: None, ..turn }.save(writer, peer, wake),
        None => Ok(()),
    }
}

pub(super) fn clear(writer: &Writer, wake: WakeId) -> Result<()> {
    writer.execute("DELETE FROM turns WHERE wake = ?1", [wake])?;
    Ok(())
}

/// Moves the wake's last words and steps onto the trail.
pub(super) fn journal(writer: &Writer, peer: &PeerId, wake: WakeId) -> Result<()> {
    let Some(mut turn) = Turn::of(writer, wake)? else { return Ok(()) };
    clear(writer, wake)?;
    if !keeps_text(writer) || peers::is_erased(writer, peer)? {
        return Ok(());
    }
    let origin = Origin { wake: Some(wake), session: None };
    if let Some(text) = turn.aside {
        let refs = ExcerptKept::new(ExcerptKind::Answer, origin.clone());
        writer.append(draft(peer, refs, Text { text }))?;
    }
    turn.steps.retain(|step| step != THINKING);
    if !turn.steps.is_empty() {
        // It may have been killed, or never been allowed to start.
        if let Some(last) = turn.steps.last_mut()
            && let Some(command) = last.strip_prefix(RUNNING)
        {
            *last = format!("No result from {command}");
        }
        let requests = Scope::Wake(wake).newest(writer, ExcerptKind::Request, 2 * STEPS_KEPT)?;
        let cites = requests.iter().filter(|row| row.at >= turn.began).map(|row| row.seq).collect();
        let refs = ExcerptKept { cites, ..ExcerptKept::new(ExcerptKind::Steps, origin) };
        writer.append(draft(peer, refs, Text { text: turn.steps.join("\n") }))?;
    }
    Ok(())
}

pub(super) fn react(writer: &Writer, event: &Event) -> Result<()> {
    if let Some(lapsed) = event.decode::<LeaseLapsed>()? {
        journal(writer, &lapsed.subject, lapsed.refs.wake)?;
    } else if let Some(ended) = event.decode::<WakeEnded>()? {
        journal(writer, &ended.subject, ended.refs.wake)?;
    } else if let Some(carried) = event.decode::<TaskCarried>()? {
        if let Some(wake) = leases::latest_wake(writer, &carried.subject)? {
            set_detour(writer, &wake.peer, wake.id, Some(Cause::Handover(event.seq)))?;
        }
    } else if event.is::<PeerErased>() {
        writer.execute(FORGET, [&event.subject])?;
    }
    Ok(())
}

const FORGET: &str = "DELETE FROM turns WHERE peer = ?1";

/// A step may repeat any text of its peer, such as a commit's message or a request for permission.
pub(super) fn forget(fold: &Fold, event: &Event) -> Result<()> {
    fold.execute(FORGET, [&event.subject])?;
    Ok(())
}
