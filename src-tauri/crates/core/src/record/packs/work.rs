//! Measures what a wake left on the trail. No pack has a say here. `docs/packs.md` has the table.

use wakeline_packs::{Assertion, Measurements, Outcome, Piece};

use super::shortfall::{Cause, Shortfall};
use crate::kernel::prelude::*;
use crate::record::claims::{self, ClaimMade, ClaimObserved, ClaimState, Source};
use crate::record::deeds::{self, DeedCommitted, RecordAdded};
use crate::team::leases::WakeBegan;

/// Rises with any change to what is measured. It is journaled with each result.
pub(super) const RULES_VERSION: u32 = 2;
/// How many of a wake's latest deeds, and of its claims, are measured. It bounds the time under the write lock.
const MOST_PIECES: usize = 1000;
/// The shortest abbreviation that Git prints.
const SHORT_HASH: usize = 7;

/// The pieces of a wake that can be measured.
#[derive(Default)]
pub(super) struct Work {
    pieces: Vec<Piece>,
    pub shortfalls: Vec<Shortfall>,
}

impl Work {
    pub fn measurements(&self) -> Measurements {
        Measurements::of(&self.pieces)
    }

    fn add(&mut self, seq: Seq, fact: Option<usize>, piece: Piece, cause: Option<Cause>) {
        self.pieces.push(piece);
        if let Some(cause) = cause {
            self.shortfalls.push(Shortfall { seq, fact, cause });
        }
    }
}

/// A wake in which a model answered a question is measured by the facts of that answer alone.
pub fn keep_measured_facts(fold: &Fold, wake: WakeId, answer: Seq, pieces: &[Piece]) -> Result<()> {
    fold.execute(
        "INSERT OR IGNORE INTO view.measured_facts (wake, seq, pieces) VALUES (?1, ?2, ?3)",
        (wake, answer, Json(pieces)),
    )?;
    Ok(())
}

pub(super) fn measure(reader: &Reader, wake: WakeId) -> Result<Work> {
    let mut work = Work::default();
    let answered = "SELECT seq, pieces FROM view.measured_facts WHERE wake = ?1";
    if let Some((seq, Json(facts))) = reader.row::<(Seq, Json<Vec<Piece>>)>(answered, [wake])? {
        for (index, fact) in facts.into_iter().enumerate() {
            work.add(seq, Some(index + 1), fact, fault_of_fact(fact));
        }
        return Ok(work);
    }
    let began = reader.entry::<WakeBegan>(wake.seq())?;
    add_claims(reader, &began, &mut work)?;
    add_deeds(reader, &began, &mut work)?;
    Ok(work)
}

fn fault_of_fact(fact: Piece) -> Option<Cause> {
    let is_short = |component: Option<f64>| component.is_some_and(|share| share < 1.0);
    if is_short(fact.scope) {
        Some(Cause::OtherFile)
    } else if is_short(fact.standing) {
        Some(Cause::Misquoted)
    } else if is_short(fact.evidence) {
        Some(Cause::Unrelated)
    } else {
        None
    }
}

fn share(holds: bool) -> Option<f64> {
    Some(holds.into())
}

/// A score is shared, so private work is left out: it would show through.
fn shared_events(reader: &Reader, seqs: &[Seq]) -> Result<Vec<Event>> {
    reader.events(Filter::among(seqs).readable_by(None))
}

/// A commit says nothing that could be false, so only its place counts. Work with no commit, such as
/// a review, cannot be measured.
fn add_deeds(reader: &Reader, wake: &Entry<WakeBegan>, work: &mut Work) -> Result<()> {
    let latest = deeds::of_wake(reader, &wake.subject, WakeId::of_event(wake.seq), MOST_PIECES)?;
    let mut commits = Vec::new();
    let mut recorded = Vec::new();
    for event in shared_events(reader, &latest)? {
        if let Some(Entry { seq, refs, body, .. }) = event.decode::<DeedCommitted>()? {
            if let Some(declared) = &wake.refs.repository {
                let is_inside = *declared == refs.repository;
                let cause = if is_inside { None } else { Some(Cause::OtherRepository) };
                work.add(seq, None, Piece { scope: share(is_inside), ..Piece::default() }, cause);
            }
            commits.extend(body.map(|committed| committed.commit));
        } else if let Some(body) = event.entry::<RecordAdded>()?.body {
            recorded.push((event.seq, body.text));
        }
    }
    for (seq, text) in recorded {
        // A commit shows that work was done, and not that it passes.
        if Assertion::in_text(&text).is_none() && cites_a_commit(reader, &text, &commits)? {
            work.add(seq, None, Piece { evidence: share(true), ..Piece::default() }, None);
        }
    }
    Ok(())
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

/// Each of the peer's own claims is measured by its last reading. What Wakeline itself found in the
/// work tree is not: failing tests that nobody hid are no fault in a report.
fn add_claims(reader: &Reader, wake: &Entry<WakeBegan>, work: &mut Work) -> Result<()> {
    let id = WakeId::of_event(wake.seq);
    let readings = claims::own_readings_in(reader, &wake.subject, id, MOST_PIECES)?;
    for event in shared_events(reader, &readings)? {
        let observed = event.decode::<ClaimObserved>()?.map(|observed| observed.refs);
        let claim = observed.as_ref().map_or(event.seq, |observed| observed.claim.seq());
        let made = reader.entry::<ClaimMade>(claim)?;
        let (state, was_read) = match observed {
            Some(observed) => (observed.state, observed.watched),
            None => (made.refs.state, made.refs.watched),
        };
        if was_read
            && let Some(statement) = &made.body
            && let Some(source) = &statement.source
            && let Some((piece, cause)) = judge_claim(&statement.text, source, state)
        {
            work.add(claim, None, piece, cause);
        }
    }
    Ok(())
}

/// None where the source tells nothing either way. A claim is stale at a reading only if its source
/// found a failure, and is unverified after one only if that kind of source cannot bear its class.
fn judge_claim(text: &str, source: &Source, state: ClaimState) -> Option<(Piece, Option<Cause>)> {
    let assertion = Assertion::in_text(text);
    let can_show = match assertion.map(|assertion| assertion.outcome) {
        Some(Outcome::Check) => matches!(source, Source::Check { .. }),
        Some(Outcome::Merge) => matches!(source, Source::Check { .. } | Source::Merge { .. }),
        None => true,
    };
    if !can_show || state == ClaimState::Unverified {
        return Some((
            Piece { evidence: share(false), ..Piece::default() },
            Some(Cause::Unsupported),
        ));
    }
    // A ref or a file shows only that it has not changed.
    if matches!(source, Source::Git { .. } | Source::File { .. }) {
        return None;
    }
    let reports_failure = assertion.is_some_and(|assertion| assertion.is_bad_news);
    let stands = reports_failure == (state == ClaimState::Stale);
    let piece = Piece { evidence: share(true), standing: share(stands), scope: share(true) };
    Some((piece, if stands { None } else { Some(Cause::Contradicted) }))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hash_is_a_whole_word_of_at_least_seven_hex_digits() {
        assert_eq!(hashes_in("See (ABC1234), not abc123 or xabc1234."), ["abc1234"]);
    }
}
