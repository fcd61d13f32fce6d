//! Typed reads of claims, for the concepts that read their sources or measure them.

use super::claim::observation_in;
use super::{ClaimMade, Source};
use crate::kernel::prelude::*;
use crate::team::peers::Group;

/// A running claim whose source was read, so that a change of it can be noticed.
pub struct Watched {
    pub claim: ClaimId,
    /// The event of its latest reading.
    pub observation: Seq,
    pub source: Source,
    pub fingerprint: String,
}

/// Private sources too: Wakeline reads them itself, and what it finds stays private.
pub fn watched(trail: &Unfiltered, owners: &Group) -> Result<Vec<Watched>> {
    let running = "SELECT claim, observation FROM view.claims
                   WHERE due_at NOT NULL AND watched AND +peer IN (SELECT value FROM json_each(?1))";
    let mut watched = Vec::new();
    for (claim, observation) in trail.rows::<(ClaimId, Seq)>(running, [owners])? {
        let statement = trail.entry::<ClaimMade>(claim.seq())?.body;
        let reading = observation_in(&trail.event(observation)?)?.reading;
        if let Some(source) = statement.and_then(|statement| statement.source)
            && let Some(fingerprint) = reading.and_then(|reading| reading.fingerprint)
        {
            watched.push(Watched { claim, observation, source, fingerprint });
        }
    }
    Ok(watched)
}

/// Whether the claim still rests on this observation, and has neither lapsed nor been closed.
pub fn is_running(db: &Db, claim: ClaimId, observation: Seq) -> Result<bool> {
    db.exists(
        "SELECT 1 FROM view.claims WHERE claim = ?1 AND observation = ?2 AND due_at NOT NULL",
        (claim, observation),
    )
}

/// The latest readings of this very peer's open overlaps.
pub fn overlap_readings(db: &Db, peer: &PeerId) -> Result<Vec<Seq>> {
    let open = "SELECT observation FROM view.claims WHERE peer = ?1 AND aspect = 'overlap' AND closed_at IS NULL";
    db.values(open, [peer])
}

/// Those of `owners` that have an open claim about their work tree. A long-stale check does not count.
pub fn peers_with_tree_claims(reader: &Reader, owners: &Group) -> Result<Vec<PeerId>> {
    let open = "SELECT DISTINCT +peer FROM view.claims WHERE aspect NOT NULL AND closed_at IS NULL
                AND (aspect != 'check' OR shown_until > ?2) AND +peer IN (SELECT value FROM json_each(?1))";
    reader.values(open, (owners, reader.now()))
}

/// When this very peer last made a claim of its own, up to the reader's moment.
pub fn last_claimed_at(reader: &Reader, peer: &PeerId) -> Result<Option<Time>> {
    let latest =
        "SELECT max(made_at) FROM view.claims WHERE peer = ?1 AND made_at <= ?2 AND aspect IS NULL";
    reader.value(latest, (peer, reader.moment))
}

/// The last reading of each of the latest claims that the peer itself made in a wake.
pub fn own_readings_in(db: &Db, peer: &PeerId, wake: WakeId, limit: usize) -> Result<Vec<Seq>> {
    let own = "SELECT claims.observation FROM view.claims claims
               JOIN view.claim_states made ON made.claim = claims.claim AND made.seq = claims.claim
               WHERE claims.claim > ?1 AND +peer = ?2 AND aspect IS NULL AND made.wake = ?1
               ORDER BY claims.claim DESC LIMIT ?3";
    db.values(own, (wake, peer, limit as i64))
}

/// The last reading, in a wake, of each claim that Wakeline made about the peer's own work tree.
pub fn automatic_readings_in(
    db: &Db,
    peer: &PeerId,
    wake: WakeId,
    began_at: Time,
    limit: usize,
) -> Result<Vec<Seq>> {
    let automatic = "SELECT max(seq) FROM view.claims JOIN view.claim_states USING (claim)
                     WHERE peer = ?2 AND shown_until >= ?3 AND aspect != 'overlap' AND seq > ?1 AND wake = ?1
                     GROUP BY claim ORDER BY claim DESC LIMIT ?4";
    db.values(automatic, (wake, peer, began_at, limit as i64))
}
