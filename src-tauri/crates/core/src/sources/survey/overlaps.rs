//! Two work trees whose unmerged changes touch one file.

use super::branch_state::BranchState;
use crate::kernel::prelude::*;
use crate::record::claims::{self, Aspect, Derived, Reading, Source};
use crate::sources::readings::{self, Sources};
use crate::sources::worktrees::{self, Pace, TreeSession};
use crate::team::peers;

/// A work tree that nobody has woken in for this long is in nobody's way.
const ABANDONED_AFTER: Span = Span::days(14);

/// Reads the state of every branch of the repository, and gives both peers of each overlap a claim of it.
pub fn restate(
    call: &Call,
    repository: &RepositoryId,
    sources: &mut Sources,
    pace: Pace,
) -> Result<()> {
    let abandoned = call.app.now() - ABANDONED_AFTER.duration();
    let (sessions, in_use) = call.read(|reader| {
        let sessions = worktrees::latest_of_each_peer(reader, repository)?;
        let mut in_use = Vec::new();
        for session in sessions.iter().filter(|session| !session.ended_before(abandoned)) {
            if !session.was_taken_over(reader)? {
                in_use.push(session.clone());
            }
        }
        Ok((sessions, in_use))
    })?;
    let mut opened = Vec::new();
    for session in in_use {
        if let Some(tree) = session.open(pace) {
            opened.push((session, tree));
        }
    }
    let mut branch_states: Vec<(&TreeSession, BranchState)> = Vec::new();
    if opened.len() > 1 {
        sources.read_ahead(opened.iter().map(|(session, _)| session.root.as_path()));
        for (session, tree) in &opened {
            branch_states.extend(
                pace.tolerate(BranchState::read(call, session, tree, sources))?
                    .map(|branch_state| (session, branch_state)),
            );
        }
    }
    let pairs =
        branch_states.iter().flat_map(|one| branch_states.iter().map(move |other| (one, other)));
    let overlaps: Vec<_> = pairs
        .filter(|((one, _), (other, _))| one.tree != other.tree)
        .map(|((session, branch_state), (other, theirs))| {
            (*session, &other.peer, branch_state.overlap(theirs))
        })
        .filter(|(.., paths)| !paths.is_empty())
        .collect();

    pace.write(call, |writer| {
        let mut stated = Vec::new();
        for (session, with, paths) in &overlaps {
            if peers::root(writer, &session.peer)? == peers::root(writer, with)? {
                continue;
            }
            let source = Source::Overlap { with: (*with).clone() };
            stated.push((&session.peer, source.clone()));
            let saw = format!(
                "unmerged changes in both work trees touch {}",
                text::counted(paths.len(), "file")
            );
            let reading = Reading {
                saw,
                fingerprint: Some(readings::paths_digest(paths)),
                contradicts: false,
            };
            let (text, next) = (readings::name_paths(paths), "Agree on who merges first");
            claims::state(
                writer,
                &session.peer,
                session.wake,
                Derived { aspect: Aspect::Overlap, text, next, source },
                reading,
            )?;
        }
        sessions.iter().try_for_each(|TreeSession { peer, .. }| {
            claims::close_automatic(writer, peer, |claim| {
                claim.aspect == Aspect::Overlap && !stated.contains(&(peer, claim.source.clone()))
            })
        })
    })
}
