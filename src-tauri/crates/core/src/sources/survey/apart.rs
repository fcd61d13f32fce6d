//! A peer's branch that its own work tree does not have checked out: one that it left behind when it
//! stopped, or one that it committed on elsewhere. The peer's `merge` claim names the branch.

use std::path::PathBuf;

use wakeline_git::{Repository, Tip};

use super::observe;
use super::report::Glance;
use crate::kernel::prelude::*;
use crate::record::activity::{self, ActivityObserved};
use crate::record::claims::{self, Aspect, Source};
use crate::sources::readings::GitCache;
use crate::sources::worktrees::{TreeSession, Visit};
use crate::team::leases::PeerState;

/// A branch that had unmerged commits when it was last read.
pub struct ClaimedBranch {
    /// The repository's main folder.
    folder: PathBuf,
    pub name: String,
}

impl ClaimedBranch {
    /// The branch on which the run stopped. None while it is at work, and may switch branches itself.
    pub fn left_by(reader: &Reader, session: &TreeSession) -> Result<Option<ClaimedBranch>> {
        if session.is_former(reader)? {
            return Ok(None);
        }
        let visited = super::visits::claims_of(reader, &session.peer)?;
        let own = ClaimedBranch::among(reader, &session.peer, |claim| !visited.contains(claim))?;
        let Some(own) = own else { return Ok(None) };
        let was_stop_read = session.state != PeerState::Awake && !session.stop_due;
        let has_finished_on_it = finished_on(reader, session.wake)?.as_ref() == Some(&own.name);
        Ok(if was_stop_read || has_finished_on_it { Some(own) } else { None })
    }

    /// That of the peer's latest visit in the session's repository.
    pub fn visited_from(reader: &Reader, session: &TreeSession) -> Result<Option<ClaimedBranch>> {
        let mut visits = Visit::open_of_peer(reader, &session.peer)?;
        visits.retain(|visit| visit.repository == session.repository);
        match visits.iter().max_by_key(|visit| visit.seq) {
            Some(visit) => ClaimedBranch::of_visit(reader, visit),
            None => Ok(None),
        }
    }

    pub(super) fn of_visit(reader: &Reader, visit: &Visit) -> Result<Option<ClaimedBranch>> {
        ClaimedBranch::among(reader, &visit.peer, |claim| visit.claims.0.contains(claim))
    }

    fn among(
        reader: &Reader,
        peer: &PeerId,
        is_wanted: impl Fn(&ClaimId) -> bool,
    ) -> Result<Option<ClaimedBranch>> {
        for claim in claims::standing(reader, peer)? {
            if claim.aspect == Aspect::Merge
                && is_wanted(&claim.claim)
                && let Source::Merge { repository, branch, .. } = claim.source
                && branch != "HEAD"
            {
                return Ok(Some(ClaimedBranch { folder: repository, name: branch }));
            }
        }
        Ok(None)
    }

    /// None once the branch or its repository is gone.
    pub fn locate(&self, git: &mut GitCache) -> Result<Option<(Repository, Tip)>> {
        let at = git.at(&self.folder);
        // Only Git can tell a bare repository.
        let repository = match Repository::at_root(at.clone()) {
            Some(repository) => repository,
            None => match Repository::find(at) {
                Err(wakeline_git::Error::NotARepository { .. }) => return Ok(None),
                found => found?,
            },
        };
        let tip = git.branches(&self.folder)?.tip(&self.name);
        Ok(tip.map(|tip| (repository, tip)))
    }

    /// As at a work tree that has the branch checked out, and nothing uncommitted.
    pub(super) fn glance(
        &self,
        base: Option<&str>,
        git: &mut GitCache,
    ) -> Result<Option<(Repository, Glance)>> {
        let Some((repository, tip)) = self.locate(git)? else { return Ok(None) };
        let glance = Glance {
            head: Some(tip.commit),
            branch: Some(tip.name),
            dirty: Ok(Default::default()),
            bases: observe::bases(&repository, base, git),
        };
        Ok(Some((repository, glance)))
    }
}

/// The branch on which the wake's last turn ended. A later hook may see another that someone checked out.
fn finished_on(reader: &Reader, wake: WakeId) -> Result<Option<String>> {
    let Some(finish) = activity::finish(reader, wake)? else { return Ok(None) };
    Ok(reader.entry::<ActivityObserved>(finish.seq)?.body.and_then(|seen| seen.branch))
}
