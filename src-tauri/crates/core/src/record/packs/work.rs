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
    let (mut pieces, mut commits, mut texts) = (Vec::new(), Vec::new(), Vec::new());
    for event in shared_events(reader, &latest)? {
        if let Some(Entry { refs, body, .. }) = event.decode::<DeedCommitted>()? {
            let scope = wake
                .refs
                .repository
                .as_ref()
                .and_then(|declared| share(*declared == refs.repository));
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
    let words = text.split(|character: char| !character.is_alphanumeric());
    for hash in words.filter(|word| {
        word.len() >= SHORT_HASH && word.bytes().all(|byte| byte.is_ascii_hexdigit())
    }) {
        let hash = hash.to_ascii_lowercase();
        if own.iter().any(|commit| commit.starts_with(&hash))
            || deeds::repository_of(reader, &hash)?.is_some()
        {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Each claim is measured by its last reading. An overlap is no statement about the wake's own work.
fn claims(reader: &Reader, wake: &Entry<WakeBegan>) -> Result<Vec<Piece>> {
    let id = WakeId::of_event(wake.seq);
    let own = claims::own_readings_in(reader, &wake.subject, id, MOST_PIECES)?;
    let automatic = claims::automatic_readings_in(reader, &wake.subject, id, wake.at, MOST_PIECES)?;
    let piece = |event: Event| {
        let (state, was_read) = match event.decode::<ClaimObserved>()? {
            Some(Entry { refs, .. }) => (refs.state, refs.watched),
            None => event.entry::<ClaimMade>().map(|it| (it.refs.state, it.refs.watched))?,
        };
        // A claim is stale at a reading only if its source speaks against it, and is unverified
        // after one only if that kind of source cannot bear it.
        let (standing, scope) =
            (share(state != ClaimState::Stale), share(state != ClaimState::Unverified));
        Ok(Piece {
            evidence: share(was_read),
            standing: standing.filter(|_| was_read),
            scope: scope.filter(|_| was_read),
        })
    };
    let (own, automatic) = (shared_events(reader, &own)?, shared_events(reader, &automatic)?);
    own.into_iter().chain(automatic).map(piece).collect()
}
