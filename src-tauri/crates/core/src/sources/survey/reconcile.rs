//! Brings the trail level with some work trees of one repository: observes each, and then applies its report.

use std::collections::{BTreeMap, BTreeSet};

use wakeline_git::{Git, Repository};

use super::apart::ClaimedBranch;
use super::apply::{Depth, apply};
use super::footprints::Footprint;
use super::overlaps::Neighbours;
use super::report::{Glance, TreeQuery, TreeReport};
use super::{clashes, observe, recall};
use crate::kernel::prelude::*;
use crate::record::claims::{self, Aspect, Source};
use crate::sources::credit;
use crate::sources::readings::GitCache;
use crate::sources::worktrees::{self, Pace, TreeSession};

/// A work tree that nobody has woken in for this long is in nobody's way.
const ABANDONED_AFTER: Span = Span::days(14);
/// How many other work trees are read again before an overlap with them is stated.
const CONFIRMED: usize = 4;

/// A session's work tree, after a glance.
pub struct Glanced {
    repository: Repository,
    query: TreeQuery,
    glance: Glance,
    /// The branch that the peer has committed on in another work tree.
    visited: Option<(Repository, Glance)>,
}

/// A session whose report has been applied.
struct Applied {
    session: TreeSession,
    /// The one that its footprint was made of.
    report: Option<TreeReport>,
    /// The digest of its glance, if credit was traced after that.
    followed: Option<String>,
}

/// If the tree has lost the branch that the run stopped on, that branch is read in its place.
/// None if both are gone, or another peer has taken the tree over.
pub fn glance(call: &Call, session: &TreeSession, git: &mut GitCache) -> Result<Option<Glanced>> {
    let Some(query) = call.read(|reader| query_of(reader, session))? else { return Ok(None) };
    let base = query.base.as_deref();
    let mut found = None;
    if let Some(repository) = session.open(Pace::in_read(git.deadline)) {
        let glance = observe::glance(&repository, &query, git)?;
        found = Some((repository, glance));
    }
    if let Some(left) = call.read(|reader| ClaimedBranch::left_by(reader, session))?
        && found.as_ref().is_none_or(|(_, tree)| tree.branch.as_ref() != Some(&left.name))
        && let Some((repository, mut glance)) = left.glance(base, git)?
    {
        // A checkout carries uncommitted files along. If the peer left none, they are someone else's.
        if let Some((_, tree)) = found
            && call.read(|reader| claims::is_open(reader, &session.peer, Aspect::Uncommitted))?
        {
            glance.dirty = tree.dirty;
        }
        found = Some((repository, glance));
    }
    let Some((repository, glance)) = found else { return Ok(None) };
    let visited = match call.read(|reader| ClaimedBranch::visited_from(reader, session))? {
        Some(branch) => branch.glance(base, git)?,
        None => None,
    };
    Ok(Some(Glanced { repository, query, glance, visited }))
}

/// Whether the run stopped on a branch that its work tree no longer has.
pub fn has_left_its_branch(call: &Call, session: &TreeSession) -> Result<bool> {
    let left = call.read(|reader| ClaimedBranch::left_by(reader, session))?;
    let Some(left) = left else { return Ok(false) };
    let Some(tree) = session.open(Pace::patient()) else { return Ok(true) };
    Ok(tree.branch()? != Some(left.name))
}

fn query_of(reader: &Reader, session: &TreeSession) -> Result<Option<TreeQuery>> {
    if session.was_taken_over(reader)? {
        return Ok(None);
    }
    let base = worktrees::configured_base(reader, &session.repository)?;
    Ok(Some(TreeQuery { root: session.root.clone(), base, folders: Default::default() }))
}

/// Stands for all that a report depends on. Empty where there is no tree.
pub fn digest(call: &Call, glanced: Option<&Glanced>) -> Result<String> {
    let Some(Glanced { glance, visited, .. }) = glanced else { return Ok(String::new()) };
    let mut seen = serde_json::to_string(glance).expect("a glance is plain data");
    if let Some((_, visited)) = visited {
        seen += visited.head.as_deref().unwrap_or_default();
    }
    call.read(|reader| Ok(reader.keyed("glance", &[&seen])))
}

