//! What a hook does to its run: notes activity and engine, keeps the lease, and owes the self-view.

use std::path::Path;

use wakeline_harness::Moment;

use super::briefing::Delivery;
use super::conversations;
use super::follow_up::FollowUp;
use super::holding::{self, HEARTBEAT, Hold};
use super::hook::{Hook, Outcome};
use super::live_log::LiveLog;
use super::recognition::Opening;
use super::run::Run;
use super::telling::keeper;
use crate::kernel::prelude::*;
use crate::record::{activity, engines, eras};
use crate::runs::terminals;
use crate::sources::credit;
use crate::sources::worktrees::WorkTree;
use crate::team::leases::{self, EndCause, Lease};

impl Hook {
    pub(super) fn apply(
        &self,
        writer: &Writer,
        mut run: Run,
        hold: Hold,
        tree: &WorkTree,
    ) -> Result<Outcome> {
        if run.session.is_some()
            && run.session != self.arrival.session
            && self.moment == Moment::Ended
        {
            // The end of a conversation that was cleared, while the run goes on with another.
            return Ok(Outcome::default());
        }
        self.follow_conversation(writer, &mut run)?;
        let wake = hold.as_ref().ok().map(|lease| lease.wake);
        credit::assign_run(writer, &self.run_key(), &run.peer, wake)?;
        let phase = run.state.phase.after(self);
        let before = run.state.phase.clone();
        if let Some(phase) = &phase {
            run.state.phase = phase.clone();
        }
        let begins_next_turn = run.state.typed_ahead.follow(self);
        if self.moment == Moment::Ended {
            run.end(writer)?;
        }

        let mut outcome = Outcome::default();
        if let Ok(lease) = &hold {
            self.observe_engine(writer, &mut run)?;
            self.note_conversation(writer, &run, lease, tree)?;
            self.keep_said(writer, &mut run, lease, &before)?;
            if let Some(phase) = phase {
                activity::observe(writer, lease, phase.state(run.state.wait), self.seen(tree))?;
            }
            if begins_next_turn {
                run.resume_turn(writer, lease, self.seen(tree))?;
            }
            self.keep_or_release(writer, &mut run, lease)?;
            outcome.follow_up = self.survey_of(lease, tree);
            if matches!(self.moment, Moment::TurnEnded | Moment::Ended)
                && let Some(log) = LiveLog::of(&run, lease.wake)
            {
                let then = outcome.follow_up.take().map(Box::new);
                outcome.follow_up = Some(FollowUp::Usage { log, then });
            }
        }
        run.state.memory.follow(self.moment, self.details.summary);
        if self.injects && run.state.memory.take_view(&hold) {
            if let Ok(lease) = &hold {
                keeper(writer, &run, lease).mark_progress()?;
            }
            outcome.delivery = Some(match hold {
                Ok(lease) => Delivery::Own { token: leases::issue_token(writer, &lease)? },
                Err(refusal) => Delivery::ReadOnly(run.peer.clone(), refusal),
            });
        } else if let Ok(lease) = &hold {
            outcome.mail = self.take_mail(writer, &mut run, lease, tree)?;
        }
        self.save(writer, run)?;
        Ok(outcome)
    }

    pub(super) fn seen(&self, tree: &WorkTree) -> activity::Seen {
        let hook = self.event.clone().unwrap_or_default();
        activity::Seen { hook, branch: tree.branch.clone(), sign: None }
    }

    /// A run takes on the conversation that starts in it, whose context is blank.
    fn follow_conversation(&self, writer: &Writer, run: &mut Run) -> Result<()> {
        let Some(conversation) = self.arrival.conversation() else { return Ok(()) };
        let is_new = !run.is(&conversation);
        if is_new && run.session.is_some() && self.opening() == Opening::None {
            return Ok(());
        }
        if is_new {
            run.session = Some(conversation.session.clone());
            run.state.memory.lose_view();
        }
        if is_new || self.moment == Moment::Started {
            conversations::remember(writer, &conversation, &run.peer, run.state.is_nested)?;
        }
        if self.log.is_some() && self.details.subagent.is_none() {
            run.state.log.clone_from(&self.log);
        }
        Ok(())
    }

    fn note_conversation(
        &self,
        writer: &Writer,
        run: &Run,
        lease: &Lease,
        tree: &WorkTree,
    ) -> Result<()> {
        let (Some(harness), Some(session)) = (run.harness, &run.session) else { return Ok(()) };
        let folder = self.arrival.dir.strip_prefix(&tree.root).unwrap_or(Path::new(""));
        let is_turn =
            self.is_within_turn() || matches!(self.moment, Moment::TurnStarted | Moment::TurnEnded);
        terminals::note_conversation(writer, lease, harness, session, folder, is_turn)
    }

    fn observe_engine(&self, writer: &Writer, run: &mut Run) -> Result<()> {
        // Within a turn a harness also calls small helper models, so the last one of the turn counts.
        let is_within_turn = self.is_within_turn();
        let had_model = run.state.model.is_some();
        if self.moment == Moment::Started {
            run.state.model = None;
        }
        // A value that is no engine's name is no reason to lose the rest of the hook.
        if let Some(model) = &self.model
            && let Ok(Some(engine)) = engines::engine_name(model)
        {
            run.state.model = Some(engine);
        }
        match &run.state.model {
            Some(model) if !(is_within_turn && had_model) => {
                eras::observe(writer, &run.peer, model)
            }
            _ => Ok(()),
        }
    }

    fn keep_or_release(&self, writer: &Writer, run: &mut Run, lease: &Lease) -> Result<()> {
        if run.state.over && run.own_lease(writer)?.is_some() {
            leases::end(writer, lease, EndCause::Slept, "")?;
            run.state.fence = None;
            return Ok(());
        }
        holding::keep(writer, run, lease, self.arrival.ttl)
    }

    /// A check waits for a turn's end: before it there is nothing new, and after the run the tree may be removed.
    fn survey_of(&self, lease: &Lease, tree: &WorkTree) -> Option<FollowUp> {
        if self.has_edited && tree.repository.is_some() {
            return Some(FollowUp::Overlaps { wake: lease.wake });
        }
        let with_checks = self.moment == Moment::TurnEnded;
        let is_due = with_checks || matches!(self.moment, Moment::Started | Moment::Ended);
        // A run in a folder of repositories may have committed in any of them.
        if !is_due || (tree.repository.is_none() && self.moment == Moment::Started) {
            return None;
        }
        Some(FollowUp::Survey { wake: lease.wake, with_checks })
    }

    pub fn is_within_turn(&self) -> bool {
        matches!(self.moment, Moment::ToolStarting | Moment::Progressed | Moment::MaybeCompacting)
    }

    fn save(&self, writer: &Writer, mut run: Run) -> Result<()> {
        let is_routine = self.is_within_turn();
        let was_just_heard = run
            .state
            .heard_at
            .is_some_and(|at| self.fired_at < at + HEARTBEAT && !writer.is_ahead(at));
        if is_routine && was_just_heard && Run::by_id(writer, run.id)?.as_ref() == Some(&run) {
            return Ok(());
        }
        run.state.heard_at = Some(self.fired_at);
        run.save(writer)
    }
}
