//! The harnesses, as data.

use std::fmt;
use std::str::FromStr;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Error, Moment};

/// A program that runs a coding agent.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Harness {
    ClaudeCode,
    Codex,
    Gemini,
    Cursor,
}

pub(crate) struct Spec {
    id: &'static str,
    title: &'static str,
    pub hooks_file: &'static str,
    pub server_file: &'static str,
    pub note_file: &'static str,
    pub hooks: &'static [Hook],
    /// 1 where timeouts are given in seconds, 1000 where in milliseconds.
    pub timeout_units_per_second: u32,
    pub json_comments: bool,
    first_run: &'static str,
}

pub(crate) struct Hook {
    pub event: &'static str,
    pub moment: Moment,
    /// Whether the answer to this event can add to the agent's context.
    pub injects: bool,
}

const fn listen(event: &'static str, moment: Moment) -> Hook {
    Hook { event, moment, injects: false }
}

const fn inject(event: &'static str, moment: Moment) -> Hook {
    Hook { event, moment, injects: true }
}

const CLAUDE_CODE: Spec = Spec {
    id: "claude-code",
    title: "Claude Code",
    hooks_file: ".claude/settings.json",
    server_file: ".mcp.json",
    note_file: "CLAUDE.md",
    hooks: &[
        inject("SessionStart", Moment::Started),
        inject("UserPromptSubmit", Moment::TurnStarted),
        inject("PostToolUse", Moment::Progressed),
        listen("Notification", Moment::Asked),
        listen("PostModelSwitch", Moment::Other),
        listen("Stop", Moment::TurnEnded),
        listen("StopFailure", Moment::TurnEnded),
        listen("SessionEnd", Moment::Ended),
    ],
    timeout_units_per_second: 1,
    json_comments: false,
    first_run: "Start Claude Code again, and approve the wakeline MCP server when it asks.",
};

const CODEX: Spec = Spec {
    id: "codex",
    title: "Codex",
    hooks_file: ".codex/hooks.json",
    server_file: ".codex/config.toml",
    note_file: "AGENTS.md",
    hooks: &[
        inject("SessionStart", Moment::Started),
        inject("UserPromptSubmit", Moment::TurnStarted),
        inject("PostToolUse", Moment::Progressed),
        listen("PermissionRequest", Moment::Asked),
        listen("Stop", Moment::TurnEnded),
        listen("Interrupt", Moment::TurnEnded),
        listen("SessionEnd", Moment::Ended),
    ],
    timeout_units_per_second: 1,
    json_comments: false,
    first_run: "Start Codex again and trust the new hooks in /hooks. It skips them until you do.",
};

const GEMINI: Spec = Spec {
    id: "gemini",
    title: "Gemini CLI",
    hooks_file: ".gemini/settings.json",
    server_file: ".gemini/settings.json",
    note_file: "GEMINI.md",
    hooks: &[
        inject("SessionStart", Moment::Started),
        inject("BeforeAgent", Moment::TurnStarted),
        // The only hook before the answer that names the model.
        listen("BeforeModel", Moment::Progressed),
        listen("Notification", Moment::Asked),
        listen("PreCompress", Moment::Compacting),
        listen("AfterAgent", Moment::TurnEnded),
        listen("SessionEnd", Moment::Ended),
    ],
    timeout_units_per_second: 1000,
    json_comments: true,
    first_run: "Start Gemini CLI again. It runs a project's hooks only in a trusted folder.",
};

const CURSOR: Spec = Spec {
    id: "cursor",
    title: "Cursor",
    hooks_file: ".cursor/hooks.json",
    server_file: ".cursor/mcp.json",
    note_file: "AGENTS.md",
    hooks: &[
        inject("sessionStart", Moment::Started),
        listen("beforeSubmitPrompt", Moment::TurnStarted),
        inject("postToolUse", Moment::Progressed),
        listen("preCompact", Moment::Compacting),
        listen("stop", Moment::TurnEnded),
        listen("sessionEnd", Moment::Ended),
    ],
    timeout_units_per_second: 1,
    json_comments: true,
    first_run: "Turn on the wakeline MCP server in Cursor's settings, and open a new chat.",
};

/// Whether a path from a work tree's root holds a harness's hooks or MCP servers, shared or local.
pub fn is_settings_file(path: &str) -> bool {
    let path = path.replace(".local.", ".");
    Harness::ALL.iter().any(|harness| harness.settings_files().contains(&path.as_str()))
}

impl Harness {
    pub const ALL: [Self; 4] = [Self::ClaudeCode, Self::Codex, Self::Gemini, Self::Cursor];

    pub(crate) fn spec(self) -> &'static Spec {
        match self {
            Self::ClaudeCode => &CLAUDE_CODE,
            Self::Codex => &CODEX,
            Self::Gemini => &GEMINI,
            Self::Cursor => &CURSOR,
        }
    }

    /// The name typed on the command line.
    pub fn id(self) -> &'static str {
        self.spec().id
    }

    pub fn title(self) -> &'static str {
        self.spec().title
    }

    /// What the user has to do in the harness before new settings take effect.
    pub fn first_run(self) -> &'static str {
        self.spec().first_run
    }

    /// The file of instructions that the harness gives its agent.
    pub fn note_file(self) -> &'static str {
        self.spec().note_file
    }

    /// The events that Wakeline listens to, under the harness's own names.
    pub fn events(self) -> impl Iterator<Item = &'static str> {
        self.spec().hooks.iter().map(|hook| hook.event)
    }

    /// The files, relative to a work tree, that hold the hooks and the MCP server.
    pub fn settings_files(self) -> Vec<&'static str> {
        let mut files = vec![self.spec().hooks_file, self.spec().server_file];
        files.dedup();
        files
    }
}

impl fmt::Display for Harness {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.id())
    }
}

impl FromStr for Harness {
    type Err = Error;

    fn from_str(id: &str) -> Result<Self, Error> {
        let known = Self::ALL.into_iter().find(|harness| harness.id() == id);
        known.ok_or_else(|| Error::UnknownHarness(id.to_owned()))
    }
}
