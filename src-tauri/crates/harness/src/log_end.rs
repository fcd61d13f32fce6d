//! What the end of an agent's own log tells that its hooks do not: what the model said between two
//! tool calls, and that a turn ended in an error. No vendor documents this, so it may come back empty.

use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::signs::tail;
use crate::{Harness, own_words};

/// This is read at each tool call, so it is short.
const TAIL_BYTES: u64 = 64 * 1024;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Logged {
    /// As RFC 3339. `None` for words that a hook brought.
    pub at: Option<String>,
    pub text: String,
}

impl Logged {
    fn in_row(row: &Value, text: String) -> Option<Logged> {
        Some(Logged { at: Some(row["timestamp"].as_str()?.to_owned()), text })
    }
}

/// The last words of the main agent's model.
pub(crate) fn last_words(harness: Harness, log: &Path) -> Option<Logged> {
    let mark = if harness == Harness::Gemini { "\"gemini\"" } else { "\"assistant\"" };
    let end = end_of(log)?;
    for row in rows_backwards(&end, mark) {
        let content = match harness {
            Harness::ClaudeCode if row["type"] == "assistant" && row["isSidechain"] != true => {
                &row["message"]["content"]
            }
            Harness::Codex if row["payload"]["role"] == "assistant" => &row["payload"]["content"],
            Harness::Gemini if row["type"] == "gemini" => &row["content"],
            _ => continue,
        };
        if let Some(words) = own_words(&text_of(content)) {
            return Logged::in_row(&row, words);
        }
    }
    None
}

/// The error that the last turn ended in, for the agents that send no hook for one.
pub fn last_failure(harness: Harness, log: &Path) -> Option<Logged> {
    let end = end_of(log)?;
    let (row, error) = match harness {
        Harness::Codex => {
            let turn_marks = ["task_started", "task_complete"];
            let row = rows_backwards(&end, "\"task_")
                .find(|row| turn_marks.iter().any(|mark| row["payload"]["type"] == *mark))?;
            let error = row["payload"]["error"]["message"].as_str()?.to_owned();
            (row, error)
        }
        Harness::Gemini => {
            let row = rows_backwards(&end, "\"type\"")
                .find(|row| row["type"].is_string() && row["type"] != "info")
                .filter(|row| row["type"] == "error")?;
            let error = text_of(&row["content"]);
            (row, error)
        }
        _ => return None,
    };
    Logged::in_row(&row, message_in(&error).unwrap_or(error))
}

fn end_of(log: &Path) -> Option<String> {
    Some(String::from_utf8_lossy(&tail(log, TAIL_BYTES)?).into_owned())
}

/// Only lines that hold `mark` are parsed. One that is torn is passed over.
fn rows_backwards<'a>(end: &'a str, mark: &'a str) -> impl Iterator<Item = Value> {
    let lines = end.lines().rev().filter(move |line| line.contains(mark));
    lines.filter_map(|line| serde_json::from_str(line).ok())
}

/// A message is a string, or a list of parts of which some are text.
fn text_of(content: &Value) -> String {
    if let Some(text) = content.as_str() {
        return text.to_owned();
    }
    let parts = content.as_array().into_iter().flatten().filter(|part| part["thought"] != true);
    let texts: Vec<&str> = parts.filter_map(|part| part["text"].as_str()).collect();
    texts.join("\n")
}

/// An error often quotes the JSON that the model's server sent.
fn message_in(error: &str) -> Option<String> {
    let json = error.get(error.find('{')?..=error.rfind('}')?)?;
    let body: Value = serde_json::from_str(json).ok()?;
    Some(body["error"]["message"].as_str()?.to_owned())
}
