//! What a hook receives on standard input, in one shape for every harness.

use std::io::Read;
use std::path::PathBuf;

use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::input::read_object;
use crate::{BackgroundTask, Error, Harness, Result, ShellCall};

/// Payloads carry whole tool results and conversations, which are skipped unread.
pub const MAX_PAYLOAD_BYTES: usize = 16 << 20;

/// What a hook says about the run.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Moment {
    /// The agent has a blank or restored context: a start, a resume or a clear.
    Started,
    /// The context is about to be compacted, and a later hook has to carry the self-view.
    Compacting,
    /// Gemini CLI announces automatic compaction before it has checked that any is needed.
    MaybeCompacting,
    Compacted,
    TurnStarted,
    /// A tool or model call within a turn, so the agent is not waiting.
    Progressed,
    /// The agent needs a permission or an answer from the operator.
    Asked,
    TurnEnded,
    Ended,
    /// Says only that the run is alive, and perhaps its model.
    Other,
}

/// The few fields that Wakeline uses. Prompts, tool results and transcripts have no place here.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Payload {
    /// The sender. Cursor also runs the hooks that were set up for Claude Code.
    pub harness: Harness,
    /// The harness's name for the event, if it is one that Wakeline listens to.
    pub event: Option<&'static str>,
    pub moment: Moment,
    /// Whether the answer can add to the agent's context.
    pub injects: bool,
    pub session: Option<String>,
    pub dir: Option<PathBuf>,
    pub model: Option<String>,
    /// The shell command that has just returned. It tells whose a commit is, and is never stored.
    pub shell_call: Option<ShellCall>,
    /// What still runs when a turn ends, if the harness says.
    pub background_tasks: Option<Vec<BackgroundTask>>,
}

/// Values are loosely typed, so that a vendor's change to one field loses only that field.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Fields {
    hook_event_name: Value,
    session_id: Value,
    conversation_id: Value,
    cwd: Value,
    workspace_roots: Value,
    source: Value,
    reason: Value,
    trigger: Value,
    notification_type: Value,
    model: Value,
    to_model: Value,
    tool_name: Value,
    tool_input: Value,
    duration_ms: Value,
    background_tasks: Value,
    llm_request: Option<ModelRequest>,
    agent_id: Option<IgnoredAny>,
    cursor_version: Option<IgnoredAny>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct ModelRequest {
    model: Value,
}

impl Payload {
    /// Reads the input of a hook that was set up for `harness`.
    pub fn read(harness: Harness, input: impl Read) -> Result<Self> {
        let fields = Fields::read(input)?;
        let from_cursor = fields.cursor_version.is_some() || !fields.workspace_roots.is_null();
        let harness = if from_cursor { Harness::Cursor } else { harness };
        let name = text(&fields.hook_event_name)
            .ok_or_else(|| Error::Payload("has no hook_event_name".into()))?;
        let hook = harness.hooks().iter().find(|hook| hook.event.eq_ignore_ascii_case(name));
        Ok(Self {
            harness,
            event: hook.map(|hook| hook.event),
            moment: hook.map_or(Moment::Other, |hook| fields.refine(harness, hook.moment)),
            // A subagent's context is not the peer's.
            injects: hook.is_some_and(|hook| hook.injects) && fields.agent_id.is_none(),
            session: text(&fields.conversation_id).or(text(&fields.session_id)).map(str::to_owned),
            dir: text(&fields.workspace_roots[0]).or(text(&fields.cwd)).map(PathBuf::from),
            model: fields.model().map(str::to_owned),
            shell_call: ShellCall::read(
                name,
                &fields.tool_name,
                &fields.tool_input,
                &fields.duration_ms,
            ),
            background_tasks: BackgroundTask::read_all(&fields.background_tasks),
        })
    }
}

impl Fields {
    fn read(input: impl Read) -> Result<Self> {
        let bytes = read_object(input)?;
        let json = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes);
        serde_json::from_slice(json).map_err(|error| {
            let (line, column) = (error.line(), error.column());
            Error::Payload(format!("is not a hook's JSON object (line {line}, column {column})"))
        })
    }

    fn refine(&self, harness: Harness, moment: Moment) -> Moment {
        match moment {
            Moment::Started if self.source == "compact" => Moment::Compacted,
            Moment::Compacting if harness == Harness::Gemini && self.trigger == "auto" => {
                Moment::MaybeCompacting
            }
            // The conversation ends, but the run goes on with another.
            Moment::Ended if self.reason == "clear" || self.reason == "resume" => Moment::Other,
            Moment::Asked => match text(&self.notification_type) {
                None | Some("permission_prompt" | "elicitation_dialog" | "ToolPermission") => {
                    Moment::Asked
                }
                // The only sign of a turn that the operator interrupted.
                Some("idle_prompt") => Moment::TurnEnded,
                Some(_) => Moment::Other,
            },
            moment => moment,
        }
    }

    /// The model of the main agent. Cursor sends a placeholder when it picks the model itself.
    fn model(&self) -> Option<&str> {
        let requested = self.llm_request.as_ref().and_then(|request| text(&request.model));
        let named = text(&self.to_model).or(text(&self.model)).or(text(&self.model["id"]));
        named
            .or(requested)
            .filter(|model| !matches!(*model, "auto" | "default" | "unknown"))
            .filter(|_| self.agent_id.is_none())
    }
}

fn text(value: &Value) -> Option<&str> {
    value.as_str().filter(|text| !text.trim().is_empty())
}
