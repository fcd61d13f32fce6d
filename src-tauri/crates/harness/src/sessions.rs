//! How a harness's conversations share its process, and how its shell says which one it serves.

use std::path::Path;

use wakeline_host::command_line;

use crate::{Harness, codex};

/// Set in an agent's shell, whether or not that names its conversation. `CLAUDECODE` is not among
/// them, since editors also set it in a person's terminal.
pub const SHELL_MARKS: [&str; 3] = ["GEMINI_CLI", "OPENCODE_PID", "CURSOR_AGENT"];

/// A variable that holds the conversation's id in an agent's shell.
pub struct SessionVariable {
    pub name: &'static str,
    pub harness: Harness,
    /// Whether the harness's own hooks and MCP servers lack it, so that it tells the shell from them.
    pub is_shell_only: bool,
}

impl SessionVariable {
    pub const ALL: [SessionVariable; 4] = [
        Self { name: "CLAUDE_CODE_SESSION_ID", harness: Harness::ClaudeCode, is_shell_only: false },
        Self { name: "CODEX_SESSION_ID", harness: Harness::Codex, is_shell_only: true },
        Self { name: "CODEX_THREAD_ID", harness: Harness::Codex, is_shell_only: true },
        // Wakeline's plugin sets this one.
        Self { name: "WAKELINE_SESSION", harness: Harness::OpenCode, is_shell_only: true },
    ];
}

impl Harness {
    /// Whether a process of it has one conversation at a time, so that a new id there is a clear.
    pub fn has_one_conversation(self) -> bool {
        matches!(self, Harness::ClaudeCode | Harness::Gemini)
    }
}

/// Whether the process is a terminal UI that hosts its own conversations, and ends none that the user leaves.
/// It shows one, so a new one takes the place of one that is idle.
pub fn shows_one_conversation(pid: u32) -> bool {
    codex::is_terminal(&command_line(pid))
}

/// Whether a person sits at the Claude Code that runs this hook, as none does at `claude -p`.
/// None if the hook is run by something else.
pub(crate) fn is_claude_attended() -> Option<bool> {
    let entry = wakeline_host::variable("CLAUDE_CODE_ENTRYPOINT")?;
    Some(!entry.starts_with("sdk"))
}

pub(crate) fn is_program(command: &[String], name: &str) -> bool {
    let program = command.first().and_then(|program| Path::new(program).file_stem());
    program.is_some_and(|program| program.to_string_lossy() == name)
}

/// Whether one of `wanted` is among the arguments, alone or as `--flag=value`.
pub(crate) fn has_argument(command: &[String], wanted: &[&str]) -> bool {
    let mut names = command.iter().skip(1).filter_map(|argument| argument.split('=').next());
    names.any(|name| wanted.contains(&name))
}
