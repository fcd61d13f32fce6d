//! A card's or a run's task, last words, plan and wait, as far as the reader may see them.

use super::detours::Detours;
use super::events::{ExcerptKept, ExcerptKind};
use super::plans::{self, PlanStep};
use super::questions::closing_question;
use super::view::{Row, RowKind, Scope};
use crate::kernel::prelude::*;
use crate::record::activity::{self, WaitReason, Waited};
use crate::team::leases::{self, Wake};
use crate::team::peers;

/// How many answers are searched for one that no handover has lent.
const ANSWERS_SEARCHED: usize = 16;

/// A short, masked part of what was said in a run.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Excerpt {
    pub seq: Seq,
    pub at: Time,
    pub text: String,
}

/// What was erased, or is not for this reader, is left out.
#[derive(Default)]
pub struct Intent {
    pub task: Option<Excerpt>,
    /// The agent's own name for that task.
    pub title: Option<Excerpt>,
    pub last_said: Option<Excerpt>,
    pub plan: Vec<PlanStep>,
}

/// Why an agent waits for the operator.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Waiting {
    pub reason: WaitReason,
    /// The command or tool, the question or the error, if it was kept and the reader may see it.
    pub detail: Option<String>,
    pub since: Time,
    /// The event that began the wait.
    pub seq: Seq,
}

pub fn of_peer(reader: &Reader, peer: &PeerId) -> Result<Intent> {
    intent(reader, &Scope::Card(peers::group(reader, peer)?))
}

/// A run that only carried on has the task that its peer had then.
pub fn of_wake(reader: &Reader, wake: WakeId) -> Result<Intent> {
    let mut found = intent(reader, &Scope::Wake(wake))?;
    if found.task.is_none()
        && let Some(said) = &found.last_said
    {
        found.task = of_peer(&reader.at(said.at), &leases::wake(reader, wake)?.peer)?.task;
    }
    Ok(found)
}

/// `key` is the session's key, as usage has it.
pub fn of_session(reader: &Reader, key: &str) -> Result<Intent> {
    intent(reader, &Scope::Session(key))
}

/// What the `task.carried` event `seq` brought.
pub fn of_carried(reader: &Reader, seq: Seq) -> Result<Intent> {
    intent(reader, &Scope::Loan(seq))
}

/// A title and a plan belong to the task that they follow, and go when that is handed over.
fn intent(reader: &Reader, scope: &Scope) -> Result<Intent> {
    let answer = last_own_answer(reader, scope)?;
    let mut found = Intent { last_said: excerpt_in(reader, answer)?, ..Intent::default() };
    let task = scope.latest(reader, ExcerptKind::Task)?;
    if task.is_some() && scope.latest_after(reader, RowKind::HandedOver, task)?.is_some() {
        return Ok(found);
    }
    found.task = excerpt_in(reader, task)?;
    found.title = excerpt_in(reader, scope.latest_after(reader, ExcerptKind::Title, task)?)?;
    if let Some(plan) =
        Detours::since(reader, scope, task)?.latest_outside(reader, scope, RowKind::Plan)?
    {
        found.plan = plans::read(reader, plan)?;
    }
    Ok(found)
}

/// The words that came with a handover are the giver's.
fn last_own_answer(reader: &Reader, scope: &Scope) -> Result<Option<Row>> {
    let mut answers = scope.newest(reader, ExcerptKind::Answer, ANSWERS_SEARCHED)?;
    answers.extend(scope.newest(reader, ExcerptKind::Detour, ANSWERS_SEARCHED)?);
    Ok(answers.into_iter().filter(|row| row.loan.is_none()).max())
}

/// `None` unless the wake lasts and waits, for a reason that is known.
pub fn waiting(reader: &Reader, wake: &Wake) -> Result<Option<Waiting>> {
    let Some(waited) = activity::present_wait(reader, wake)? else { return Ok(None) };
    with_detail(reader, &waited).map(Some)
}

/// The error or the question that a wake had stopped on when it ended.
pub fn left_unanswered(reader: &Reader, wake: &Wake) -> Result<Option<Waiting>> {
    let Some(waited) = activity::final_wait(reader, wake)? else { return Ok(None) };
    if !matches!(waited.wait.reason, WaitReason::Error | WaitReason::Question) {
        return Ok(None);
    }
    with_detail(reader, &waited).map(Some)
}

fn with_detail(reader: &Reader, waited: &Waited) -> Result<Waiting> {
    let mut detail = None;
    if let Some(seq) = waited.wait.detail {
        detail = detail_in(reader, seq, None)?;
    }
    Ok(Waiting { reason: waited.wait.reason, detail, since: waited.since, seq: waited.began })
}

/// The command, the question or the error in the excerpt that a wait cites.
pub fn wait_detail(reader: &Reader, excerpt: Seq) -> Result<Option<String>> {
    detail_in(reader, excerpt, None)
}

pub(super) fn detail_in(reader: &Reader, seq: Seq, loan: Option<Seq>) -> Result<Option<String>> {
    Ok(detail_of(entry(reader, seq, loan)?))
}

/// The text that a wait cites. Of an answer, that is the question which it ends in.
pub(super) fn detail_of(kept: Entry<ExcerptKept>) -> Option<String> {
    let text = kept.body?.text;
    if kept.refs.kind == ExcerptKind::Answer {
        return closing_question(&text).map(str::to_owned);
    }
    Some(text)
}

pub(super) fn excerpt_in(reader: &Reader, row: Option<Row>) -> Result<Option<Excerpt>> {
    let Some(row) = row else { return Ok(None) };
    let kept = entry::<ExcerptKept>(reader, row.seq, row.loan)?;
    Ok(kept.body.map(|Text { text }| Excerpt { seq: kept.seq, at: kept.at, text }))
}

/// An event of the reader's own, or one that the handover `loan` lends to it.
pub(super) fn entry<K: Kind>(reader: &Reader, seq: Seq, loan: Option<Seq>) -> Result<Entry<K>> {
    match loan {
        Some(loan) => reader.lent_event(loan, seq)?.entry(),
        None => reader.entry(seq),
    }
}
