//! One call of an agent's tool, in a few words. Of its input only a command, a path, an address
//! or a question is repeated, so the text of an MCP call, which may be private, is not.

use std::hash::{DefaultHasher, Hasher};
use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::shell::{SHELL_TOOLS, is_among};

const EDITING: &[&str] =
    &["Edit", "MultiEdit", "Write", "NotebookEdit", "write_file", "replace", "apply_patch"];
const READING: &[&str] = &["Read", "read_file", "read_many_files", "view_image"];
const SEARCHING: &[&str] =
    &["Grep", "Glob", "grep_search", "search_file_content", "list_directory"];
const BROWSING: &[&str] = &["WebFetch", "WebSearch", "web_fetch", "google_web_search"];
const ASKING: &[&str] = &["AskUserQuestion", "ask_user", "question", "request_user_input"];
const PLANNING: &[&str] =
    &["TodoWrite", "TaskCreate", "TaskUpdate", "update_plan", "write_todos", "update_topic"];

/// How the lines of a patch begin that name a file.
const PATCH_HEADERS: [&str; 3] = ["*** Update File: ", "*** Add File: ", "*** Delete File: "];

/// How the step of a command begins until that has returned.
pub const RUNNING: &str = "Running ";

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Progress {
    Starting,
    Done,
    Failed,
}

/// Tells a call from the few that are under way beside it, since a request for permission has no id.
/// It is too short to give the call's text away.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct CallMark(u16);

impl CallMark {
    pub fn of(text: &str) -> CallMark {
        let mut digest = DefaultHasher::new();
        digest.write(text.as_bytes());
        CallMark(digest.finish() as u16)
    }
}

pub(crate) struct ToolCall<'a> {
    pub name: &'a str,
    pub input: &'a Value,
    /// The agent's folder, which paths are shown relative to.
    pub dir: &'a Path,
}

impl ToolCall<'_> {
    pub fn asks(&self) -> bool {
        is_among(self.name, ASKING)
    }

    pub fn edits(&self) -> bool {
        is_among(self.name, EDITING)
    }

    /// What the agent is doing. Asking and planning are shown as themselves, and are no step.
    pub fn step(&self, progress: Progress) -> Option<String> {
        if let Some(command) = self.command() {
            return Some(match progress {
                Progress::Starting => format!("{RUNNING}{command}"),
                Progress::Done => format!("Ran {command}"),
                Progress::Failed => format!("Command failed: {command}"),
            });
        }
        if self.asks() || is_among(self.name, PLANNING) {
            return None;
        }
        Some(match self.file() {
            Some(file) if is_among(self.name, EDITING) => format!("Editing {file}"),
            Some(file) => format!("Reading {file}"),
            None if is_among(self.name, SEARCHING) => "Searching the code".to_owned(),
            None if is_among(self.name, BROWSING) => "Looking on the web".to_owned(),
            None => format!("Using {}", self.name),
        })
    }

    /// What it needs permission for.
    pub fn request(&self) -> String {
        match (self.command(), self.file()) {
            (Some(command), _) => command.to_owned(),
            (None, Some(file)) if is_among(self.name, EDITING) => format!("Edit {file}"),
            (None, Some(file)) => format!("Read {file}"),
            (None, None) if self.name == "ExitPlanMode" => "Carry out its plan".to_owned(),
            (None, None) => match self.input["url"].as_str() {
                Some(url) if is_among(self.name, BROWSING) => format!("Fetch {url}"),
                _ => self.name.to_owned(),
            },
        }
    }

    /// The same when it asks and when it returns. A harness adds to the input of a command or a question between the two.
    pub fn mark(&self) -> CallMark {
        let mut text = self.request();
        if text == self.name && !self.asks() {
            text += &self.input.to_string();
        }
        CallMark::of(&text)
    }

    /// Each question on a line, with the choices that it offers.
    pub fn questions(&self) -> Option<String> {
        let mut lines = Vec::new();
        for asked in self.input["questions"].as_array()? {
            let question = asked["question"].as_str()?;
            let options = asked["options"].as_array().into_iter().flatten();
            let labels: Vec<&str> = options.filter_map(|option| option["label"].as_str()).collect();
            if labels.is_empty() {
                lines.push(question.to_owned());
            } else {
                lines.push(format!("{question} ({})", labels.join(" / ")));
            }
        }
        Some(lines.join("\n"))
    }

    /// What the operator chose, once the questions are answered.
    pub fn answers(&self) -> Option<String> {
        let answers = self.input["answers"].as_object().filter(|_| self.asks())?;
        let chosen: Vec<&str> = answers.values().filter_map(Value::as_str).collect();
        Some(chosen.join("; "))
    }

    fn command(&self) -> Option<&str> {
        if !is_among(self.name, &SHELL_TOOLS) {
            return None;
        }
        let command = self.input["command"].as_str()?.trim();
        // As in `wakeline record --private`.
        let is_private = command.contains("--private") && command.contains("wakeline");
        Some(if is_private { "a command that holds private text" } else { command })
    }

    fn file(&self) -> Option<String> {
        if !is_among(self.name, EDITING) && !is_among(self.name, READING) {
            return None;
        }
        let fields = ["file_path", "filePath", "filepath", "notebook_path", "path"];
        let named = fields.into_iter().find_map(|field| self.input[field].as_str());
        let path = Path::new(named.or_else(|| self.first_patched_file())?);
        Some(path.strip_prefix(self.dir).unwrap_or(path).display().to_string())
    }

    fn first_patched_file(&self) -> Option<&str> {
        let patch = self.input["command"].as_str().or(self.input["patchText"].as_str())?;
        patch.lines().find_map(|line| PATCH_HEADERS.iter().find_map(|mark| line.strip_prefix(mark)))
    }
}
