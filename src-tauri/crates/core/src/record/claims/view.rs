//! The tables of claims, and how each event changes them.

use super::{ClaimClosed, ClaimLapsed, ClaimMade, ClaimObserved, ClaimState};
use crate::kernel::prelude::*;
use crate::team::peers;

/// A claim that has been stale for this long folds away. It stays on the record.
pub const FOLDS_AFTER: Span = Span::days(7);

/// `view.claims` holds each claim's present standing, and `view.claim_states` every change of it.
/// `due_at` is when its TTL ends, and null once it is stale or closed. `observation` is its latest reading's event.
pub const TABLES: &str = "
    CREATE TABLE view.claims (
        claim INTEGER PRIMARY KEY, peer TEXT NOT NULL, made_at INTEGER NOT NULL, ttl INTEGER NOT NULL,
        aspect TEXT, observation INTEGER, due_at INTEGER, watched INTEGER, shown_until INTEGER, closed_at INTEGER
    );
    CREATE INDEX view.claims_by_peer ON view.claims (peer, made_at);
    CREATE INDEX view.claims_shown ON view.claims (peer, shown_until, made_at);
    CREATE INDEX view.claims_automatic ON view.claims (peer) WHERE aspect NOT NULL AND closed_at IS NULL;
    CREATE INDEX view.claims_due ON view.claims (due_at) WHERE due_at NOT NULL;
    CREATE TABLE view.claim_states (
        claim INTEGER, seq INTEGER, at INTEGER NOT NULL, state TEXT NOT NULL, observation INTEGER NOT NULL,
        wake INTEGER, PRIMARY KEY (claim, seq)
    ) WITHOUT ROWID;
";

/// What one event makes of a claim.
struct Change {
    claim: ClaimId,
    state: ClaimState,
    /// Whether the event is a new reading, or the peer's word once more.
    is_observation: bool,
    watched: bool,
    /// The wake that it was read in.
    wake: Option<WakeId>,
}

impl Change {
    fn ending(claim: ClaimId, state: ClaimState) -> Change {
        Change { claim, state, is_observation: false, watched: false, wake: None }
    }
}

pub fn fold(fold: &Fold, event: &Event) -> Result<()> {
    let change = if let Some(Entry { subject: peer, refs, .. }) = event.decode::<ClaimMade>()? {
        let claim = ClaimId::of_event(event.seq);
        fold.execute(
            "INSERT INTO view.claims (claim, peer, made_at, ttl, aspect) VALUES (?1, ?2, ?3, ?4, ?5)",
            (claim, &peer, event.at, refs.ttl_ms as i64, refs.aspect),
        )?;
        if refs.aspect.is_none() {
            peers::was_active(fold, &peer, event.at)?;
        }
        Change {
            claim,
            state: refs.state,
            is_observation: true,
            watched: refs.watched,
            wake: refs.wake,
        }
    } else if let Some(Entry { refs, .. }) = event.decode::<ClaimObserved>()? {
        Change {
            claim: refs.claim,
            state: refs.state,
            is_observation: true,
            watched: refs.watched,
            wake: refs.wake,
        }
    } else if let Some(Entry { refs, .. }) = event.decode::<ClaimLapsed>()? {
        Change::ending(refs.claim, ClaimState::Stale)
    } else if let Some(Entry { refs, .. }) = event.decode::<ClaimClosed>()? {
        Change::ending(refs.claim, ClaimState::Closed)
    } else {
        return Ok(());
    };
    apply(fold, event, change)
}

fn apply(fold: &Fold, event: &Event, change: Change) -> Result<()> {
    let is_running = matches!(change.state, ClaimState::Fresh | ClaimState::Unverified);
    let running_since = if is_running { Some(event.at) } else { None };
    let shown_until = match change.state {
        ClaimState::Fresh | ClaimState::Unverified => FOREVER,
        ClaimState::Stale => (event.at + FOLDS_AFTER).millis(),
        ClaimState::Closed => event.at.millis(),
    };
    let observation = if change.is_observation { Some(event.seq) } else { None };
    let closed_at = if change.state == ClaimState::Closed { Some(event.at) } else { None };
    fold.execute(
        "UPDATE view.claims SET observation = coalesce(?2, observation), due_at = ?3 + ttl, watched = ?4,
         shown_until = ?5, closed_at = ?6 WHERE claim = ?1",
        (change.claim, observation, running_since, change.watched, shown_until, closed_at),
    )?;
    fold.execute(
        "INSERT INTO view.claim_states (claim, seq, at, state, wake, observation)
         SELECT claim, ?2, ?3, ?4, ?5, observation FROM view.claims WHERE claim = ?1",
        (change.claim, event.seq, event.at, change.state, change.wake),
    )?;
    Ok(())
}
