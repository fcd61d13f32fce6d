//! What a hook tells of the work: keeps its excerpts, and works out why the run waits.

use wakeline_harness::{Moment, Stop};

use super::hook::Hook;
use super::phase::Phase;
use super::run::Run;
use crate::kernel::prelude::*;
use crate::record::activity::{Wait, WaitReason};
use crate::record::intent::{ExcerptKind, Keeper, closing_question};
use crate::record::usage;
use crate::team::leases::Lease;

impl Hook {
    /// `before` is the phase that the run was in until this hook.
    pub(super) fn keep_said(
        &self,
        writer: &Writer,
        run: &mut Run,
        lease: &Lease,
        before: &Phase,
    ) -> Result<()> {
        let keeper = keeper(writer, run, lease);
        if self.moment == Moment::TurnStarted {
            keeper.begin_turn()?;
        }
        keeper.keep_intent(&self.said)?;
        if self.has_edited {
            keeper.note_work()?;
        }
        if let Some(step) = &self.said.step {
            keeper.take_step(step)?;
        }
        if let Some(aside) = &self.said.aside {
            keeper.note_aside(aside)?;
        }
        match self.moment {
            Moment::Started => {
                keeper.end_turn(false)?;
                run.state.wait = Some(WaitReason::New.into());
            }
            Moment::Asked => {
                let wait = self.wait_in_turn(&keeper, run, before)?;
                if let Phase::Asking { requests, .. } = &mut run.state.phase {
                    requests.describe_newest(wait);
                }
                run.state.wait = Some(wait);
            }
            Moment::TurnEnded => run.state.wait = Some(self.wait_after_turn(&keeper, run, before)?),
            _ => run.follow_requests(),
        }
        Ok(())
    }

    /// A later hook was heard first. That says where the run is now, but not what it was asked.
    pub(super) fn keep_overtaken(&self, writer: &Writer, run: &Run) -> Result<()> {
        let Some(lease) = run.lease(writer)? else { return Ok(()) };
        keeper(writer, run, &lease).keep_intent(&self.said)
    }

    fn wait_in_turn(&self, keeper: &Keeper, run: &Run, before: &Phase) -> Result<Wait> {
        let (reason, kind, detail) = match &self.said.stop {
            Some(Stop::Question(detail)) => (WaitReason::Question, ExcerptKind::Question, detail),
            Some(Stop::Permission(detail)) => {
                (WaitReason::Permission, ExcerptKind::Request, detail)
            }
            _ => (WaitReason::Permission, ExcerptKind::Request, &None),
        };
        match (detail, run.state.wait) {
            (Some(detail), _) => Ok(Wait { reason, detail: keeper.keep(kind, detail)? }),
            // A notification repeats a request, and says less.
            (None, Some(known)) if matches!(before, Phase::Asking { .. }) => Ok(known),
            (None, _) => Ok(reason.into()),
        }
    }

    fn wait_after_turn(&self, keeper: &Keeper, run: &Run, before: &Phase) -> Result<Wait> {
        let mut wait = Wait::from(WaitReason::Finished);
        match (&self.said.stop, run.state.wait) {
            // A reminder that the agent is idle.
            (None, Some(known)) if !matches!(before, Phase::Asking { .. }) => return Ok(known),
            (Some(Stop::Interrupted), _) => wait.reason = WaitReason::Interrupted,
            (Some(Stop::Error(error)), _) => {
                wait.reason = WaitReason::Error;
                if let Some(error) = error {
                    wait.detail = keeper.keep(ExcerptKind::Error, error)?;
                }
            }
            _ => {}
        }
        if let Some(answer) = &self.said.answer {
            let asks = closing_question(answer).is_some();
            let kept = keeper.keep_answer(answer, !asks && wait.reason == WaitReason::Finished)?;
            if asks {
                wait = Wait { reason: WaitReason::Question, detail: kept };
            }
        }
        keeper.end_turn(wait.reason == WaitReason::Finished)?;
        Ok(wait)
    }
}

pub(super) fn keeper<'a>(writer: &'a Writer<'a>, run: &Run, lease: &'a Lease) -> Keeper<'a> {
    let mut session = None;
    if let (Some(harness), Some(id)) = (run.harness, &run.session) {
        session = Some(usage::session_key(writer, harness.id(), id));
    }
    Keeper::new(writer, lease, session)
}
