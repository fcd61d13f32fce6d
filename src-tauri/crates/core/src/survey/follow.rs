//! Between turns, reads and the timer notice what became of a work tree: a merge, a removal, a crash.

use std::collections::BTreeMap;

use super::reconcile::{Depth, glance, reconcile};
use super::{Pace, Stay, stays};
use crate::claims::{self, AUTOMATIC_TTL, Aspect, Source, Sources};
use crate::kernel::prelude::*;
use crate::leases::PeerState;

#[derive(Clone, Copy, PartialEq)]
pub enum Occasion {
    Read,
    Timer,
}

/// The stays of a card, or of the team, whose trees hold something open or have not been read since they ended.
/// A card's include those that it overlaps with.
pub fn followed(reader: &Reader, peer: Option<&Id>) -> Result<Vec<Stay>> {
    let owners = claims::owners(peer);
    let open = format!(
        "SELECT (SELECT max(wake) FROM stays WHERE peer = c.peer) FROM view.claims c
         WHERE aspect NOT NULL AND closed_at IS NULL AND (aspect != 'check' OR shown_until > ?2) AND +peer IN {owners}
         UNION SELECT wake FROM stays WHERE stop_due AND +peer IN {owners}
         UNION SELECT max(wake) FROM stays WHERE peer IN (SELECT peer FROM stays WHERE stop_due AND +peer IN {owners}) GROUP BY peer"
    );
    let mut followed = stays::select(reader, &open, (peer, reader.now()))?;
    let own: Vec<Id> =
        followed.iter().filter(|_| peer.is_some()).map(|stay| stay.peer.clone()).collect();
    for peer in own {
        for claim in claims::standing(reader, &peer)? {
            let Source::Overlap { with } = claim.source else { continue };
            followed.extend(stays::select(
                reader,
                "SELECT wake FROM stays WHERE peer = ?1 ORDER BY wake DESC LIMIT 1",
                [with],
            )?);
        }
    }
    followed.sort_by_key(|stay| stay.wake);
    followed.dedup_by_key(|stay| stay.wake);
    Ok(followed)
}

/// Reconciles the trees that have changed. Returns the peers whose overlaps could not be read.
/// It never fails the read that it is part of, and what is left undone is tried again by the next.
pub fn follow(call: &Call, stays: &[Stay], sources: &mut Sources, occasion: Occasion) -> Vec<Id> {
    let pace = Pace::in_read(sources.deadline());
    let mut due = BTreeMap::<&Id, Vec<(Seq, Depth)>>::new();
    let mut failed = Vec::new();
    for stay in stays {
        match depth_due(call, stay, stays, sources, occasion) {
            Ok(None) => {}
            Ok(Some(depth)) => due.entry(&stay.repository).or_default().push((stay.wake, depth)),
            Err(error) => failed.push((&stay.repository, error)),
        }
    }
    for (repository, wakes) in due {
        let outcome = pace
            .take_turn(call, repository)
            .and_then(|_turn| reconcile(call, repository, &wakes, pace));
        failed.extend(outcome.err().map(|error| (repository, error)));
    }
    failed.iter().for_each(|(repository, error)| {
        tracing::debug!("the work trees of {repository} are left for later: {error}")
    });
    let unread = stays
        .iter()
        .filter(|stay| failed.iter().any(|(repository, _)| **repository == stay.repository));
    unread.map(|stay| stay.peer.clone()).collect()
}

fn depth_due(
    call: &Call,
    stay: &Stay,
    all: &[Stay],
    sources: &mut Sources,
    occasion: Occasion,
) -> Result<Option<Depth>> {
    let seen = glance(call, stay, sources, Pace::in_read(sources.deadline()))?;
    let just_stopped = all.iter().any(|other| other.peer == stay.peer && other.stop_due);
    if just_stopped || (occasion == Occasion::Timer && wants_a_new_trial(call, stay, sources)?) {
        return Ok(Some(Depth::Restate));
    }
    Ok((stay.followed.as_ref() != Some(&seen)).then_some(Depth::Settle))
}

/// Whether a branch that is still in use was moved, or left behind, by someone other than its peer.
/// A peer's own commits wait for the end of its turn.
fn wants_a_new_trial(call: &Call, stay: &Stay, sources: &mut Sources) -> Result<bool> {
    if stay.ended_before(call.app.now() - AUTOMATIC_TTL.duration()) {
        return Ok(false);
    }
    let standing = call.read(|reader| claims::standing(reader, &stay.peer))?;
    let Some(claim) = standing.into_iter().find(|claim| claim.aspect == Aspect::Branch) else {
        return Ok(false);
    };
    let (Some(before), Ok(now)) =
        (claim.reading.and_then(|reading| reading.fingerprint), sources.fingerprint(&claim.source))
    else {
        return Ok(false);
    };
    let same_tip = before.rsplit("..").next() == now.rsplit("..").next();
    Ok(before != now && (same_tip || stay.state != PeerState::Awake))
}
