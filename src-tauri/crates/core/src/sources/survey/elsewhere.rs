//! A survey in two halves: one machine observes its work tree, and the server applies the report.

use std::collections::BTreeSet;
use std::path::Path;

use wakeline_git::{Git, Repository};

use super::branch_state::BranchState;
use super::clashes::{self, Trials};
use super::footprints::{self, Footprint};
use super::overlaps::{Neighbours, Overlap};
use super::reconcile::{in_use_elsewhere, in_use_near};
use super::report::{TreeQuery, TreeReport};
use super::stop::TreeLeft;
use super::{observe, wording};
use crate::kernel::prelude::*;
use crate::record::claims::{self, Aspect, Source};
use crate::sources::credit;
use crate::sources::readings::GitCache;
use crate::sources::worktrees::{Pace, TreeElsewhere, TreeSession};
use crate::team::leases::PeerState;

/// How many uncommitted paths a report has once it has been abridged, and how many committed ones.
const ABRIDGED_PATHS: usize = 2500;

/// What is new in a work tree on this machine.
pub struct TreeNews {
    /// None if the tree is gone.
    pub report: Option<TreeReport>,
    /// To be passed to the next look.
    pub seen: String,
}

/// None if the tree is as it was when the look that gave `seen` was taken.
/// `base` is the branch that the server's config names.
pub fn look_for_server(
    root: &Path,
    base: Option<String>,
    seen: Option<&str>,
) -> Result<Option<TreeNews>> {
    let mut git = GitCache::until(Pace::patient().deadline);
    let Some(tree) = Repository::at_root(Git::at(root).until(git.deadline)) else {
        let is_news = seen != Some("");
        return Ok(is_news.then(|| TreeNews { report: None, seen: String::new() }));
    };
    let query = TreeQuery { root: root.to_owned(), base, folders: Default::default() };
    let glance = observe::glance(&tree, &query, &mut git)?;
    let now_seen = serde_json::to_string(&glance).expect("a glance is plain data");
    if seen == Some(now_seen.as_str()) {
        return Ok(None);
    }
    let report = observe::report(&tree, &query, glance, &git)?;
    Ok(Some(TreeNews { report: Some(report), seen: now_seen }))
}

/// The trial merges that a server asked for. Where Git cannot tell, the branches merely overlap.
pub fn try_for_server(report: &TreeReport, untried: &[String]) -> Trials {
    let Some(tip) = &report.glance.head else { return Trials::new() };
    // Git gets nothing from a server but the ids of commits.
    let mut others = Vec::from_iter(untried.iter().map(String::as_str));
    others.retain(|id| !id.is_empty() && id.bytes().all(|byte| byte.is_ascii_hexdigit()));
    let git = Git::at(&report.root).until(Pace::patient().deadline);
    clashes::try_each(&git, tip, &others).unwrap_or_default()
}

impl TreeReport {
    /// For one that is too large to send.
    pub fn abridge(&mut self) {
        if let Ok(dirty) = &self.glance.dirty
            && dirty.len() > ABRIDGED_PATHS
        {
            self.glance.dirty = Err(format!("{} files are too many to send", dirty.len()));
        }
        if let Ok(Some(comparison)) = &mut self.comparison {
            let paths_each = ABRIDGED_PATHS / comparison.ahead.len().max(1);
            for commit in &mut comparison.ahead {
                commit.paths = commit.paths.iter().take(paths_each).cloned().collect();
            }
        }
    }
}

/// No machine reads the tree of a run that has ended, so its branch is known to be merged only
/// when some clone has seen all of its commits land.
pub fn settle_landed(writer: &Writer, repository: &RepositoryId) -> Result<()> {
    let mut ended = in_use_elsewhere(writer, repository)?;
    ended.retain(|session| session.state != PeerState::Awake);
    if ended.is_empty() {
        return Ok(());
    }
    let mut landed = BTreeSet::new();
    for commit in credit::landed_commits(writer, repository)? {
        landed.insert(footprints::key(writer, &commit));
    }
    for session in &ended {
        let Some(mut footprint) = Footprint::last(writer, session)? else { continue };
        if footprint.land(&landed) && !waits_for_push(writer, &session.peer)? {
            footprint.keep(writer, &session.peer)?;
            claims::close_automatic(writer, &session.peer, |claim| {
                matches!(claim.aspect, Aspect::Branch | Aspect::Merge)
            })?;
        }
    }
    Ok(())
}

