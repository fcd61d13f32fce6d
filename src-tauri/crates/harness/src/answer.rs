//! What a hook prints.

use serde_json::{Value, json};

use crate::sessions::is_claude_attended;
use crate::{Harness, Payload};

impl Payload {
    /// Whether text in the answer would keep the agent's turn from ending.
    pub fn prolongs(&self) -> bool {
        let is_normal_end = matches!(
            (self.harness, self.event),
            (Harness::ClaudeCode | Harness::Codex, Some("Stop"))
                | (Harness::Gemini, Some("AfterAgent"))
        );
        is_normal_end && self.details.subagent.is_none()
    }

    /// Whether this hook runs in the background, so that it may wait to wake its agent.
    /// A headless Claude Code would wait for it, and so might another program that runs its hooks.
    pub fn may_wake_later(&self) -> bool {
        self.harness == Harness::ClaudeCode && is_claude_attended() == Some(true)
    }

    /// The answer to this hook, with `context` for the agent where the event can carry it.
    ///
    /// It holds no other key: Codex fails a hook for one it does not know, and a decision would
    /// answer a permission request in the operator's place.
    pub fn answer(&self, context: Option<&str>) -> Value {
        match (context.filter(|_| self.injects || self.prolongs()), self.harness) {
            (Some(text), Harness::Codex | Harness::Gemini) if self.prolongs() => {
                json!({ "decision": "block", "reason": text })
            }
            (Some(text), Harness::Cursor) => json!({ "additional_context": text }),
            (Some(text), _) => json!({
                "hookSpecificOutput": { "hookEventName": self.event, "additionalContext": text }
            }),
            (None, _) if self.event == Some("beforeSubmitPrompt") => json!({ "continue": true }),
            (None, _) => json!({}),
        }
    }
}
