//! Gives a run its peer's messages and notices, at a hook that can speak.

use wakeline_harness::Moment;

use super::hook::Hook;
use super::run::Run;
use crate::kernel::prelude::*;
use crate::record::messages::{self, Occasion};
use crate::sources::worktrees::WorkTree;
use crate::team::leases::Lease;
use crate::team::peers;

impl Hook {
    /// The mail for a run that holds its lease, and is not getting it with its self-view.
    pub(super) fn take_mail(
        &self,
        writer: &Writer,
        run: &mut Run,
        lease: &Lease,
        tree: &WorkTree,
    ) -> Result<Option<String>> {
        if self.injects {
            return messages::take_mail(writer, &run.peer, Occasion::Hook);
        }
        if !self.prolongs || self.moment != Moment::TurnEnded {
            return Ok(None);
        }
        let mail = messages::take_mail(writer, &run.peer, Occasion::TurnEnd)?;
        if mail.is_some() {
            run.resume_turn(writer, lease, self.seen(tree))?;
        }
        Ok(mail)
    }
}

/// Whether the run that holds this fence sends hooks, which bring its mail.
pub(super) fn comes_by_hook(reader: &Reader, peer: &PeerId, fence: i64) -> Result<bool> {
    let holds = |run: &Run| run.peer == *peer && run.state.fence == Some(fence);
    Ok(Run::all(reader)?.iter().any(|run| holds(run) && run.sends_hooks() && run.is_live(reader)))
}

/// Work that was handed over is listed in the self-view, so the card's runs are owed that again.
pub(super) fn brief_on_handover(writer: &Writer, taker: &PeerId) -> Result<()> {
    let card = peers::group(writer, taker)?;
    for mut run in Run::live(writer)? {
        if card.contains(&run.peer) {
            run.state.memory.lose_view();
            run.save(writer)?;
        }
    }
    Ok(())
}