/// `wakes` are of sessions in `repository`, and the caller holds its turn.
/// If a tree cannot be read, the others still are, and its error is returned.
pub fn reconcile(
    call: &Call,
    repository: &RepositoryId,
    wakes: &[(WakeId, Depth)],
    pace: Pace,
) -> Result<()> {
    let mut sessions = Vec::new();
    for &(wake, depth) in wakes {
        if let Some(session) = call.read(|reader| TreeSession::of(reader, wake))? {
            sessions.push((session, depth));
        }
    }
    // Before credit is traced, so that a commit made meanwhile shows as a change next time.
    let mut git = GitCache::until(pace.deadline);
    git.read_ahead(sessions.iter().map(|(session, _)| session.root.as_path()));
    let mut glances = Vec::new();
    let mut left_behind = Vec::new();
    let mut has_news = false;
    for (session, _) in &sessions {
        glances.push(glance(call, session, &mut git));
        left_behind.extend(outliving(call, session, pace)?);
    }
    for (session, _) in &sessions {
        has_news = has_news || credit::has_news_for(call, session, pace)?;
    }
    let is_traced =
        !has_news || pace.tolerate(credit::trace(call, repository, &left_behind, pace))?.is_some();

    let mut applied = Vec::new();
    let mut outcome = Ok(());
    for ((session, depth), glanced) in sessions.into_iter().zip(glances) {
        let read = glanced.and_then(|glanced| {
            let followed = if is_traced { Some(digest(call, glanced.as_ref())?) } else { None };
            let report = report_and_apply(call, &session, glanced, depth, &git, pace)?;
            Ok(Applied { session, report, followed })
        });
        match read {
            Ok(read) => applied.push(read),
            Err(error) => outcome = outcome.and(Err(error)),
        }
    }
    if !applied.is_empty() {
        restate_overlaps(call, repository, applied, &mut git, pace)?;
    }
    outcome
}

fn report_and_apply(
    call: &Call,
    session: &TreeSession,
    glanced: Option<Glanced>,
    depth: Depth,
    git: &GitCache,
    pace: Pace,
) -> Result<Option<TreeReport>> {
    let mut report = None;
    let mut elsewhere = None;
    if let Some(Glanced { repository, mut query, glance, visited }) = glanced {
        query.folders = call.read_unfiltered(|reader, trail| {
            claims::folders_of_own_merges(trail, &session.peer, reader.now())
        })?;
        let recalled = match depth {
            Depth::Reread => None,
            _ => recall::comparison(call, session, &repository, &glance)?,
        };
        let own = match recalled {
            Some(known) => observe::report_with(&repository, &query, glance, Ok(Some(known)), git)?,
            None => observe::report(&repository, &query, glance, git)?,
        };
        // A peer has one footprint. The visited branch is in it while its own has no commits to add.
        let is_ahead = matches!(&own.comparison, Ok(Some(it)) if !it.ahead.is_empty());
        if !is_ahead && let Some((repository, mut glance)) = visited {
            glance.dirty = own.glance.dirty.clone();
            elsewhere = Some(observe::report(&repository, &query, glance, git)?);
        }
        report = Some(own);
    }
    pace.write(call, |writer| apply(writer, session, report.as_ref(), elsewhere.as_ref(), depth))?;
    Ok(elsewhere.or(report))
}

/// What is left of the repository after a work tree was removed, to see its work land.
fn outliving(call: &Call, session: &TreeSession, pace: Pace) -> Result<Option<Repository>> {
    if session.open(pace).is_some() {
        return Ok(None);
    }
    for claim in call.read(|reader| claims::standing(reader, &session.peer))? {
        if let Source::Merge { repository, .. } = claim.source
            && let Ok(found) = Repository::find(Git::at(repository).until(pace.deadline))
        {
            return Ok(Some(found));
        }
    }
    Ok(None)
}

