//! Which events of a claim are worth a line of their own. Most only repeat what a card shows.

use super::claim::overlaps_with;
use super::troubles::{clash_began, is_clash};
use super::{ClaimLapsed, ClaimMade, ClaimObserved, ClaimState};
use crate::kernel::prelude::*;

/// A peer's own claim is news when it is made or stops holding. One of Wakeline's is news when
/// trouble begins or ends, or an overlap becomes a conflict. Any other event is passed as news.
pub fn is_news(reader: &Reader, event: &Event) -> Result<bool> {
    if let Some(made) = event.decode::<ClaimMade>()? {
        // Both peers have a claim of an overlap, and one line tells it.
        if let Some(other) = overlaps_with(&made) {
            return Ok(made.subject < *other);
        }
        return Ok(made.refs.aspect.is_none() || made.refs.state == ClaimState::Stale);
    }
    if let Some(observed) = event.decode::<ClaimObserved>()? {
        if observed.body.as_ref().and_then(|body| body.reading.as_ref()).is_some_and(is_clash) {
            let claim = observed.refs.claim;
            let made = reader.entry::<ClaimMade>(claim.seq())?;
            if let Some(other) = overlaps_with(&made) {
                return Ok(made.subject < *other
                    && clash_began(reader, claim, event.seq)? == Some(event.seq));
            }
        }
        let is_refuted = observed.refs.state == ClaimState::Stale;
        let is_known = observed.refs.state != ClaimState::Unverified;
        return Ok(is_known && is_refuted != was_refuted(reader, observed.refs.claim, event.seq)?);
    }
    if let Some(lapsed) = event.decode::<ClaimLapsed>()? {
        let made = reader.entry::<ClaimMade>(lapsed.refs.claim.seq())?;
        return Ok(made.refs.aspect.is_none());
    }
    Ok(true)
}

/// Whether the last answer of its source, before the event `seq`, spoke against the claim.
fn was_refuted(db: &Db, claim: ClaimId, seq: Seq) -> Result<bool> {
    let last = "SELECT state FROM view.claim_states
                WHERE claim = ?1 AND seq < ?2 AND seq = observation AND state != 'unverified'
                ORDER BY seq DESC LIMIT 1";
    Ok(db.value::<ClaimState>(last, (claim, seq))? == Some(ClaimState::Stale))
}
