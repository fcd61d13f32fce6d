//! Where a card's task stands: what has been said since it was asked, and how its last turn ended.

use super::detours::Detours;
use super::events::{ExcerptKept, ExcerptKind, PlanChanged, StepStatus};
use super::view::{Row, RowKind, Scope};
use crate::kernel::prelude::*;
use crate::record::activity::{self, LastTurn, WaitReason};
use crate::team::peers;

/// The most follow-ups of one task that are looked at.
const FOLLOW_UPS: usize = 24;

/// It rests on refs alone, so it is the same for every reader.
pub(super) struct Standing {
    pub task: Row,
    /// Newest first.
    pub follow_ups: Vec<Row>,
    pub answer: Option<Row>,
    pub plan: Option<Row>,
    /// The last steps, unless a turn has finished since.
    pub steps: Option<Row>,
    /// The last row about the task.
    pub last: Row,
    /// `None` for a past run that is known from its log.
    pub turn: Option<LastTurn>,
    has_steps_left: bool,
    detours: Detours,
}

/// `None` if the card never had a task, or has handed it over.
pub(super) fn standing(reader: &Reader, scope: &Scope) -> Result<Option<Standing>> {
    let Some(task) = scope.latest(reader, ExcerptKind::Task)? else { return Ok(None) };
    if scope.latest_after(reader, RowKind::HandedOver, Some(task))?.is_some() {
        return Ok(None);
    }
    let detours = Detours::since(reader, scope, Some(task))?;
    let since_task = |kind: RowKind| detours.latest_outside(reader, scope, kind);
    let mut follow_ups = scope.newest(reader, ExcerptKind::FollowUp, FOLLOW_UPS)?;
    follow_ups.retain(|row| *row > task);
    let answer = since_task(ExcerptKind::Answer.into())?;
    let plan = since_task(RowKind::Plan)?;
    let steps = scope.latest_after(reader, ExcerptKind::Steps, answer.or(Some(task)))?;

    let mut later = vec![follow_ups.first().copied(), answer, plan, steps];
    for kind in [ExcerptKind::Request, ExcerptKind::Question, ExcerptKind::Error] {
        later.push(since_task(kind.into())?);
    }
    let last = later.into_iter().flatten().max().unwrap_or(task);
    let mut turn = None;
    if let Some(wake) = last.wake {
        let before = detours.first_after(last).unwrap_or(Seq::MAX);
        turn = activity::last_turn_before(&reader_of(reader, last), wake, before)?;
    }
    let mut has_steps_left = false;
    if let Some(plan) = plan {
        let steps = reader.entry::<PlanChanged>(plan.seq)?.refs.steps;
        has_steps_left = steps.iter().any(|step| step.status != StepStatus::Completed);
    }
    Ok(Some(Standing {
        task,
        follow_ups,
        answer,
        plan,
        steps,
        last,
        turn,
        has_steps_left,
        detours,
    }))
}

/// Whether the card has a task that it has neither finished nor handed over.
pub fn has_open_task(reader: &Reader, peer: &PeerId) -> Result<bool> {
    let scope = Scope::Card(peers::group(reader, peer)?);
    Ok(standing(reader, &scope)?.is_some_and(|standing| standing.is_open()))
}

/// Whether the card's last turn was a detour, and has left its task unfinished.
pub fn was_passed_over(reader: &Reader, peer: &PeerId) -> Result<bool> {
    let scope = Scope::Card(peers::group(reader, peer)?);
    let Some(standing) = standing(reader, &scope)? else { return Ok(false) };
    Ok(standing.is_cut_short() && standing.detours.first_after(standing.last).is_some())
}

/// What the giver of a task did after the handover is no part of it.
pub(super) fn reader_of<'a>(reader: &Reader<'a>, row: Row) -> Reader<'a> {
    if row.loan.is_some() { reader.at(row.at) } else { *reader }
}

impl Standing {
    /// The excerpt with a question that nobody has answered.
    pub fn open_question(&self) -> Option<Seq> {
        let wait = self.turn.as_ref()?.wait?;
        if wait.reason == WaitReason::Question { wait.detail } else { None }
    }

    /// Whether anything shows that the work is not finished. A log does not tell how a turn ended.
    pub fn is_open(&self) -> bool {
        self.is_cut_short() || (self.turn.is_some() && self.has_steps_left)
    }

    fn is_cut_short(&self) -> bool {
        let Some(turn) = &self.turn else { return false };
        turn.wait.is_none_or(|wait| wait.reason != WaitReason::Finished)
    }

    /// Every event that tells of it.
    pub fn events(&self, reader: &Reader) -> Result<Vec<Seq>> {
        let rows = [Some(self.task), self.answer, self.plan, self.steps, Some(self.last)];
        let mut seqs: Vec<Seq> = rows.into_iter().flatten().map(|row| row.seq).collect();
        for follow_up in &self.follow_ups {
            seqs.push(follow_up.seq);
            seqs.extend(reader.entry::<ExcerptKept>(follow_up.seq)?.refs.replies_to);
        }
        if let Some(plan) = self.plan {
            let steps = reader.entry::<PlanChanged>(plan.seq)?.refs.steps;
            seqs.extend(steps.iter().filter_map(|step| step.source));
        }
        seqs.extend(self.turn.as_ref().and_then(|turn| turn.wait?.detail));
        seqs.extend(self.detours.events());
        seqs.sort();
        seqs.dedup();
        Ok(seqs)
    }
}
