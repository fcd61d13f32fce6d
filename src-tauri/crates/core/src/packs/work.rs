//! Measures what a wake left on the trail. No pack has a say here. `docs/packs.md` has the table.

use wakeline_packs::{Measurements, Piece};

use crate::claims::{ClaimMade, ClaimObserved, ClaimState};
use crate::deeds::{self, DeedCommitted, RecordAdded};
use crate::kernel::prelude::*;
use crate::leases::WakeBegan;
use crate::persona;

/// How many of a wake's latest deeds, and of its claims, are measured. It bounds the time under the write lock.
const MOST_PIECES: i64 = 1000;
/// The shortest abbreviation that Git prints.
const SHORT_HASH: usize = 7;

pub(super) fn measure(reader: &Reader, wake: Seq) -> Result<Measurements> {
    if let Some(facts) = persona::measured_facts(reader, wake)? {
        return Ok(Measurements::of(&facts));
    }
    let began = reader.entry::<WakeBegan>(wake)?;
    Ok(Measurements::of(&[deeds(reader, &began)?, claims(reader, &began)?].concat()))
}

fn share(holds: bool) -> Option<f64> {
    Some(holds.into())
}

/// A score is shared, so private work is left out: it would show through.
fn shared_events(reader: &Reader, seqs: &str, wake: &Entry<WakeBegan>) -> Result<Vec<Event>> {
    reader.events(
        &format!("seq IN ({seqs}) AND tier = 'shared'"),
        (wake.seq, &wake.subject, MOST_PIECES),
    )
}

fn deeds(reader: &Reader, wake: &Entry<WakeBegan>) -> Result<Vec<Piece>> {
    let latest = "SELECT seq FROM view.records WHERE seq > ?1 AND wake = ?1 AND +peer = ?2 AND +kind = 'deed'
                  AND NOT superseded ORDER BY seq DESC LIMIT ?3";
    let (mut pieces, mut commits, mut texts) = (Vec::new(), Vec::new(), Vec::new());
    for event in shared_events(reader, latest, wake)? {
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
    let own = "SELECT observation FROM view.claims JOIN events made ON made.seq = claim
               WHERE claim > ?1 AND +peer = ?2 AND aspect IS NULL AND made.refs ->> 'wake' = ?1 ORDER BY claim DESC LIMIT ?3";
    let automatic = "SELECT max(seq) FROM view.claims JOIN view.claim_states USING (claim) JOIN events USING (seq)
                     WHERE peer = ?2 AND shown_until >= (SELECT min(at) FROM view.wakes WHERE wake = ?1)
                     AND aspect != 'overlap' AND seq > ?1 AND refs ->> 'wake' = ?1 GROUP BY claim ORDER BY claim DESC LIMIT ?3";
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
    let (own, automatic) =
        (shared_events(reader, own, wake)?, shared_events(reader, automatic, wake)?);
    own.into_iter().chain(automatic).map(piece).collect()
}
