//! Claims about the unmerged commits in work trees that a peer has visited. What is uncommitted there
//! may be anyone's, so nothing is said of it.

use wakeline_git::{Git, Repository};

use super::apart::ClaimedBranch;
use super::apply::Depth;
use super::branch_state::BranchState;
use super::report::{TreeQuery, TreeReport};
use super::{observe, wording};
use crate::kernel::prelude::*;
use crate::record::claims::{self, Aspect, Source};
use crate::sources::credit;
use crate::sources::readings::GitCache;
use crate::sources::worktrees::{self, Pace, Visit};

/// It never fails what it is part of, and what is left undone is tried again by the next.
/// The caller must hold no repository's turn.
pub fn reconcile_all(call: &Call, visits: &[Visit], depth: Depth, pace: Pace) {
    for visit in visits {
        if let Err(error) = reconcile(call, visit, depth, pace) {
            tracing::debug!("a visited work tree is left for later: {error}");
        }
    }
}

fn reconcile(call: &Call, visit: &Visit, depth: Depth, pace: Pace) -> Result<()> {
    let _turn = pace.take_turn(call, &visit.repository.to_id())?;
    let root = call.read(|reader| visit.root(reader))?;
    let mut tree = root.and_then(|root| Repository::at_root(Git::at(root).until(pace.deadline)));
    let base = call.read(|reader| worktrees::configured_base(reader, &visit.repository))?;
    let mut git = GitCache::until(pace.deadline);
    // The branch outlives its work tree.
    let mut of_branch = None;
    if tree.is_none()
        && let Some(branch) = call.read(|reader| ClaimedBranch::of_visit(reader, visit))?
    {
        (tree, of_branch) = branch.glance(base.as_deref(), &mut git)?.unzip();
    }
    let Some(tree) = tree else {
        return pace.write(call, |writer| apply(writer, visit, None, depth));
    };
    let state = [tree.refs_stamp(), base.clone().unwrap_or_default()].concat();
    let followed = call.read(|reader| Ok(reader.keyed("visited tree", &[&state])))?;
    if depth == Depth::Settle && visit.followed.as_ref() == Some(&followed) {
        return Ok(());
    }
    let query = TreeQuery { root: tree.root().to_owned(), base, folders: Default::default() };
    let glance = match of_branch {
        Some(glance) => glance,
        None => observe::glance(&tree, &query, &mut git)?,
    };
    credit::trace(call, &visit.repository, &[], pace)?;
    let report = observe::report(&tree, &query, glance, &git)?;
    pace.write(call, |writer| apply(writer, visit, Some((&report, followed)), depth))
}

/// `found` is the tree's report and the digest of its refs, unless the tree and its branch are gone.
fn apply(
    writer: &Writer,
    visit: &Visit,
    found: Option<(&TreeReport, String)>,
    depth: Depth,
) -> Result<()> {
    // Another survey may have been first.
    let open = Visit::open_of_peer(writer, &visit.peer)?;
    let Some(mut visit) = open.into_iter().find(|open| open.seq == visit.seq) else {
        return Ok(());
    };
    let peer = &visit.peer.clone();
    // The peer has woken there since, and the claims are those of its own tree now.
    if worktrees::latest_of_peer(writer, peer)?.is_some_and(|own| own.tree == visit.tree) {
        return visit.end(writer);
    }

    let mut called_for = Vec::new();
    let is_first = visit.followed.is_none();
    if let Some((report, followed)) = found {
        let state = BranchState::of(writer, peer, report)?;
        called_for = wording::claims_of(&state, false);
        called_for.retain(|claim| claim.aspect != Aspect::Uncommitted);
        visit.unmerged = state.unmerged.len() as i64;
        visit.followed = Some(followed);
    }
    let sources: Vec<Source> = called_for.iter().map(|claim| claim.source.clone()).collect();
    claims::close_automatic(writer, peer, |claim| {
        visit.claims.0.contains(&claim.claim) && !sources.contains(&claim.source)
    })?;
    if sources.is_empty() {
        return visit.end(writer);
    }
    if depth == Depth::Restate || is_first {
        for claim in called_for {
            claims::state(writer, peer, visit.wake, claim)?;
        }
    }
    let mut standing = claims::standing(writer, peer)?;
    standing.retain(|claim| sources.contains(&claim.source));
    visit.claims = Json(standing.into_iter().map(|claim| claim.claim).collect());
    visit.save(writer)
}

/// The peer's claims that are about visited trees, which a survey of its own tree leaves alone.
pub fn claims_of(db: &Db, peer: &PeerId) -> Result<Vec<ClaimId>> {
    Ok(Visit::open_of_peer(db, peer)?.into_iter().flat_map(|visit| visit.claims.0).collect())
}

/// How many unmerged commits those trees had when they were last read.
pub fn unmerged(db: &Db, peer: &PeerId) -> Result<usize> {
    Ok(Visit::open_of_peer(db, peer)?.iter().map(|visit| visit.unmerged as usize).sum())
}
