//! A request for permission that a hook may answer, and the answer in the harness's own form.

use std::collections::BTreeMap;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::sessions::is_claude_attended;
use crate::{Harness, Payload};

pub(crate) const EVENT: &str = "PermissionRequest";

/// Claude Code's dialog stays usable while the hook waits, so the hook can wait all night.
pub(crate) const CLAUDE_CODE_TIMEOUT_SECONDS: u32 = 86_400;
/// Codex shows its dialog only when the hook has given up.
pub(crate) const CODEX_TIMEOUT_SECONDS: u32 = 125;
/// A hook gives up this long before it would be killed.
const MARGIN_SECONDS: u32 = 5;

/// Claude Code asks its questions as a request to use this tool.
const QUESTION_TOOL: &str = "AskUserQuestion";
/// Its dialog also chooses how the plan is carried out, so it is left to the terminal.
const PLAN_TOOL: &str = "ExitPlanMode";

/// What the operator says to a request.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Answer {
    Allow,
    Deny,
    /// To each question, by its text.
    Reply(BTreeMap<String, String>),
}

/// What an agent asks leave to do, whole and unmasked. It is shown, and never stored.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Permission {
    pub tool: String,
    pub input: Value,
    /// Where the tool would run.
    pub folder: Option<String>,
}

impl Permission {
    pub(crate) fn read(event: &str, tool: &Value, input: &Value, folder: &Value) -> Option<Self> {
        let tool = tool.as_str()?;
        if event != EVENT || tool == PLAN_TOOL {
            return None;
        }
        let folder = folder.as_str().map(str::to_owned);
        Some(Permission { tool: tool.to_owned(), input: input.clone(), folder })
    }

    /// What the hook prints for this answer, which changes no rule of the agent's.
    /// None if it does not fit: a question takes a reply, and nothing else does.
    pub fn decision(&self, answer: &Answer) -> Option<Value> {
        let decision = match (answer, self.tool == QUESTION_TOOL) {
            (Answer::Allow, false) => json!({ "behavior": "allow" }),
            (Answer::Deny, _) => {
                json!({ "behavior": "deny", "message": "The operator denied this in Wakeline." })
            }
            (Answer::Reply(replies), true) => {
                let mut input = self.input.as_object()?.clone();
                input.insert("answers".into(), json!(replies));
                json!({ "behavior": "allow", "updatedInput": input })
            }
            _ => return None,
        };
        Some(json!({ "hookSpecificOutput": { "hookEventName": EVENT, "decision": decision } }))
    }
}

impl Payload {
    /// How long this hook may wait for the operator's answer to its request, if it may at all.
    pub fn patience(&self) -> Option<Duration> {
        let timeout = match self.harness {
            // A subagent's dialog opens only after the hook, and a headless run has none.
            Harness::ClaudeCode
                if self.details.subagent.is_some() || is_claude_attended() == Some(false) =>
            {
                return None;
            }
            Harness::ClaudeCode => CLAUDE_CODE_TIMEOUT_SECONDS,
            Harness::Codex => CODEX_TIMEOUT_SECONDS,
            _ => return None,
        };
        Some(Duration::from_secs(u64::from(timeout - MARGIN_SECONDS)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn decided(tool: &str, answer: &Answer) -> Option<Value> {
        let input = json!({ "questions": [] });
        let permission = Permission { tool: tool.into(), input, folder: None };
        Some(permission.decision(answer)?["hookSpecificOutput"]["decision"].take())
    }

    #[test]
    fn only_a_question_takes_a_reply_and_it_takes_no_bare_yes() {
        let reply = Answer::Reply([("Tax?".into(), "Yes".into())].into());
        assert_eq!(decided("Bash", &Answer::Allow), Some(json!({ "behavior": "allow" })));
        assert_eq!(decided("Bash", &reply), None);
        assert_eq!(decided(QUESTION_TOOL, &Answer::Allow), None);
        let answered = json!({ "questions": [], "answers": { "Tax?": "Yes" } });
        assert_eq!(decided(QUESTION_TOOL, &reply).unwrap()["updatedInput"], answered);
    }
}
