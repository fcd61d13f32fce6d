//! Two work trees whose unmerged changes touch one file.

use super::branch_state::BranchState;
use crate::kernel::prelude::*;
use crate::record::claims::{self, Aspect, Derived, Reading, Source};
use crate::sources::readings::{self, Sources};
use crate::sources::worktrees::{self, Pace, TreeSession};
use crate::team::peers;

/// A work tree that nobody has woken in for this long is in nobody's way.
const ABANDONED_AFTER: Span = Span::days(14);

/// Reads every lane of the repository, and gives both peers of each overlap a claim of it.
pub fn restate(
    call: &Call,
    repository: &RepositoryId,
    sources: &mut Sources,
    pace: Pace,
) -> Result<()> {
    let abandoned = call.app.now() - ABANDONED_AFTER.duration();
    let (stays, in_use) = call.read(|reader| {
        let stays = worktrees::latest_of_each_peer(reader, repository)?;
        let mut in_use = Vec::new();
        for stay in stays.iter().filter(|stay| !stay.ended_before(abandoned)) {
            if !stay.was_taken_over(reader)? {
                in_use.extend(stay.open(pace).map(|tree| (stay.clone(), tree)));
            }
        }
        Ok((stays, in_use))
    })?;
    let mut lanes: Vec<(&TreeSession, BranchState)> = Vec::new();
    if in_use.len() > 1 {
        sources.read_ahead(in_use.iter().map(|(stay, _)| stay.root.as_path()));
        for (stay, tree) in &in_use {
            lanes.extend(
                pace.tolerate(BranchState::read(call, stay, tree, sources))?
                    .map(|lane| (stay, lane)),
            );
        }
    }
    let pairs = lanes.iter().flat_map(|one| lanes.iter().map(move |other| (one, other)));
    let overlaps: Vec<_> = pairs
        .filter(|((one, _), (other, _))| one.tree != other.tree)
        .map(|((stay, lane), (other, theirs))| (*stay, &other.peer, lane.overlap(theirs)))
        .filter(|(.., paths)| !paths.is_empty())
        .collect();

    pace.write(call, |writer| {
        let mut stated = Vec::new();
        for (stay, with, paths) in &overlaps {
            if peers::root(writer, &stay.peer)? == peers::root(writer, with)? {
                continue;
            }
            let source = Source::Overlap { with: (*with).clone() };
            stated.push((&stay.peer, source.clone()));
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
                &stay.peer,
                stay.wake,
                Derived { aspect: Aspect::Overlap, text, next, source },
                reading,
            )?;
        }
        stays.iter().try_for_each(|TreeSession { peer, .. }| {
            claims::close_automatic(writer, peer, |claim| {
                claim.aspect == Aspect::Overlap && !stated.contains(&(peer, claim.source.clone()))
            })
        })
    })
}