/// Work on the base branch itself has landed at once, and is unmerged until it is pushed.
fn waits_for_push(reader: &Reader, peer: &PeerId) -> Result<bool> {
    Ok(claims::standing(reader, peer)?.iter().any(|claim| match claim.source.wherever() {
        Source::Merge { base, branch, .. } => base.strip_prefix("origin/") == Some(branch.as_str()),
        _ => false,
    }))
}

/// Does nothing unless `wake` is still the peer's latest.
///
/// Returns the commits that the tree still needs a trial merge with. Its overlaps then wait until it
/// is reported again with `trials`, so that a conflict is not first told as a mere overlap.
pub fn apply_from(
    writer: &Writer,
    machine: &str,
    peer: &PeerId,
    wake: WakeId,
    report: Option<&TreeReport>,
    trials: Option<&Trials>,
) -> Result<Vec<String>> {
    let known = TreeElsewhere::of_peer(writer, peer)?.filter(|known| known.wake == wake);
    let Some(known) = known else { return Ok(Vec::new()) };
    let clone = known.clone.clone().unwrap_or_default();
    let Some(session) = known.session(writer)? else { return Ok(Vec::new()) };
    match report {
        Some(report) => {
            restate(writer, machine, &session, &BranchState::of(writer, peer, report)?)?
        }
        None => {
            claims::close_automatic(writer, peer, |claim| claim.aspect != Aspect::Overlap)?;
            Footprint::forget(writer, peer)?;
        }
    }
    let mut in_use = in_use_near(writer, &session.repository, &[peer])?;
    in_use.extend(in_use_elsewhere(writer, &session.repository)?);
    let neighbours = Neighbours::of(writer, &in_use)?;
    let untried = untried_in_clone(writer, &clone, neighbours.overlaps(writer, peer, report)?)?;
    if let Some(tip) = report.and_then(|report| report.glance.head.as_ref())
        && !untried.is_empty()
    {
        let Some(mut trials) = trials.cloned() else { return Ok(untried) };
        trials.retain(|other, _| untried.contains(other));
        clashes::keep(writer, tip, &trials)?;
    }
    neighbours.restate(writer, &session, report)?;
    Ok(Vec::new())
}

/// Another clone may lack the commits.
fn untried_in_clone(db: &Db, clone: &str, overlaps: Vec<Overlap>) -> Result<Vec<String>> {
    let mut untried = Vec::new();
    for Overlap { with, untried_tip, .. } in overlaps {
        if let Some(tip) = untried_tip
            && let Some(theirs) = TreeElsewhere::of_peer(db, &with.peer)?
            && theirs.wake == with.wake
            && theirs.clone.as_deref() == Some(clone)
        {
            untried.push(tip);
        }
    }
    untried.truncate(clashes::TRIED);
    Ok(untried)
}

fn restate(
    writer: &Writer,
    machine: &str,
    session: &TreeSession,
    state: &BranchState,
) -> Result<()> {
    let peer = &session.peer;
    let is_awake = session.state == PeerState::Awake;
    let mut called_for = wording::claims_of(state, is_awake);
    for claim in &mut called_for {
        let source = Box::new(claim.source.clone());
        claim.source = Source::Elsewhere { machine: machine.to_owned(), source };
    }
    claims::close_automatic(writer, peer, |known| match known.aspect {
        Aspect::Overlap => false,
        // To close it would say that the work is merged, and that is not known.
        Aspect::Merge if state.report.comparison.is_err() => false,
        _ => !called_for.iter().any(|claim| claim.source == known.source),
    })?;
    for claim in called_for {
        claims::state(writer, peer, session.wake, claim)?;
    }
    Footprint::of(writer, session, state).keep(writer, peer)?;

    let stop_is_known = "SELECT 1 FROM view.stops WHERE peer = ?1 AND seq > ?2";
    if !is_awake && !writer.exists(stop_is_known, (peer, session.wake))? {
        writer.append(TreeLeft::draft(peer, session.wake, state, 0))?;
    }
    Ok(())
}
