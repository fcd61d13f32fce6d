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

/// Stands for all that a lane depends on, and is cheap to read. Empty for a tree that is gone or another's.
pub fn glance(
    call: &Call,
    stay: &TreeSession,
    sources: &mut Sources,
    pace: Pace,
) -> Result<String> {
    let Some(tree) = own_tree(call, stay, pace)? else { return Ok(String::new()) };
    let status = sources.status(&stay.root)?;
    let bases = bases(call, &stay.repository, sources.branches(tree.main_folder())?)?;
    let seen = [status.head, status.branch]
        .into_iter()
        .flatten()
        .chain(bases.into_iter().map(|base| base.commit));
    let seen: Vec<String> = seen.chain([readings::paths_digest(&status.dirty)]).collect();
    call.read(|reader| Ok(reader.keyed("lane", &[&seen.join(" ")])))
}

fn own_tree(call: &Call, stay: &TreeSession, pace: Pace) -> Result<Option<Repository>> {
    let taken_over = call.read(|reader| stay.was_taken_over(reader))?;
    Ok(stay.open(pace).filter(|_| !taken_over))
}

/// `wakes` are of stays in `repository`, and the caller holds its turn. Returns the checks that they call for.
pub fn reconcile(
    call: &Call,
    repository: &RepositoryId,
    wakes: &[(WakeId, Depth)],
    pace: Pace,
) -> Result<Vec<Derived>> {
    let mut stays = Vec::new();
    for (wake, depth) in wakes {
        stays
            .extend(call.read(|reader| TreeSession::of(reader, *wake))?.map(|stay| (stay, *depth)));
    }
    // Read before credit is traced, so that a commit made meanwhile shows as a change next time.
    let sources = &mut Sources::until(call, pace.deadline);
    sources.read_ahead(stays.iter().map(|(stay, _)| stay.root.as_path()));
    let glances = stays
        .iter()
        .map(|(stay, _)| glance(call, stay, sources, pace))
        .collect::<Result<Vec<_>>>()?;
    let removed =
        stays.iter().map(|(stay, _)| outliving(call, stay, pace)).collect::<Result<Vec<_>>>()?;
    credit::trace(call, repository, &removed.into_iter().flatten().collect::<Vec<_>>(), pace)?;

    let mut checks = Vec::new();
    for (stay, depth) in &stays {
        checks.extend(reconcile_tree(call, stay, *depth, sources, pace)?);
    }
    overlaps::restate(call, repository, sources, pace)?;
    pace.write(call, |writer| {
        for ((stay, _), glance) in stays.iter().zip(&glances) {
            worktrees::set_followed(writer, stay.wake, glance)?;
        }
        Ok(())
    })?;
    Ok(checks)
}

/// What is left of the repository after a work tree was removed, to see its work land.
fn outliving(call: &Call, stay: &TreeSession, pace: Pace) -> Result<Option<Repository>> {
    if stay.open(pace).is_some() {
        return Ok(None);
    }
    let standing = call.read(|reader| claims::standing(reader, &stay.peer))?;
    Ok(standing.into_iter().find_map(|claim| match claim.source {
        Source::Merge { repository, .. } => {
            Repository::find(Git::at(repository).until(pace.deadline)).ok()
        }
        _ => None,
    }))
}

fn reconcile_tree(
    call: &Call,
    stay: &TreeSession,
    depth: Depth,
    sources: &mut Sources,
    pace: Pace,
) -> Result<Vec<Derived>> {
    let lane = own_tree(call, stay, pace)?
        .map(|tree| BranchState::read(call, stay, &tree, sources))
        .transpose()?;
    // A peer's claims are about its latest stay. Of an earlier one, only its stop is still of interest.
    let is_latest = !call.read(|reader| stay.is_former(reader))?;
    let called_for = lane
        .as_ref()
        .filter(|_| is_latest)
        .map(|lane| wording::claims_of(call, stay, lane))
        .transpose()?;
    let called_for = called_for.unwrap_or_default();
    let kept: Vec<Source> = called_for.iter().map(|claim| claim.source.clone()).collect();
    let (checks, cheap): (Vec<_>, Vec<_>) =
        called_for.into_iter().partition(|claim| claim.aspect == Aspect::Check);
    // The wake may have stopped since the depth was chosen, and a stop is read only once.
    let restated = cheap.into_iter().filter(|_| depth == Depth::Restate || stay.stop_due);
    let readings: Vec<_> = restated.map(|claim| (sources.read(&claim.source), claim)).collect();
    if sources.out_of_time() {
        return Err(Code::Unavailable.because("the work tree was not read in time"));
    }
    pace.write(call, |writer| {
        // The peer may have been erased meanwhile.
        if TreeSession::of(writer, stay.wake)?.is_none() {
            return Ok(());
        }
        if is_latest {
            claims::close_automatic(writer, &stay.peer, |claim| {
                claim.aspect != Aspect::Overlap && !kept.contains(&claim.source)
            })?;
        }
        if let Some(branch) =
            lane.as_ref().filter(|lane| lane.merged).and_then(|lane| lane.status.branch.as_ref())
        {
            claims::close_merged(writer, &stay.peer, branch)?;
        }
        for (reading, claim) in readings {
            claims::state(writer, &stay.peer, stay.wake, claim, reading)?;
        }
        let stopped = stay.stop_due && worktrees::take_unread_stop(writer, stay.wake)?;
        lane.iter().filter(|_| stopped).try_for_each(|lane| {
            writer.append(TreeLeft::draft(&stay.peer, stay.wake, lane)).map(drop)
        })
    })?;
    Ok(checks)
}

/// Runs each check whose last result is not about the tree as it is now.
pub fn run_checks(
    call: &Call,
    stay: &TreeSession,
    checks: Vec<Derived>,
    again: Option<&Source>,
) -> Result<()> {
    let _turn = Pace::patient().take_turn(call, &stay.peer.to_id())?;
    for check in checks {
        let mut sources = Sources::until(call, Pace::patient().deadline);
        let now = sources.fingerprint(&check.source).ok();
        let standing = call.read(|reader| claims::standing(reader, &stay.peer))?;
        let holds = standing.iter().filter(|claim| claim.source == check.source && !claim.lapsed);
        let holds = holds
            .filter_map(|claim| claim.reading.as_ref())
            .any(|reading| reading.fingerprint == now);
        if !holds || again == Some(&check.source) {
            let reading = sources.read(&check.source);
            call.write(|writer| claims::state(writer, &stay.peer, stay.wake, check, reading))?;
        }
    }
    Ok(())
}
