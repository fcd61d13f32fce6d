//! An agent's plan. Each step's text is stored once, and later plans cite it.

use wakeline_harness::{MAX_TODOS, PlanChange, TodoStatus};

use super::events::{NewSteps, Origin, PlanChanged, StepRef, StepStatus, draft};
use super::keeping::one_line;
use super::reading::entry;
use super::view::{Row, RowKind, Scope};
use crate::kernel::prelude::*;

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct PlanStep {
    pub text: String,
    pub status: StepStatus,
    /// The event that holds its text.
    #[serde(skip)]
    pub(super) source: Seq,
}

/// The steps whose text the reader may see.
pub(super) fn read(reader: &Reader, plan: Row) -> Result<Vec<PlanStep>> {
    let mut steps = Vec::new();
    for step in reader.entry::<PlanChanged>(plan.seq)?.refs.steps {
        let source = step.source.unwrap_or(plan.seq);
        if let Some(text) = text_of(&entry(reader, source, plan.loan)?, step) {
            steps.push(PlanStep { text, status: step.status, source });
        }
    }
    Ok(steps)
}

fn text_of(source: &Entry<PlanChanged>, step: StepRef) -> Option<String> {
    source.body.as_ref()?.texts.get(step.index).cloned()
}

/// A step while its plan is being changed.
#[derive(Clone, PartialEq)]
struct Step {
    id: Option<u32>,
    text: String,
    status: StepStatus,
}

/// A step of the last plan, and where its text is.
struct StoredStep {
    step: Step,
    source: Seq,
    index: usize,
}

pub(super) fn keep(
    writer: &Writer,
    peer: &PeerId,
    origin: &Origin,
    change: &PlanChange,
) -> Result<()> {
    let stored = last_plan(writer, origin)?;
    let before: Vec<Step> = stored.iter().map(|stored| stored.step.clone()).collect();
    let after = changed(before.clone(), change);
    if after == before {
        return Ok(());
    }
    let mut texts = Vec::new();
    let mut steps = Vec::new();
    for Step { id, text, status } in after {
        if let Some(known) = stored.iter().find(|stored| stored.step.text == text) {
            steps.push(StepRef { id, status, source: Some(known.source), index: known.index });
        } else {
            steps.push(StepRef { id, status, source: None, index: texts.len() });
            texts.push(text);
        }
    }
    let refs = PlanChanged { origin: origin.clone(), steps };
    writer.append(draft(peer, refs, NewSteps { texts }))?;
    Ok(())
}

/// A list belongs to a conversation, and lasts when that is resumed.
fn last_plan(writer: &Writer, origin: &Origin) -> Result<Vec<StoredStep>> {
    let scope = match (&origin.session, origin.wake) {
        (Some(session), _) => Scope::Session(session),
        (None, Some(wake)) => Scope::Wake(wake),
        (None, None) => return Ok(Vec::new()),
    };
    let Some(plan) = scope.latest(writer, RowKind::Plan)? else { return Ok(Vec::new()) };
    let mut stored = Vec::new();
    for known in writer.entry::<PlanChanged>(plan.seq)?.refs.steps {
        let source = known.source.unwrap_or(plan.seq);
        if let Some(text) = text_of(&writer.unfiltered().entry(source)?, known) {
            let step = Step { id: known.id, text, status: known.status };
            stored.push(StoredStep { step, source, index: known.index });
        }
    }
    Ok(stored)
}

fn changed(mut steps: Vec<Step>, change: &PlanChange) -> Vec<Step> {
    match change {
        PlanChange::Whole(todos) => {
            steps.clear();
            for todo in todos {
                if let Some(status) = status_of(todo.status) {
                    steps.push(Step { id: None, text: one_line(&todo.text), status });
                }
            }
        }
        PlanChange::Added { id, text } => {
            // A step after a finished list, or with a number that is taken, begins a new list.
            let is_finished = steps.iter().all(|step| step.status == StepStatus::Completed);
            if is_finished || steps.iter().any(|step| step.id == Some(*id)) {
                steps.clear();
            }
            steps.push(Step { id: Some(*id), text: one_line(text), status: StepStatus::Pending });
            if steps.len() > MAX_TODOS {
                let done = steps.iter().position(|step| step.status == StepStatus::Completed);
                steps.remove(done.unwrap_or(MAX_TODOS));
            }
        }
        PlanChange::Updated { id, text, status } => {
            let Some(at) = steps.iter().position(|step| step.id == Some(*id)) else { return steps };
            if let Some(text) = text {
                steps[at].text = one_line(text);
            }
            match status.map(status_of) {
                Some(Some(status)) => steps[at].status = status,
                Some(None) => drop(steps.remove(at)),
                None => {}
            }
        }
    }
    steps
}

/// `None` for a step that has left the plan.
fn status_of(status: TodoStatus) -> Option<StepStatus> {
    match status {
        TodoStatus::Pending => Some(StepStatus::Pending),
        TodoStatus::InProgress => Some(StepStatus::InProgress),
        TodoStatus::Completed => Some(StepStatus::Completed),
        TodoStatus::Dropped => None,
    }
}
