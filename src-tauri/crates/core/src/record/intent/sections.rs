//! What a self-view says of the task: what was asked, where the work stopped, and what is left.

use super::events::{ExcerptKept, ExcerptKind, StepStatus, TaskCarried};
use super::plans;
use super::reading::{detail_in, excerpt_in};
use super::stopping::{Standing, reader_of, standing};
use super::view::{Row, RowKind, Scope};
use crate::contract::{Item, Section, Topic, quote};
use crate::kernel::prelude::*;
use crate::record::activity::{self, LastTurn, WaitReason};
use crate::team::leases::{self, PeerState};
use crate::team::peers;

/// How many tasks before the present one are offered.
const EARLIER_TASKS: usize = 4;
/// How many follow-ups are searched for those of the task before.
const FOLLOW_UPS: usize = 12;

pub fn sections(reader: &Reader, peer: &PeerId) -> Result<Vec<Section>> {
    let scope = Scope::Card(peers::group(reader, peer)?);
    let mut tasks = scope.newest(reader, ExcerptKind::Task, EARLIER_TASKS + 1)?;
    if tasks.is_empty() {
        return Ok(vec![Section::whole(Topic::Stop, crash_in_turn(reader, peer)?)]);
    }
    let mut sections = Vec::new();
    let mut before = Vec::new();
    if let Some(standing) = standing(reader, &scope)? {
        tasks.remove(0);
        sections = present_task(reader, &standing)?;
        // An open task may in truth be a follow-up, and what was said before it may then still hold.
        if standing.is_open() && !tasks.is_empty() {
            before = scope.newest(reader, ExcerptKind::FollowUp, FOLLOW_UPS)?;
            before.retain(|row| tasks[0] < *row && *row < standing.task);
        }
    } else if let Some(handover) = scope.latest(reader, RowKind::HandedOver)? {
        let to = reader.entry::<TaskCarried>(handover.seq)?.subject;
        let name = quote(&peers::who(reader, &to)?.name);
        let line = format!("The operator handed it to {name} on {}.", handover.at.date());
        let item = Item::new(line, handover.seq).naming(to);
        sections.push(Section::whole(Topic::LastTask, vec![item]));
    }
    let mut earlier = Vec::new();
    for task in tasks {
        if let Some(asked) = excerpt_in(reader, Some(task))? {
            let label = format!("Asked on {}:", asked.at.date());
            earlier.push(Item::with_long_quote(&label, &asked.text, asked.seq));
            earlier.extend(follow_ups(reader, &std::mem::take(&mut before))?);
        }
    }
    sections.push(Section::whole(Topic::EarlierTasks, earlier));
    Ok(sections)
}

/// What can be said with no text: that the last run which is over crashed in the middle of a turn.
fn crash_in_turn(reader: &Reader, peer: &PeerId) -> Result<Vec<Item>> {
    for id in leases::newest_wakes(reader, peer, 2)? {
        let state = leases::wake(reader, id)?.state;
        if state == PeerState::Awake {
            continue;
        }
        if state == PeerState::Lapsed
            && activity::stopped_in_turn(reader, id)?
            && let Some(turn) = activity::last_turn(reader, id)?
        {
            return ending(reader, &turn, None);
        }
        break;
    }
    Ok(Vec::new())
}