/// The last step, which also notes that the trees have been followed.
fn restate_overlaps(
    call: &Call,
    repository: &RepositoryId,
    mut applied: Vec<Applied>,
    git: &mut GitCache,
    pace: Pace,
) -> Result<()> {
    let mut in_use = present_near(call, repository, &applied, pace)?;
    try_merges(call, &in_use, &applied, pace)?;
    let read_first = applied.len();
    for session in call.read(|reader| in_doubt(reader, &in_use, &applied))? {
        let read = glance(call, &session, git).and_then(|glanced| {
            report_and_apply(call, &session, glanced, Depth::Settle, git, pace)
        });
        match read {
            Ok(report) => applied.push(Applied { session, report, followed: None }),
            Err(error) => tracing::debug!("an overlap rests on an earlier report: {error}"),
        }
    }
    if applied.len() > read_first {
        in_use = present_near(call, repository, &applied, pace)?;
        try_merges(call, &in_use, &applied[read_first..], pace)?;
    }
    pace.write(call, |writer| {
        in_use.extend(in_use_elsewhere(writer, repository)?);
        let neighbours = Neighbours::of(writer, &in_use)?;
        for Applied { session, report, followed } in &applied {
            if !session.is_former(writer)? {
                neighbours.restate(writer, session, report.as_ref())?;
            }
            if let Some(digest) = followed {
                worktrees::set_followed(writer, session.wake, digest)?;
            }
        }
        Ok(())
    })
}

/// [`in_use_near`] the trees that were just read, without those that are gone.
fn present_near(
    call: &Call,
    repository: &RepositoryId,
    read: &[Applied],
    pace: Pace,
) -> Result<Vec<TreeSession>> {
    let peers: Vec<&PeerId> = read.iter().map(|read| &read.session.peer).collect();
    let mut in_use = call.read(|reader| in_use_near(reader, repository, &peers))?;
    in_use.retain(|session| session.open(pace).is_some());
    Ok(in_use)
}

fn try_merges(call: &Call, in_use: &[TreeSession], read: &[Applied], pace: Pace) -> Result<()> {
    for Applied { session, report, .. } in read {
        if let Some(report) = report {
            clashes::try_merges(call, in_use, session, report, pace)?;
        }
    }
    Ok(())
}

/// They are compared by what their machines last reported, and cannot be read again from here.
pub fn in_use_elsewhere(reader: &Reader, repository: &RepositoryId) -> Result<Vec<TreeSession>> {
    let abandoned = reader.now() - ABANDONED_AFTER.duration();
    let mut in_use = worktrees::sessions_elsewhere(reader, repository)?;
    in_use.retain(|session| !session.ended_before(abandoned));
    Ok(in_use)
}

/// The sessions in use of these peers, and of those that overlap with them or did until now.
/// The rest of the team is not read.
pub fn in_use_near(
    reader: &Reader,
    repository: &RepositoryId,
    peers: &[&PeerId],
) -> Result<Vec<TreeSession>> {
    let mut near = BTreeSet::new();
    for &peer in peers {
        near.insert(peer.clone());
        near.extend(Footprint::peers_beside(reader, peer)?);
        near.extend(claims::peers_overlapping(reader, peer)?);
    }
    let abandoned = reader.now() - ABANDONED_AFTER.duration();
    let mut in_use = Vec::new();
    for session in worktrees::latest_of_each_peer(reader, repository, &near)? {
        if !session.ended_before(abandoned)
            && !session.was_taken_over(reader)?
            && !session.is_former(reader)?
        {
            in_use.push(session);
        }
    }
    Ok(in_use)
}

/// A few of the other trees that seem to overlap, but may have moved on since they were read.
fn in_doubt(
    reader: &Reader,
    in_use: &[TreeSession],
    applied: &[Applied],
) -> Result<Vec<TreeSession>> {
    let neighbours = Neighbours::of(reader, in_use)?;
    let mut doubtful = BTreeMap::new();
    for Applied { session, report, .. } in applied {
        for overlap in neighbours.overlaps(reader, &session.peer, report.as_ref())? {
            let was_just_read = applied.iter().any(|read| read.session.peer == overlap.with.peer);
            if overlap.is_in_doubt() && !was_just_read {
                doubtful.insert(overlap.with.wake, overlap.with);
            }
        }
    }
    Ok(doubtful.into_values().take(CONFIRMED).cloned().collect())
}
