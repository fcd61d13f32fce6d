//! What a hook says about the agent's shell: the command that starts or has just ended, and what still runs.

use std::path::PathBuf;
use std::time::Duration;

use serde_json::Value;

/// The hooks that follow a tool call.
const AFTER_A_TOOL: [&str; 3] = ["PostToolUse", "PostToolUseFailure", "AfterTool"];
/// The shell tools of Claude Code, Codex and OpenCode, of Cursor, of Gemini CLI, and on Windows.
pub(crate) const SHELL_TOOLS: [&str; 4] = ["Bash", "Shell", "run_shell_command", "PowerShell"];

/// A call of the agent's shell tool that has returned, whether it succeeded or not.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct ShellCall {
    pub command: String,
    /// Where it was told to run. It may be relative to the payload's folder.
    pub dir: Option<PathBuf>,
    pub duration: Option<Duration>,
    /// Whether the command goes on running.
    pub in_background: bool,
}

/// Work that goes on after a turn has ended.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum BackgroundTask {
    Command(String),
    Subagent,
}

impl ShellCall {
    pub(crate) fn read(event: &str, tool: &Value, input: &Value, millis: &Value) -> Option<Self> {
        if !is_among(event, &AFTER_A_TOOL) {
            return None;
        }
        let dir = ["workdir", "dir_path", "working_directory", "cwd"]
            .into_iter()
            .find_map(|field| input[field].as_str());
        Some(ShellCall {
            command: command_of(tool, input)?,
            dir: dir.map(PathBuf::from),
            duration: millis.as_u64().map(Duration::from_millis),
            in_background: input["run_in_background"] == true || input["is_background"] == true,
        })
    }
}

/// The command of a call, if that is of the shell tool.
pub(crate) fn command_of(tool: &Value, input: &Value) -> Option<String> {
    if !is_among(tool.as_str()?, &SHELL_TOOLS) {
        return None;
    }
    Some(input["command"].as_str()?.to_owned())
}

impl BackgroundTask {
    /// None if the harness does not list them, which only Claude Code does.
    pub(crate) fn read_all(listed: &Value) -> Option<Vec<Self>> {
        let mut tasks = Vec::new();
        for task in listed.as_array()? {
            if let Some(command) = task["command"].as_str() {
                tasks.push(BackgroundTask::Command(command.to_owned()));
            } else if task["type"] == "subagent" {
                tasks.push(BackgroundTask::Subagent);
            }
        }
        Some(tasks)
    }
}

pub(crate) fn is_among(name: &str, names: &[&str]) -> bool {
    names.iter().any(|known| known.eq_ignore_ascii_case(name))
}
