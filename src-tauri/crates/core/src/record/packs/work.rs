//! Measures what a wake left on the trail. No pack has a say here. `docs/packs.md` has the table.

use wakeline_packs::{Measurements, Piece};

use crate::kernel::prelude::*;
use crate::record::claims::{self, ClaimMade, ClaimObserved, ClaimState};
use crate::record::deeds::{self, DeedCommitted, RecordAdded};
use crate::team::leases::WakeBegan;

/// How many of a wake's latest deeds, and of its claims, are measured. It bounds the time under the write lock.
const MOST_PIECES: usize = 1000;
/// The shortest abbreviation that Git prints.
const SHORT_HASH: usize = 7;

/// A wake in which a model answered a question is measured by the facts of that answer alone.
pub fn keep_measured_facts(fold: &Fold, wake: WakeId, pieces: &[Piece]) -> Result<()> {
    fold.execute(
        "INSERT OR IGNORE INTO view.measured_facts (wake, pieces) VALUES (?1, ?2)",
        (wake, Json(pieces)),
    )?;
    Ok(())
}

pub(super) fn measure(reader: &Reader, wake: WakeId) -> Result<Measurements> {
    let facts: Option<Json<Vec<Piece>>> =
        reader.value("SELECT pieces FROM view.measured_facts WHERE wake = ?1", [wake])?;
    if let Some(Json(facts)) = facts {
        return Ok(Measurements::of(&facts));
    }
    let began = reader.entry::<WakeBegan>(wake.seq())?;
    Ok(Measurements::of(&[deeds(reader, &began)?, claims(reader, &began)?].concat()))
}

fn share(holds: bool) -> Option<f64> {
    Some(holds.into())
}

/// A score is shared, so private work is left out: it would show through.
fn shared_events(reader: &Reader, seqs: &[Seq]) -> Result<Vec<Event>> {
    reader.events(Filter::among(seqs).readable_by(None))
}

fn deeds(reader: &Reader, wake: &Entry<WakeBegan>) -> Result<Vec<Piece>> {
    let latest = deeds::of_wake(reader, &wake.subject, WakeId::of_event(wake.seq), MOST_PIECES)?;
    let mut pieces = Vec::new();
    let mut commits = Vec::new();
    let mut texts = Vec::new();
    for event in shared_events(reader, &latest)? {
        if let Some(Entry { refs, body, .. }) = event.decode::<DeedCommitted>()? {
            let scope = match &wake.refs.repository {
                Some(declared) => share(*declared == refs.repository),
                None => None,
            };
            pieces.push(Piece { evidence: share(true), standing: None, scope });
            commits.extend(body.map(|committed| committed.commit));
        } else {
            texts.extend(event.entry::<RecordAdded>()?.body.map(|recorded| recorded.text));
        }
    }
    for text in texts {
        pieces.push(Piece {
            evidence: share(cites_a_commit(reader, &text, &commits)?),
            ..Piece::default()
        });
    }
    Ok(pieces)
}

/// One of the wake's own commits may be abbreviated. The trail knows any other by its full hash only.
fn cites_a_commit(reader: &Reader, text: &str, own: &[String]) -> Result<bool> {
    for hash in hashes_in(text) {
        if own.iter().any(|commit| commit.starts_with(&hash))
            || deeds::repository_of(reader, &hash)?.is_some()
        {
            return Ok(true);
        }
    }
    Ok(false)
}

/// The words that could be a commit's hash, in lower case.
fn hashes_in(text: &str) -> Vec<String> {
    let mut hashes = Vec::new();
    for word in text.split(|character: char| !character.is_alphanumeric()) {
        if word.len() >= SHORT_HASH && word.bytes().all(|byte| byte.is_ascii_hexdigit()) {
            hashes.push(word.to_ascii_lowercase());
        }
    }
    hashes
}

/// Each claim is measured by its last reading. An overlap is no statement about the wake's own work.
fn claims(reader: &Reader, wake: &Entry<WakeBegan>) -> Result<Vec<Piece>> {
    let id = WakeId::of_event(wake.seq);
    let own = claims::own_readings_in(reader, &wake.subject, id, MOST_PIECES)?;
    let automatic = claims::automatic_readings_in(reader, &wake.subject, id, wake.at, MOST_PIECES)?;
    let mut events = shared_events(reader, &own)?;
    events.extend(shared_events(reader, &automatic)?);
    let mut pieces = Vec::new();
    for event in events {
        if let Some(observed) = event.decode::<ClaimObserved>()? {
            pieces.push(claim_piece(observed.refs.state, observed.refs.watched));
        } else {
            let made = event.entry::<ClaimMade>()?;
            pieces.push(claim_piece(made.refs.state, made.refs.watched));
        }
    }
    Ok(pieces)
}

/// A claim is stale at a reading only if its source speaks against it, and is unverified after one
/// only if that kind of source cannot bear it.
fn claim_piece(state: ClaimState, was_read: bool) -> Piece {
    if !was_read {
        return Piece { evidence: share(false), standing: None, scope: None };
    }
    Piece {
        evidence: share(true),
        standing: share(state != ClaimState::Stale),
        scope: share(state != ClaimState::Unverified),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hash_is_a_whole_word_of_at_least_seven_hex_digits() {
        assert_eq!(hashes_in("See (ABC1234), not abc123 or xabc1234."), ["abc1234"]);
    }

    #[test]
    fn a_claim_counts_against_its_wake_only_if_its_source_was_read() {
        assert_eq!(claim_piece(ClaimState::Stale, true).standing, Some(0.0));
        assert_eq!(claim_piece(ClaimState::Stale, false).standing, None);
        assert_eq!(claim_piece(ClaimState::Unverified, true).scope, Some(0.0));
    }
}
