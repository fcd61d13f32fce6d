//! What a hook prints.

use serde_json::{Value, json};

use crate::{Harness, Payload};

impl Payload {
    /// The answer to this hook, with `context` for the agent where the event can carry it.
    ///
    /// It holds no other key: Codex fails a hook for one it does not know, and a decision would
    /// answer a permission request in the operator's place.
    pub fn answer(&self, context: Option<&str>) -> Value {
        match (context.filter(|_| self.injects), self.harness) {
            (Some(text), Harness::Cursor) => json!({ "additional_context": text }),
            (Some(text), _) => json!({
                "hookSpecificOutput": { "hookEventName": self.event, "additionalContext": text }
            }),
            (None, _) if self.event == Some("beforeSubmitPrompt") => json!({ "continue": true }),
            (None, _) => json!({}),
        }
    }
}
