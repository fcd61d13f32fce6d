//! Claims that Wakeline makes for a peer. Each keeps its id for as long as it has the same source.

use super::claim::observation_in;
use super::events::Observation;
use super::queries::own_sources;
use super::source::judge;
use super::{
    Aspect, ClaimClass, ClaimClosed, ClaimMade, ClaimObserved, Reading, Source, Statement,
};
use crate::kernel::mask_secrets;
use crate::kernel::prelude::*;
use crate::team::peers;

/// Long, because a change of the source ends them sooner.
pub const AUTOMATIC_TTL: Span = Span::days(1);

/// What Wakeline has to say about one aspect of a work tree.
pub struct Derived {
    pub aspect: Aspect,
    pub text: String,
    pub next: &'static str,
    pub source: Source,
    pub reading: Reading,
}

/// An automatic claim that is not closed.
pub struct Standing {
    pub claim: ClaimId,
    pub aspect: Aspect,
    pub source: Source,
    pub text: String,
    /// The next action that it was made with.
    first_next: String,
    pub reading: Option<Reading>,
    /// Whether it has gone stale since it was last read.
    pub lapsed: bool,
}

struct StandingRow {
    claim: ClaimId,
    aspect: Aspect,
    observation: Seq,
    lapsed: bool,
}
from_row!(StandingRow { claim, aspect, observation, lapsed });

pub fn standing(reader: &Reader, peer: &PeerId) -> Result<Vec<Standing>> {
    let open = "SELECT claim, aspect, observation,
                    observation < (SELECT max(seq) FROM view.claim_states WHERE claim = c.claim)
                        OR (due_at - ttl > ?2) IS TRUE AS lapsed
                FROM view.claims c WHERE peer = ?1 AND aspect NOT NULL AND closed_at IS NULL";
    let mut standing = Vec::new();
    for StandingRow { claim, aspect, observation, lapsed } in
        reader.rows(open, (peer, reader.latest_reading()))?
    {
        let Some(statement) = reader.entry::<ClaimMade>(claim.seq())?.body else { continue };
        let Some(source) = statement.source else { continue };
        let Observation { reading, text, .. } = observation_in(&reader.event(observation)?)?;
        let text = text.unwrap_or(statement.text);
        standing.push(Standing {
            claim,
            aspect,
            source,
            text,
            first_next: statement.next,
            reading,
            lapsed,
        });
    }
    Ok(standing)
}

/// Makes the claim or brings it up to date. If it already says the same, this adds no event.
pub fn state(writer: &Writer, peer: &PeerId, wake: WakeId, derived: Derived) -> Result<()> {
    let Derived { aspect, text, next, source, reading } = derived;
    // A work tree is read outside any transaction, and a check can take minutes.
    if peers::is_erased(writer, peer)? {
        return Ok(());
    }
    if let Source::Overlap { with } = &source
        && peers::is_erased(writer, with)?
    {
        return Ok(());
    }
    // As they are stored, so that they compare equal next time.
    let stored_text = mask_secrets(&text);
    let stored_reading = Some(Reading { saw: mask_secrets(&reading.saw), ..reading.clone() });
    let class =
        if aspect == Aspect::Merge { ClaimClass::MergeEligibility } else { ClaimClass::LaneState };
    let state = judge(class, Some((&source, &reading)));
    let can_be_read_here = !matches!(source, Source::Overlap { .. } | Source::Elsewhere { .. });
    let watched = reading.fingerprint.is_some() && can_be_read_here;
    let reading = Some(reading);
    let draft = match standing(writer, peer)?.into_iter().find(|known| known.source == source) {
        Some(known)
            if !known.lapsed && known.text == stored_text && known.reading == stored_reading =>
        {
            return Ok(());
        }
        Some(Standing { claim, first_next, .. }) => {
            let next = if next == first_next { None } else { Some(next.to_owned()) };
            let observed = ClaimObserved { claim, state, watched, wake: Some(wake) };
            Draft::new(peer, observed, Observation { reading, text: Some(text), next })
        }
        None => {
            let ttl_ms = AUTOMATIC_TTL.as_millis().unsigned_abs();
            let made =
                ClaimMade { class, ttl_ms, state, watched, wake: Some(wake), aspect: Some(aspect) };
            Draft::new(
                peer,
                made,
                Statement { text, next: next.into(), source: Some(source), reading },
            )
        }
    };
    writer.append(draft.by(Id::wakeline()))?;
    Ok(())
}

/// Closes the peer's automatic claims that `is_over` picks.
pub fn close_automatic(
    writer: &Writer,
    peer: &PeerId,
    is_over: impl Fn(&Standing) -> bool,
) -> Result<()> {
    for known in standing(writer, peer)? {
        if is_over(&known) {
            close(writer, peer, known.claim)?;
        }
    }
    Ok(())
}

/// The peers that this very peer has an open claim of an overlap with.
pub fn peers_overlapping(reader: &Reader, peer: &PeerId) -> Result<Vec<PeerId>> {
    let mut others = Vec::new();
    for claim in standing(reader, peer)? {
        if let Source::Overlap { with } = claim.source {
            others.push(with);
        }
    }
    Ok(others)
}

/// Closes the open claims that the peer itself made on a source that `is_settled` picks.
pub fn close_own(
    writer: &Writer,
    peer: &PeerId,
    is_settled: impl Fn(&Source) -> bool,
) -> Result<()> {
    for (claim, source) in own_sources(writer.unfiltered(), peer, writer.now())? {
        if is_settled(&source) {
            close(writer, peer, claim)?;
        }
    }
    Ok(())
}

/// Closes an erased peer's claims, so that no lapse adds to its record, and others' overlaps with it.
pub(super) fn close_erased(writer: &Writer, peer: &PeerId) -> Result<()> {
    let running = "SELECT claim FROM view.claims WHERE peer = ?1 AND due_at NOT NULL";
    for claim in writer.values(running, [peer])? {
        close(writer, peer, claim)?;
    }
    let overlapping =
        "SELECT DISTINCT peer FROM view.claims WHERE aspect = ?1 AND closed_at IS NULL";
    let with_it = Source::Overlap { with: peer.clone() };
    for other in writer.values(overlapping, [Aspect::Overlap])? {
        close_automatic(writer, &other, |known| known.source == with_it)?;
    }
    Ok(())
}

fn close(writer: &Writer, peer: &PeerId, claim: ClaimId) -> Result<()> {
    writer.append(Draft::new(peer, ClaimClosed { claim }, Empty {}).by(Id::wakeline()))?;
    Ok(())
}
