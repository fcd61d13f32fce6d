//! Turns a work tree's report into events. It runs inside a transaction, and reads nothing but the trail.

use super::branch_state::BranchState;
use super::footprints::Footprint;
use super::report::TreeReport;
use super::stop::TreeLeft;
use super::{checking, visits, wording};
use crate::kernel::prelude::*;
use crate::record::claims::{self, Aspect, Source};
use crate::sources::worktrees::{self, TreeSession};
use crate::team::leases::PeerState;

#[derive(Clone, Copy, PartialEq)]
pub enum Depth {
    /// Only closes the claims that the tree no longer calls for.
    Settle,
    /// Also makes or renews the rest, short of checks.
    Restate,
    /// The same, and Git compares the branch with its base even if neither has moved.
    Reread,
}

/// There is no report of a tree that is gone with its branch, or that another peer has taken over.
/// `visited` is of a branch in another tree, whose commits are to be in the footprint.
pub fn apply(
    writer: &Writer,
    session: &TreeSession,
    report: Option<&TreeReport>,
    visited: Option<&TreeReport>,
    depth: Depth,
) -> Result<()> {
    // The peer may have been erased since its tree was read.
    if TreeSession::of(writer, session.wake)?.is_none() {
        return Ok(());
    }
    let peer = &session.peer;
    // A peer's claims are about its latest session. Of an earlier one, only its stop is still of interest.
    let is_latest = !session.is_former(writer)?;
    let has_stopped = session.stop_due && worktrees::take_unread_stop(writer, session.wake)?;
    let Some(report) = report else {
        if is_latest {
            let elsewhere = visits::claims_of(writer, peer)?;
            claims::close_automatic(writer, peer, |claim| {
                claim.aspect != Aspect::Overlap && !elsewhere.contains(&claim.claim)
            })?;
            Footprint::forget(writer, peer)?;
        }
        return Ok(());
    };

    let state = BranchState::of(writer, peer, report)?;
    if is_latest {
        // The wake may have stopped since the depth was chosen, and a stop is read only once.
        let depth = if session.stop_due { Depth::Restate } else { depth };
        update_claims(writer, session, &state, depth)?;
        let mut footprint = Footprint::of(writer, session, &state);
        if let Some(visited) = visited {
            footprint = Footprint::of(writer, session, &BranchState::of(writer, peer, visited)?);
            footprint.is_done = state.is_done();
            footprint.is_visiting = true;
        }
        footprint.keep(writer, peer)?;
    }
    if state.is_merged {
        claims::close_own(writer, peer, |source| state.settles(source))?;
    }
    if has_stopped {
        let elsewhere = visits::unmerged(writer, peer)?;
        writer.append(TreeLeft::draft(peer, session.wake, &state, elsewhere))?;
    }
    Ok(())
}

fn update_claims(
    writer: &Writer,
    session: &TreeSession,
    state: &BranchState,
    depth: Depth,
) -> Result<()> {
    let called_for = wording::claims_of(state, session.state == PeerState::Awake);
    let mut kept: Vec<Source> = called_for.iter().map(|claim| claim.source.clone()).collect();
    if !state.is_done() {
        kept.extend(checking::automatic_checks(writer, session)?);
    }
    let elsewhere = visits::claims_of(writer, &session.peer)?;
    claims::close_automatic(writer, &session.peer, |claim| match claim.aspect {
        _ if elsewhere.contains(&claim.claim) => false,
        Aspect::Overlap => false,
        // To close it would say that the work is merged, and that is not known.
        Aspect::Merge if state.report.comparison.is_err() => false,
        _ => !kept.contains(&claim.source),
    })?;
    if depth != Depth::Settle {
        for claim in called_for {
            claims::state(writer, &session.peer, session.wake, claim)?;
        }
    }
    Ok(())
}
