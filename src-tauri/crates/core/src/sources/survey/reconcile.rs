//! Brings the trail level with one repository's work trees.

use wakeline_git::{Git, Repository};

use super::branch_state::BranchState;
use super::stop::TreeLeft;
use super::{overlaps, wording};
use crate::kernel::prelude::*;
use crate::record::claims::{self, Aspect, Derived, Source};
use crate::sources::credit;
use crate::sources::readings::{self, Sources};
use crate::sources::worktrees::{self, Pace, TreeSession, bases};

#[derive(Clone, Copy, PartialEq)]
pub enum Depth {
    /// Only closes the claims that the tree no longer calls for.
    Settle,
    /// Also makes or renews the rest, short of checks.
    Restate,
}

/// Stands for all that a branch's state depends on, and is cheap to read. Empty for a tree that is gone or another's.
pub fn tree_digest(
    call: &Call,
    session: &TreeSession,
    sources: &mut Sources,
    pace: Pace,
) -> Result<String> {
    let Some(tree) = own_tree(call, session, pace)? else { return Ok(String::new()) };
    let status = sources.status(&session.root)?;
    let bases = bases(call, &session.repository, sources.branches(tree.main_folder())?)?;
    let seen = [status.head, status.branch]
        .into_iter()
        .flatten()
        .chain(bases.into_iter().map(|base| base.commit));
    let seen: Vec<String> = seen.chain([readings::paths_digest(&status.dirty)]).collect();
    call.read(|reader| Ok(reader.keyed("lane", &[&seen.join(" ")])))
}

fn own_tree(call: &Call, session: &TreeSession, pace: Pace) -> Result<Option<Repository>> {
    let taken_over = call.read(|reader| session.was_taken_over(reader))?;
    Ok(session.open(pace).filter(|_| !taken_over))
}

/// `wakes` are of sessions in `repository`, and the caller holds its turn. Returns the checks that they call for.
pub fn reconcile(
    call: &Call,
    repository: &RepositoryId,
    wakes: &[(WakeId, Depth)],
    pace: Pace,
) -> Result<Vec<Derived>> {
    let mut sessions = Vec::new();
    for (wake, depth) in wakes {
        sessions.extend(
            call.read(|reader| TreeSession::of(reader, *wake))?.map(|session| (session, *depth)),
        );
    }
    // Read before credit is traced, so that a commit made meanwhile shows as a change next time.
    let sources = &mut Sources::until(call, pace.deadline);
    sources.read_ahead(sessions.iter().map(|(session, _)| session.root.as_path()));
    let mut digests = Vec::new();
    for (session, _) in &sessions {
        digests.push(tree_digest(call, session, sources, pace)?);
    }
    let mut left_behind = Vec::new();
    for (session, _) in &sessions {
        left_behind.extend(outliving(call, session, pace)?);
    }
    credit::trace(call, repository, &left_behind, pace)?;

    let mut checks = Vec::new();
    for (session, depth) in &sessions {
        checks.extend(reconcile_tree(call, session, *depth, sources, pace)?);
    }
    overlaps::restate(call, repository, sources, pace)?;
    pace.write(call, |writer| {
        for ((session, _), digest) in sessions.iter().zip(&digests) {
            worktrees::set_followed(writer, session.wake, digest)?;
        }
        Ok(())
    })?;
    Ok(checks)
}

/// What is left of the repository after a work tree was removed, to see its work land.
fn outliving(call: &Call, session: &TreeSession, pace: Pace) -> Result<Option<Repository>> {
    if session.open(pace).is_some() {
        return Ok(None);
    }
    let standing = call.read(|reader| claims::standing(reader, &session.peer))?;
    Ok(standing.into_iter().find_map(|claim| match claim.source {
        Source::Merge { repository, .. } => {
            Repository::find(Git::at(repository).until(pace.deadline)).ok()
        }
        _ => None,
    }))
}

fn reconcile_tree(
    call: &Call,
    session: &TreeSession,
    depth: Depth,
    sources: &mut Sources,
    pace: Pace,
) -> Result<Vec<Derived>> {
    let branch_state = match own_tree(call, session, pace)? {
        Some(tree) => Some(BranchState::read(call, session, &tree, sources)?),
        None => None,
    };
    // A peer's claims are about its latest session. Of an earlier one, only its stop is still of interest.
    let is_latest = !call.read(|reader| session.is_former(reader))?;
    let called_for = match &branch_state {
        Some(branch_state) if is_latest => wording::claims_of(call, session, branch_state)?,
        _ => Vec::new(),
    };
    let kept: Vec<Source> = called_for.iter().map(|claim| claim.source.clone()).collect();
    let (checks, cheap): (Vec<_>, Vec<_>) =
        called_for.into_iter().partition(|claim| claim.aspect == Aspect::Check);
    // The wake may have stopped since the depth was chosen, and a stop is read only once.
    let restated = cheap.into_iter().filter(|_| depth == Depth::Restate || session.stop_due);
    let readings: Vec<_> = restated.map(|claim| (sources.read(&claim.source), claim)).collect();
    if sources.out_of_time() {
        return Err(Code::Unavailable.because("the work tree was not read in time"));
    }
    pace.write(call, |writer| {
        // The peer may have been erased meanwhile.
        if TreeSession::of(writer, session.wake)?.is_none() {
            return Ok(());
        }
        if is_latest {
            claims::close_automatic(writer, &session.peer, |claim| {
                claim.aspect != Aspect::Overlap && !kept.contains(&claim.source)
            })?;
        }
        if let Some(branch) = branch_state
            .as_ref()
            .filter(|branch_state| branch_state.merged)
            .and_then(|branch_state| branch_state.status.branch.as_ref())
        {
            claims::close_merged(writer, &session.peer, branch)?;
        }
        for (reading, claim) in readings {
            claims::state(writer, &session.peer, session.wake, claim, reading)?;
        }
        let stopped = session.stop_due && worktrees::take_unread_stop(writer, session.wake)?;
        if stopped && let Some(branch_state) = &branch_state {
            writer.append(TreeLeft::draft(&session.peer, session.wake, branch_state))?;
        }
        Ok(())
    })?;
    Ok(checks)
}

/// Runs each check whose last result is not about the tree as it is now.
pub fn run_checks(
    call: &Call,
    session: &TreeSession,
    checks: Vec<Derived>,
    again: Option<&Source>,
) -> Result<()> {
    let _turn = Pace::patient().take_turn(call, &session.peer.to_id())?;
    for check in checks {
        let mut sources = Sources::until(call, Pace::patient().deadline);
        let now = sources.fingerprint(&check.source).ok();
        let standing = call.read(|reader| claims::standing(reader, &session.peer))?;
        let holds = standing.iter().filter(|claim| claim.source == check.source && !claim.lapsed);
        let holds = holds
            .filter_map(|claim| claim.reading.as_ref())
            .any(|reading| reading.fingerprint == now);
        if !holds || again == Some(&check.source) {
            let reading = sources.read(&check.source);
            call.write(|writer| {
                claims::state(writer, &session.peer, session.wake, check, reading)
            })?;
        }
    }
    Ok(())
}
