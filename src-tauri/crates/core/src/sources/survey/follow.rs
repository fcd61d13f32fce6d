//! Between turns, reads and the timer notice what became of a work tree: a merge, a removal, a crash.

use std::collections::BTreeMap;

use super::apply::Depth;
use super::reconcile::{digest, glance, reconcile};
use crate::kernel::prelude::*;
use crate::record::claims::{self, AUTOMATIC_TTL, Aspect};
use crate::sources::readings::Sources;
use crate::sources::worktrees::{self, Pace, TreeSession};
use crate::team::leases::PeerState;
use crate::team::peers::Group;

#[derive(Clone, Copy, PartialEq)]
pub enum Occasion {
    Read,
    Timer,
}

/// The sessions of `owners` whose trees hold something open, or have not been read since they ended.
/// `with_overlapping` adds the sessions that those overlap with.
pub fn followed(
    reader: &Reader,
    owners: &Group,
    with_overlapping: bool,
) -> Result<Vec<TreeSession>> {
    let mut followed = worktrees::unread_stops(reader, owners)?;
    let mut peers = claims::peers_with_tree_claims(reader, owners)?;
    peers.extend(followed.iter().map(|session| session.peer.clone()));
    for peer in &peers {
        let Some(latest) = worktrees::latest_of_peer(reader, peer)? else { continue };
        followed.push(latest);
        if with_overlapping {
            for other in claims::peers_overlapping(reader, peer)? {
                followed.extend(worktrees::latest_of_peer(reader, &other)?);
            }
        }
    }
    followed.sort_by_key(|session| session.wake);
    followed.dedup_by_key(|session| session.wake);
    Ok(followed)
}

/// Reconciles the trees that have changed. Returns the peers whose overlaps could not be read.
/// It never fails the read that it is part of, and what is left undone is tried again by the next.
pub fn follow(
    call: &Call,
    sessions: &[TreeSession],
    sources: &mut Sources,
    occasion: Occasion,
) -> Vec<PeerId> {
    let pace = Pace::in_read(sources.git.deadline);
    let mut due = BTreeMap::<&RepositoryId, Vec<(WakeId, Depth)>>::new();
    let mut failed = Vec::new();
    for session in sessions {
        match depth_due(call, session, sessions, sources, occasion) {
            Ok(None) => {}
            Ok(Some(depth)) => {
                due.entry(&session.repository).or_default().push((session.wake, depth))
            }
            Err(error) => failed.push((&session.repository, error)),
        }
    }
    for (repository, wakes) in due {
        let outcome = pace
            .take_turn(call, &repository.to_id())
            .and_then(|_turn| reconcile(call, repository, &wakes, pace));
        failed.extend(outcome.err().map(|error| (repository, error)));
    }
    for (repository, error) in &failed {
        tracing::debug!("the work trees of {repository} are left for later: {error}");
    }
    let unread = sessions
        .iter()
        .filter(|session| failed.iter().any(|(repository, _)| **repository == session.repository));
    unread.map(|session| session.peer.clone()).collect()
}

/// None if the tree is as it was last followed.
pub fn depth_due(
    call: &Call,
    session: &TreeSession,
    all: &[TreeSession],
    sources: &mut Sources,
    occasion: Occasion,
) -> Result<Option<Depth>> {
    let seen = digest(call, glance(call, session, &mut sources.git)?.as_ref())?;
    let just_stopped = all.iter().any(|other| other.peer == session.peer && other.stop_due);
    if just_stopped || (occasion == Occasion::Timer && wants_a_new_trial(call, session, sources)?) {
        return Ok(Some(Depth::Restate));
    }
    if session.followed.as_ref() == Some(&seen) {
        return Ok(None);
    }
    Ok(Some(Depth::Settle))
}

/// Whether a branch that is still in use was moved, or left behind, by someone other than its peer.
/// A peer's own commits wait for the end of its turn.
fn wants_a_new_trial(call: &Call, session: &TreeSession, sources: &mut Sources) -> Result<bool> {
    if session.ended_before(call.app.now() - AUTOMATIC_TTL.duration()) {
        return Ok(false);
    }
    let standing = call.read(|reader| claims::standing(reader, &session.peer))?;
    let Some(claim) = standing.into_iter().find(|claim| claim.aspect == Aspect::Branch) else {
        return Ok(false);
    };
    let (Some(before), Ok(now)) =
        (claim.reading.and_then(|reading| reading.fingerprint), sources.fingerprint(&claim.source))
    else {
        return Ok(false);
    };
    let same_tip = before.rsplit("..").next() == now.rsplit("..").next();
    Ok(before != now && (same_tip || session.state != PeerState::Awake))
}