/// Nothing, for a reader who may not see the task.
fn present_task(reader: &Reader, standing: &Standing) -> Result<Vec<Section>> {
    let Some(task) = excerpt_in(reader, Some(standing.task))? else { return Ok(Vec::new()) };
    let mut items =
        vec![Item::with_long_quote(&format!("Asked on {}:", task.at.date()), &task.text, task.seq)];
    if let Some(loan) = standing.task.loan {
        let from = reader.entry::<TaskCarried>(loan)?.refs.from;
        let name = quote(&peers::who(reader, &from)?.name);
        let line =
            format!("The operator handed it over from {name}, whose work this was until then.");
        items.push(Item::new(line, loan).naming(from));
    }
    if let Some(turn) = &standing.turn {
        items.extend(ending(&reader_of(reader, standing.last), turn, standing.last.loan)?);
    }
    if let Some(steps) = excerpt_in(reader, standing.steps)? {
        let quoted: Vec<String> = steps.text.lines().map(quote).collect();
        items.push(Item::new(format!("Its last steps: {}", quoted.join(", then ")), steps.seq));
    }
    if let Some(answer) = excerpt_in(reader, standing.answer)? {
        items.push(Item::with_long_quote("It last said:", &answer.text, answer.seq));
    }
    let topic = if standing.is_open() { Topic::Task } else { Topic::LastTask };
    Ok(vec![
        Section::whole(topic, items),
        Section::whole(Topic::FollowUps, follow_ups(reader, &standing.follow_ups)?),
        Section::whole(Topic::Plan, steps_left(reader, standing.plan)?),
    ])
}

/// How the last turn and its run ended, and the question, request or error that it ended on.
fn ending(reader: &Reader, turn: &LastTurn, loan: Option<Seq>) -> Result<Vec<Item>> {
    let wake = leases::wake(reader, turn.wake)?;
    let reason = turn.wait.map(|wait| wait.reason);
    let of_turn = match reason {
        None if wake.state == PeerState::Awake => return Ok(Vec::new()),
        None | Some(WaitReason::New) => "Its last turn was cut off before it finished.",
        Some(WaitReason::Permission) => "Its last turn stopped to wait for permission.",
        Some(WaitReason::Question) => "Its last turn stopped to wait for an answer.",
        Some(WaitReason::Error) => "Its last turn ended in an error.",
        Some(WaitReason::Interrupted) => "Its last turn was interrupted by the operator.",
        Some(WaitReason::Finished) => "Its last turn finished.",
    };
    let line = match (wake.state, wake.ended_at) {
        (PeerState::Lapsed, Some(at)) => format!("{of_turn} That run crashed on {}.", at.date()),
        (PeerState::Dormant, Some(at)) => format!("{of_turn} That run ended on {}.", at.date()),
        _ => of_turn.to_owned(),
    };
    let mut items = vec![Item::new(line, turn.seq)];
    if let Some(seq) = turn.wait.and_then(|wait| wait.detail)
        && let Some(detail) = detail_in(reader, seq, loan)?
    {
        let label = match reason {
            Some(WaitReason::Permission) => "No answer is on record to its request for:",
            Some(WaitReason::Question) => "Its question, still unanswered:",
            _ => "The error:",
        };
        items.push(Item::with_long_quote(label, &detail, seq));
    }
    Ok(items)
}

/// A "yes" means nothing without its question.
fn follow_ups(reader: &Reader, rows: &[Row]) -> Result<Vec<Item>> {
    let mut items = Vec::new();
    for &row in rows {
        let Some(told) = excerpt_in(reader, Some(row))? else { continue };
        let asked = reader.entry::<ExcerptKept>(row.seq)?.refs.replies_to;
        let mut label = "Told:".to_owned();
        if let Some(seq) = asked
            && let Some(question) = detail_in(reader, seq, row.loan)?
        {
            label = format!("It asked {}, and was told:", quote(&question));
        }
        items.push(Item::with_long_quote(&label, &told.text, told.seq).quoting(asked));
    }
    Ok(items)
}

fn steps_left(reader: &Reader, plan: Option<Row>) -> Result<Vec<Item>> {
    let Some(plan) = plan else { return Ok(Vec::new()) };
    let steps = plans::read(reader, plan)?;
    let mut items = Vec::new();
    for (index, step) in steps.iter().enumerate() {
        let state = match step.status {
            StepStatus::Completed => continue,
            StepStatus::InProgress => "begun",
            StepStatus::Pending => "not begun",
        };
        let line = format!("Step {} of {}, {state}: {}", index + 1, steps.len(), quote(&step.text));
        items.push(Item::new(line, plan.seq).quoting([step.source]));
    }
    Ok(items)
}
