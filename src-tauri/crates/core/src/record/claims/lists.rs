//! Which claims a list or a card shows, and in what order.

use super::view::FOLDS_AFTER;
use super::{Aspect, Claim, ClaimState, claim};
use crate::kernel::prelude::*;
use crate::team::peers;

/// How many of a peer's newest claims compete for a place on its card.
const WEIGHED: usize = 40;

/// The newest claims of a peer or of the team that are neither closed nor folded away, and how many more there are.
pub fn open(reader: &Reader, peer: Option<&PeerId>, limit: usize) -> Result<(Vec<Claim>, usize)> {
    // `shown_until` is today's knowledge, so the state at the moment has the last word.
    let shown = "SELECT c.claim FROM view.claims c JOIN view.claim_states s ON s.claim = c.claim
             AND s.seq = (SELECT max(seq) FROM view.claim_states WHERE claim = c.claim AND at <= ?2)
         WHERE peer IN (SELECT value FROM json_each(?1)) AND shown_until > ?3 AND +made_at <= ?2
             AND (state != 'stale' OR at > ?3 - ?4) AND state != 'closed'
         ORDER BY +c.claim DESC";
    let owners = peers::group_or_team(reader, peer)?;
    let ids =
        reader.values(shown, (owners, reader.moment, reader.now(), FOLDS_AFTER.as_millis()))?;
    first_of(reader, &ids, limit)
}

/// Like [`open`] for one card: trouble that Wakeline found, then the peer's own claims,
/// then the rest, and stale ones last.
pub fn most_pressing(reader: &Reader, peer: &PeerId, limit: usize) -> Result<(Vec<Claim>, usize)> {
    let (mut claims, omitted) = open(reader, Some(peer), limit.max(WEIGHED))?;
    claims.sort_by_key(|claim| {
        let trouble = claim.aspect.is_some_and(|aspect| claim.refuted || aspect == Aspect::Overlap);
        (!trouble, claim.state == ClaimState::Stale, claim.aspect)
    });
    let cut = claims.len().saturating_sub(limit);
    claims.truncate(limit);
    Ok((claims, omitted + cut))
}

/// Like [`open`], with closed and long-stale claims too.
pub(super) fn all(
    reader: &Reader,
    peer: Option<&PeerId>,
    limit: usize,
) -> Result<(Vec<Claim>, usize)> {
    let made = "SELECT claim FROM view.claims WHERE peer IN (SELECT value FROM json_each(?1))
                AND made_at <= ?2 ORDER BY claim DESC";
    let ids = reader.values(made, (peers::group_or_team(reader, peer)?, reader.moment))?;
    first_of(reader, &ids, limit)
}

/// The first few of these claims, and how many more there are.
fn first_of(reader: &Reader, ids: &[ClaimId], limit: usize) -> Result<(Vec<Claim>, usize)> {
    let mut claims = Vec::new();
    for &id in ids.iter().take(limit) {
        claims.push(claim(reader, id)?);
    }
    Ok((claims, ids.len().saturating_sub(limit)))
}
