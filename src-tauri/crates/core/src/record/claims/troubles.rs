//! The trouble in a peer's work tree that its agent has yet to hear of: an overlap, a conflict or a failed check.

use super::claim::observation_in;
use super::{Aspect, Claim, ClaimState, Reading, claim};
use crate::kernel::prelude::*;

/// Begins the fingerprint of an overlap whose two branches conflict.
pub const CLASH: &str = "conflict:";

pub struct Trouble {
    pub claim: Claim,
    /// The event of its latest reading.
    pub reading: Seq,
}

/// Trouble is new unless a reading of it `was_told` since it began.
/// So a check that keeps failing is told once, and again only if it has passed in between.
pub fn new_troubles(
    reader: &Reader,
    peer: &PeerId,
    was_told: impl Fn(Seq) -> Result<bool>,
) -> Result<Vec<Trouble>> {
    // A claim is refuted where its own reading made it stale.
    let in_trouble = "
        SELECT c.claim, c.aspect FROM view.claims c JOIN view.claim_states s ON s.claim = c.claim
            AND s.seq = (SELECT max(seq) FROM view.claim_states WHERE claim = c.claim)
        WHERE c.peer = ?1 AND c.aspect NOT NULL AND c.closed_at IS NULL
            AND s.seq = s.observation AND (c.aspect = ?2 OR s.state = ?3)
        ORDER BY c.claim";
    let mut troubles = Vec::new();
    for (id, aspect) in
        reader.rows::<(ClaimId, Aspect)>(in_trouble, (peer, Aspect::Overlap, ClaimState::Stale))?
    {
        let newest_first = "SELECT seq FROM view.claim_states WHERE claim = ?1 AND seq = observation ORDER BY seq DESC";
        let readings: Vec<Seq> = reader.values(newest_first, [id])?;
        if is_new(reader, aspect, &readings, &was_told)? {
            troubles.push(Trouble { claim: claim(reader, id)?, reading: readings[0] });
        }
    }
    Ok(troubles)
}

/// Goes back through the readings, for as long as they are as grave as the latest.
fn is_new(
    reader: &Reader,
    aspect: Aspect,
    newest_first: &[Seq],
    was_told: &impl Fn(Seq) -> Result<bool>,
) -> Result<bool> {
    let mut latest = None;
    for &seq in newest_first {
        let Some(reading) = observation_in(&reader.event(seq)?)?.reading else {
            // Of an erased reading there is nothing to tell.
            return Ok(latest.is_some());
        };
        let gravity = gravity(aspect, &reading);
        if gravity < *latest.get_or_insert(gravity) {
            return Ok(true);
        }
        if was_told(seq)? {
            return Ok(false);
        }
    }
    Ok(latest > Some(Gravity::Fine))
}

#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Gravity {
    Fine,
    Overlap,
    Broken,
}

fn gravity(aspect: Aspect, reading: &Reading) -> Gravity {
    let is_clash = reading.fingerprint.as_ref().is_some_and(|print| print.starts_with(CLASH));
    match aspect {
        Aspect::Overlap if is_clash => Gravity::Broken,
        Aspect::Overlap => Gravity::Overlap,
        _ if reading.contradicts => Gravity::Broken,
        _ => Gravity::Fine,
    }
}
