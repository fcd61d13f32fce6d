//! Typed reads of claims, for the concepts that read their sources or measure them.

use std::collections::BTreeSet;
use std::path::PathBuf;

use super::claim::observation_in;
use super::{ClaimMade, Reading, Source};
use crate::kernel::prelude::*;
use crate::team::peers::Group;

/// A claim whose source was read, and whose reading a change of that source would end.
pub struct Watched {
    pub claim: ClaimId,
    /// The event of its latest reading.
    pub observation: Seq,
    pub source: Source,
    pub fingerprint: String,
}

/// Private sources too: Wakeline reads them itself, and what it finds stays private.
pub fn watched(trail: &Unfiltered, owners: &Group, now: Time) -> Result<Vec<Watched>> {
    let shown = "SELECT claim, observation FROM view.claims
                 WHERE peer IN (SELECT value FROM json_each(?1)) AND shown_until > ?2 AND watched";
    with_fingerprints(trail, trail.rows(shown, (owners, now))?)
}

/// Like [`watched`], for the running claims that this very peer made on a source which is not watched here.
pub fn own_unwatched(trail: &Unfiltered, peer: &PeerId) -> Result<Vec<Watched>> {
    let running = "SELECT claim, observation FROM view.claims
                   WHERE peer = ?1 AND due_at NOT NULL AND aspect IS NULL AND NOT watched";
    with_fingerprints(trail, trail.rows(running, [peer])?)
}

fn with_fingerprints(trail: &Unfiltered, claims: Vec<(ClaimId, Seq)>) -> Result<Vec<Watched>> {
    let mut watched = Vec::new();
    for (claim, observation) in claims {
        let statement = trail.entry::<ClaimMade>(claim.seq())?.body;
        let reading = observation_in(&trail.event(observation)?)?.reading;
        if let Some(source) = statement.and_then(|statement| statement.source)
            && let Some(Reading { fingerprint: Some(fingerprint), contradicts, .. }) = reading
            // A failure ends with a change, as a pass does. A conflict stands until it is tried again.
            && (!contradicts || matches!(source, Source::Check { .. }))
        {
            watched.push(Watched { claim, observation, source, fingerprint });
        }
    }
    Ok(watched)
}

/// The open claims that this very peer made itself, with their sources, private ones too.
pub(super) fn own_sources(
    trail: &Unfiltered,
    peer: &PeerId,
    now: Time,
) -> Result<Vec<(ClaimId, Source)>> {
    let own = "SELECT claim FROM view.claims WHERE peer = ?1 AND shown_until > ?2
               AND closed_at IS NULL AND aspect IS NULL";
    let mut sources = Vec::new();
    for claim in trail.values::<ClaimId>(own, (peer, now))? {
        let statement = trail.entry::<ClaimMade>(claim.seq())?.body;
        if let Some(source) = statement.and_then(|statement| statement.source) {
            sources.push((claim, source));
        }
    }
    Ok(sources)
}

/// The folders that the peer's own open claims name for a trial merge.
pub fn folders_of_own_merges(
    trail: &Unfiltered,
    peer: &PeerId,
    now: Time,
) -> Result<BTreeSet<PathBuf>> {
    let mut folders = BTreeSet::new();
    for (_, source) in own_sources(trail, peer, now)? {
        if let Source::Merge { repository, .. } = source {
            folders.insert(repository);
        }
    }
    Ok(folders)
}

/// Whether the claim still rests on this observation, and has neither lapsed nor been closed.
pub fn is_running(db: &Db, claim: ClaimId, observation: Seq) -> Result<bool> {
    db.exists(
        "SELECT 1 FROM view.claims WHERE claim = ?1 AND observation = ?2 AND watched",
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
