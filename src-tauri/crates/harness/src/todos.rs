//! An agent's to-do list, from the calls of the tools that keep it.

use serde::{Deserialize, Serialize};
use serde_json::Value;

/// Longer lists are cut here.
pub const MAX_TODOS: usize = 40;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum TodoStatus {
    Pending,
    InProgress,
    Completed,
    /// Cancelled or deleted, so it leaves the list.
    Dropped,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Todo {
    pub text: String,
    pub status: TodoStatus,
}

/// Most agents send the whole list each time. Claude Code sends one numbered item.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum PlanChange {
    Whole(Vec<Todo>),
    Added { id: u32, text: String },
    Updated { id: u32, text: Option<String>, status: Option<TodoStatus> },
}

impl PlanChange {
    /// `json` is the whole payload, whose result is read only for the number of a new item.
    pub(crate) fn read(tool: &str, input: &Value, json: &[u8]) -> Option<PlanChange> {
        let subject = input["subject"].as_str().map(str::to_owned);
        match tool {
            "TodoWrite" | "todowrite" => whole(&input["todos"], "content"),
            "write_todos" => whole(&input["todos"], "description"),
            "update_plan" => whole(&input["plan"], "step"),
            "TaskCreate" => {
                let payload: Value = serde_json::from_slice(json).ok()?;
                let id = number(&payload["tool_response"]["task"]["id"])?;
                Some(PlanChange::Added { id, text: subject? })
            }
            "TaskUpdate" => Some(PlanChange::Updated {
                id: number(&input["taskId"])?,
                text: subject,
                status: input["status"].as_str().map(status_named),
            }),
            _ => None,
        }
    }

    pub(crate) fn texts_mut(&mut self) -> Vec<&mut String> {
        match self {
            PlanChange::Whole(todos) => todos.iter_mut().map(|todo| &mut todo.text).collect(),
            PlanChange::Added { text, .. } => vec![text],
            PlanChange::Updated { text, .. } => text.iter_mut().collect(),
        }
    }
}

fn whole(list: &Value, text_field: &str) -> Option<PlanChange> {
    let mut todos = Vec::new();
    for item in list.as_array()?.iter().take(MAX_TODOS) {
        todos.push(Todo {
            text: item[text_field].as_str()?.to_owned(),
            status: status_named(item["status"].as_str().unwrap_or_default()),
        });
    }
    Some(PlanChange::Whole(todos))
}

fn status_named(name: &str) -> TodoStatus {
    match name {
        "in_progress" => TodoStatus::InProgress,
        "completed" => TodoStatus::Completed,
        "cancelled" | "deleted" => TodoStatus::Dropped,
        _ => TodoStatus::Pending,
    }
}

fn number(id: &Value) -> Option<u32> {
    id.as_str()?.parse().ok()
}
