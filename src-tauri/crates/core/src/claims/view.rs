use super::{ClaimClosed, ClaimLapsed, ClaimMade, ClaimObserved, ClaimState};
use crate::kernel::prelude::*;
use crate::peers;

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
        PRIMARY KEY (claim, seq)
    ) WITHOUT ROWID;
";

pub fn fold(fold: &Fold, event: &Event) -> Result<()> {
    let (claim, state, observed, watched) = if let Some(Entry { refs, .. }) =
        event.decode::<ClaimMade>()?
    {
        let row = (event.seq, &event.subject, event.at, refs.ttl_ms as i64, refs.aspect);
        fold.execute(
                "INSERT INTO view.claims (claim, peer, made_at, ttl, aspect) VALUES (?1, ?2, ?3, ?4, ?5)",
                row,
            )?;
        if refs.aspect.is_none() {
            peers::was_active(fold, &event.subject, event.at)?;
        }
        (event.seq, refs.state, true, refs.watched)
    } else if let Some(Entry { refs, .. }) = event.decode::<ClaimObserved>()? {
        (refs.claim, refs.state, true, refs.watched)
    } else if let Some(Entry { refs, .. }) = event.decode::<ClaimLapsed>()? {
        (refs.claim, ClaimState::Stale, false, false)
    } else if let Some(Entry { refs, .. }) = event.decode::<ClaimClosed>()? {
        (refs.claim, ClaimState::Closed, false, false)
    } else {
        return Ok(());
    };
    let (running, shown_until) = match state {
        ClaimState::Fresh | ClaimState::Unverified => (true, FOREVER),
        ClaimState::Stale => (false, (event.at + FOLDS_AFTER).millis()),
        ClaimState::Closed => (false, event.at.millis()),
    };
    fold.execute(
        "UPDATE view.claims SET observation = coalesce(?2, observation), due_at = ?3 + ttl, watched = ?4, shown_until = ?5,
             closed_at = ?6 WHERE claim = ?1",
        (claim, observed.then_some(event.seq), running.then_some(event.at), watched, shown_until, (state == ClaimState::Closed).then_some(event.at)),
    )?;
    fold.execute(
        "INSERT INTO view.claim_states SELECT claim, ?2, ?3, ?4, observation FROM view.claims WHERE claim = ?1",
        (claim, event.seq, event.at, state),
    )?;
    Ok(())
}
