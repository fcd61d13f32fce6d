//! Which hook events each harness is asked to send, and what each means.
//!
//! `connect` registers exactly these, and `doctor` reports settings that differ from them.

use crate::{Harness, Moment, permission};

/// A hook answers well within this. Codex accepts no more for the hooks that end a run.
const TIMEOUT_SECONDS: u32 = 3;

pub(crate) struct Hook {
    pub event: &'static str,
    pub moment: Moment,
    /// Whether the answer to this event can add to the agent's context.
    pub injects: bool,
    /// How long the harness waits for the answer.
    pub timeout_seconds: u32,
    /// The tools that it is for, if not for all.
    pub matcher: Option<&'static str>,
}

const fn listen(event: &'static str, moment: Moment) -> Hook {
    Hook { event, moment, injects: false, timeout_seconds: TIMEOUT_SECONDS, matcher: None }
}

const fn inject(event: &'static str, moment: Moment) -> Hook {
    Hook { injects: true, ..listen(event, moment) }
}

/// The hook may wait for the operator's answer.
const fn ask(timeout_seconds: u32) -> Hook {
    Hook { timeout_seconds, ..listen(permission::EVENT, Moment::Asked) }
}

/// Only for the tools that take long, since each hook costs the agent a few milliseconds.
const fn before(event: &'static str, tools: &'static str) -> Hook {
    Hook { matcher: Some(tools), ..listen(event, Moment::ToolStarting) }
}

const CLAUDE_CODE: &[Hook] = &[
    inject("SessionStart", Moment::Started),
    inject("UserPromptSubmit", Moment::TurnStarted),
    before("PreToolUse", "Bash|PowerShell"),
    inject("PostToolUse", Moment::Progressed),
    listen("PostToolUseFailure", Moment::Progressed),
    // At once, where the notification of the same prompt takes six seconds.
    ask(permission::CLAUDE_CODE_TIMEOUT_SECONDS),
    listen("Notification", Moment::Asked),
    listen("PostModelSwitch", Moment::Other),
    listen("Stop", Moment::TurnEnded),
    listen("StopFailure", Moment::TurnEnded),
    listen("SessionEnd", Moment::Ended),
];

const CODEX: &[Hook] = &[
    inject("SessionStart", Moment::Started),
    inject("UserPromptSubmit", Moment::TurnStarted),
    before("PreToolUse", "Bash|request_user_input"),
    inject("PostToolUse", Moment::Progressed),
    ask(permission::CODEX_TIMEOUT_SECONDS),
    listen("Stop", Moment::TurnEnded),
    listen("Interrupt", Moment::TurnEnded),
    listen("SessionEnd", Moment::Ended),
];

const GEMINI: &[Hook] = &[
    inject("SessionStart", Moment::Started),
    inject("BeforeAgent", Moment::TurnStarted),
    // The only hook before the answer that names the model.
    listen("BeforeModel", Moment::Progressed),
    before("BeforeTool", "run_shell_command|ask_user"),
    inject("AfterTool", Moment::Progressed),
    listen("Notification", Moment::Asked),
    listen("PreCompress", Moment::Compacting),
    listen("AfterAgent", Moment::TurnEnded),
    listen("SessionEnd", Moment::Ended),
];

const CURSOR: &[Hook] = &[
    inject("sessionStart", Moment::Started),
    listen("beforeSubmitPrompt", Moment::TurnStarted),
    inject("postToolUse", Moment::Progressed),
    listen("preCompact", Moment::Compacting),
    listen("stop", Moment::TurnEnded),
    listen("sessionEnd", Moment::Ended),
];

/// OpenCode has no hooks. Wakeline's plugin, `settings/opencode.js`, sends these with Claude Code's fields.
const OPENCODE: &[Hook] = &[
    inject("SessionStart", Moment::Started),
    inject("UserPromptSubmit", Moment::TurnStarted),
    listen("PreToolUse", Moment::ToolStarting),
    inject("PostToolUse", Moment::Progressed),
    listen("PermissionRequest", Moment::Asked),
    listen("Question", Moment::Asked),
    // The operator has answered a permission request or a question.
    listen("Replied", Moment::Progressed),
    listen("Stop", Moment::TurnEnded),
    listen("StopFailure", Moment::TurnEnded),
    listen("Interrupt", Moment::TurnEnded),
    listen("SessionEnd", Moment::Ended),
];

impl Harness {
    pub(crate) fn hooks(self) -> &'static [Hook] {
        match self {
            Self::ClaudeCode => CLAUDE_CODE,
            Self::Codex => CODEX,
            Self::Gemini => GEMINI,
            Self::Cursor => CURSOR,
            Self::OpenCode => OPENCODE,
        }
    }

    /// The events that Wakeline listens to, under the harness's own names.
    pub fn events(self) -> impl Iterator<Item = &'static str> {
        self.hooks().iter().map(|hook| hook.event)
    }
}
