//! What a hook tells of the work itself: what was asked and answered, what the agent is doing, and
//! why it has stopped. These texts are whole and unmasked, so none may be stored as it is.

use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::payload::{Fields, text};
use crate::tool_call::{Progress, ToolCall};
use crate::{Harness, Logged, Moment, Payload, PlanChange, log_end, own_words, typed_prompt};

/// What Gemini CLI sends in the place of an empty answer.
const NO_ANSWER: &str = "[no response text]";

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Said {
    /// What a person typed to begin the turn.
    pub prompt: Option<String>,
    /// What a person chose in answer to a question within the turn.
    pub choice: Option<String>,
    /// The agent's last words of the turn.
    pub answer: Option<String>,
    /// Its last words so far, which may be of an earlier turn.
    pub aside: Option<Logged>,
    pub title: Option<String>,
    /// Such as "Editing src/orders.rs".
    pub step: Option<String>,
    pub plan: Option<PlanChange>,
    pub stop: Option<Stop>,
}

/// Why an agent has stopped, with the command, the question or the error if the hook has it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum Stop {
    Permission(Option<String>),
    Question(Option<String>),
    Error(Option<String>),
    Interrupted,
    Finished,
}

impl Said {
    pub(crate) fn read(event: &str, moment: Moment, fields: &Fields, json: &[u8]) -> Said {
        let mut said = Said::default();
        let call = fields.tool_call();
        match (moment, call) {
            (Moment::TurnStarted, _) => said.prompt = text(&fields.prompt).and_then(typed_prompt),
            (Moment::ToolStarting, Some(call)) => said.step = call.step(Progress::Starting),
            (Moment::Progressed, Some(call)) if event == "PostToolUseFailure" => {
                said.step = call.step(Progress::Failed);
            }
            (Moment::Progressed, Some(call)) => {
                said.step = call.step(Progress::Done);
                said.choice = call.answers();
                // A subagent's list and topic are about its own errand.
                if !fields.is_subagent() {
                    said.plan = PlanChange::read(call.name, call.input, json);
                    said.title = title(&call).map(str::to_owned);
                }
            }
            (Moment::Asked, Some(call)) if call.asks() => {
                said.stop = Some(Stop::Question(call.questions()));
            }
            (Moment::Asked, Some(call)) => said.stop = Some(Stop::Permission(Some(call.request()))),
            (Moment::Asked, None) => said.stop = Some(notified(fields)),
            (Moment::TurnEnded, _) => {
                said.stop = turn_end(event, fields);
                if said.stop == Some(Stop::Finished) {
                    said.answer = last_words(fields);
                }
            }
            _ => {}
        }
        if moment != Moment::TurnEnded && !fields.is_subagent() {
            said.aside = last_words(fields).map(|text| Logged { at: None, text });
        }
        said
    }

    /// Puts each of its texts through `change`.
    pub fn map_texts(mut self, change: impl Fn(&str) -> String) -> Said {
        let plain =
            [&mut self.prompt, &mut self.choice, &mut self.answer, &mut self.title, &mut self.step];
        let mut texts: Vec<&mut String> = plain.into_iter().flatten().collect();
        if let Some(Stop::Permission(detail) | Stop::Question(detail) | Stop::Error(detail)) =
            &mut self.stop
        {
            texts.extend(detail.as_mut());
        }
        texts.extend(self.aside.as_mut().map(|aside| &mut aside.text));
        if let Some(plan) = &mut self.plan {
            texts.extend(plan.texts_mut());
        }
        for text in texts {
            *text = change(text);
        }
        self
    }
}

impl Payload {
    /// [`Payload::said`], with what only the agent's log tells.
    pub fn said_with_log(&self) -> Said {
        let mut said = self.said.clone();
        let (Some(log), None) = (&self.log, &self.details.subagent) else { return said };
        if said.step.is_some() || self.moment == Moment::Asked {
            said.aside = log_end::last_words(self.harness, log);
        }
        // Gemini CLI sends the same hook for a turn that failed.
        if self.harness == Harness::Gemini
            && said.stop == Some(Stop::Finished)
            && let Some(failure) = log_end::last_failure(self.harness, log)
        {
            said.stop = Some(Stop::Error(Some(failure.text)));
        }
        said
    }
}

fn title<'a>(call: &ToolCall<'a>) -> Option<&'a str> {
    match call.name {
        "update_topic" => text(&call.input["title"]),
        "create_goal" => text(&call.input["objective"]),
        _ => None,
    }
}

/// A notification names no tool. Gemini CLI's describes the request in `details`.
fn notified(fields: &Fields) -> Stop {
    let input = &fields.details;
    if fields.notification_type == "elicitation_dialog" || input["type"] == "ask_user" {
        return Stop::Question(None);
    }
    let name = match text(&input["type"]) {
        Some("exec") => Some("run_shell_command"),
        Some("edit") => Some("replace"),
        _ => text(&input["toolName"]).or(text(&input["title"])),
    };
    let dir = Path::new(text(&fields.cwd).unwrap_or_default());
    Stop::Permission(name.map(|name| ToolCall { name, input, dir }.request()))
}

/// `None` for a mere reminder that the agent is idle. Cursor says how a turn ended in `status`.
fn turn_end(event: &str, fields: &Fields) -> Option<Stop> {
    if event == "Notification" {
        return None;
    }
    if event == "Interrupt" || fields.status == "aborted" {
        return Some(Stop::Interrupted);
    }
    if event == "StopFailure" || fields.status == "error" {
        let code = text(&fields.error).map(|code| code.replace('_', " "));
        let details = text(&fields.error_details).map(str::to_owned);
        return Some(Stop::Error(last_words(fields).or(details).or(code)));
    }
    Some(Stop::Finished)
}

fn last_words(fields: &Fields) -> Option<String> {
    let words = text(&fields.last_assistant_message).or(text(&fields.prompt_response))?;
    if words == NO_ANSWER { None } else { own_words(words) }
}
