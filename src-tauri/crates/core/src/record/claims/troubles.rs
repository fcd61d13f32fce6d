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
    // A claim is refuted where its own reading made it stale. A check's failure outlasts its lapse.
    let in_trouble = "
        SELECT c.claim, c.aspect FROM view.claims c JOIN view.claim_states s ON s.claim = c.claim
            AND s.seq = (SELECT max(seq) FROM view.claim_states WHERE claim = c.claim)
        JOIN view.claim_states o ON o.claim = c.claim AND o.seq = s.observation
        WHERE c.peer = ?1 AND c.aspect NOT NULL AND c.closed_at IS NULL
            AND (s.seq = o.seq OR c.aspect = ?4) AND (c.aspect = ?2 OR o.state = ?3)
        ORDER BY c.claim";
    let mut troubles = Vec::new();
    let params = (peer, Aspect::Overlap, ClaimState::Stale, Aspect::Check);
    for (id, aspect) in reader.rows::<(ClaimId, Aspect)>(in_trouble, params)? {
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
    match aspect {
        Aspect::Overlap if is_clash(reading) => Gravity::Broken,
        Aspect::Overlap => Gravity::Overlap,
        _ if reading.contradicts => Gravity::Broken,
        _ => Gravity::Fine,
    }
}

pub(super) fn is_clash(reading: &Reading) -> bool {
    reading.fingerprint.as_ref().is_some_and(|print| print.starts_with(CLASH))
}

/// If an overlap's two branches conflict as of the event `seq`, the reading with which that began.
pub(super) fn clash_began(reader: &Reader, claim: ClaimId, seq: Seq) -> Result<Option<Seq>> {
    let newest_first = "SELECT seq FROM view.claim_states
                        WHERE claim = ?1 AND seq <= ?2 AND seq = observation ORDER BY seq DESC";
    let mut began = None;
    for observed in reader.values::<Seq>(newest_first, (claim, seq))? {
        if !observation_in(&reader.event(observed)?)?.reading.as_ref().is_some_and(is_clash) {
            break;
        }
        began = Some(observed);
    }
    Ok(began)
}

/// Whether it is an automatic check that failed when it last ran, and has gone stale since.
pub(super) fn is_stale_failure(db: &Db, claim: &Claim) -> Result<bool> {
    if claim.aspect != Some(Aspect::Check) || claim.refuted {
        return Ok(false);
    }
    let failed = "SELECT 1 FROM view.claim_states s
                  JOIN view.claim_states o ON o.claim = s.claim AND o.seq = s.observation
                  WHERE s.claim = ?1 AND s.seq = ?2 AND o.state = ?3";
    db.exists(failed, (claim.seq, claim.state_seq, ClaimState::Stale))
}
