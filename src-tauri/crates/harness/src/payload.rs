//! What a hook receives on standard input, in one shape for every harness.

use std::hash::{DefaultHasher, Hasher};
use std::io::Read;
use std::path::{Path, PathBuf};

use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use wakeline_host::written_path;

use crate::input::read_object;
use crate::shell::command_of;
use crate::tool_call::ToolCall;
use crate::{BackgroundTask, CallMark, Error, Harness, Permission, Result, Said, ShellCall, Stop};

/// Payloads carry whole tool results and conversations, which are skipped unread.
pub const MAX_PAYLOAD_BYTES: usize = 16 << 20;
/// No real id or path is longer.
const MAX_NAME_BYTES: usize = 1024;
/// What Gemini CLI has its model answer to the summary of a compacted conversation.
const AFTER_SUMMARY: &str = "Got it. Thanks for the additional context!";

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
    /// A tool is about to be called. It may yet need permission, and so may another beside it.
    ToolStarting,
    /// A tool or model call within a turn, so the agent is not waiting.
    Progressed,
    /// The agent needs a permission or an answer from the operator.
    Asked,
    TurnEnded,
    Ended,
    /// Says only that the run is alive, and perhaps its model.
    Other,
}

/// The few fields that Wakeline uses. Tool results and transcripts have no place here.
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
    /// The shell command that is about to run.
    pub starting_command: Option<String>,
    /// The shell command that has just returned. It tells whose a commit is.
    pub shell_call: Option<ShellCall>,
    /// What still runs when a turn ends, if the harness says.
    pub background_tasks: Option<Vec<BackgroundTask>>,
    /// The harness's own log of the conversation.
    pub log: Option<PathBuf>,
    /// Whether a tool that edits files has just returned.
    pub has_edited: bool,
    /// The request, if the answer to this hook could allow or deny it.
    pub permission: Option<Permission>,
    pub details: Details,
    pub said: Said,
}

/// What only some hooks add to their moment.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Details {
    /// The subagent that the hook is about, if it is not about the main agent.
    pub subagent: Option<String>,
    /// The conversation that starts takes the place of one that was cleared.
    pub is_clear: bool,
    /// What goes on after the turn that ends.
    pub background: Option<Background>,
    /// A digest of the summary that the model's context begins with. It changes at each compaction.
    pub summary: Option<u64>,
    /// The id of the turn, from Claude Code and OpenCode. A prompt that is typed in mid-turn repeats it.
    pub turn: Option<String>,
    /// The tool call that asks, or that has returned.
    pub call: Option<CallMark>,
    /// Whether the agent still shows a prompt, where it says.
    pub is_prompt_up: Option<bool>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Background {
    Nothing,
    Commands,
    Subagents,
}

/// Values are loosely typed, so that a vendor's change to one field loses only that field.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Fields {
    hook_event_name: Value,
    session_id: Value,
    conversation_id: Value,
    pub cwd: Value,
    workspace_roots: Value,
    source: Value,
    reason: Value,
    trigger: Value,
    pub notification_type: Value,
    model: Value,
    to_model: Value,
    tool_name: Value,
    tool_input: Value,
    duration_ms: Value,
    /// These two come from Wakeline's plugin for OpenCode.
    request_id: Value,
    is_prompt_up: Value,
    background_tasks: Value,
    llm_request: Option<ModelRequest>,
    agent_id: Value,
    prompt_id: Value,
    transcript_path: Value,
    pub prompt: Value,
    pub last_assistant_message: Value,
    pub prompt_response: Value,
    pub details: Value,
    pub status: Value,
    pub error: Value,
    pub error_details: Value,
    cursor_version: Option<IgnoredAny>,
    #[serde(skip)]
    summary: Option<u64>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct ModelRequest {
    model: Value,
    messages: Option<IgnoredAny>,
}

impl Payload {
    /// Reads the input of a hook that was set up for `harness`.
    pub fn read(harness: Harness, input: impl Read) -> Result<Self> {
        let bytes = read_object(input)?;
        let json = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes);
        let fields = Fields::read(json)?;
        let from_cursor = fields.cursor_version.is_some() || !fields.workspace_roots.is_null();
        let harness = if from_cursor { Harness::Cursor } else { harness };
        let name = text(&fields.hook_event_name)
            .ok_or_else(|| Error::Payload("has no hook_event_name".into()))?;
        let hook = harness.hooks().iter().find(|hook| hook.event.eq_ignore_ascii_case(name));
        let event = hook.map(|hook| hook.event);
        let moment = hook.map_or(Moment::Other, |hook| fields.refine(harness, hook.moment));
        let said = Said::read(event.unwrap_or_default(), moment, &fields, json);
        let call = fields.call_mark(&said);
        Ok(Self {
            harness,
            event,
            moment,
            said,
            injects: hook
                .is_some_and(|hook| hook.injects && fields.is_passed_on(harness, hook.moment)),
            session: short(&fields.conversation_id)
                .or(short(&fields.session_id))
                .map(str::to_owned),
            dir: text(&fields.workspace_roots[0]).or(text(&fields.cwd)).map(written_path),
            model: fields.model().map(str::to_owned),
            starting_command: match moment {
                Moment::ToolStarting => command_of(&fields.tool_name, &fields.tool_input),
                _ => None,
            },
            shell_call: ShellCall::read(
                name,
                &fields.tool_name,
                &fields.tool_input,
                &fields.duration_ms,
            ),
            background_tasks: BackgroundTask::read_all(&fields.background_tasks),
            log: short(&fields.transcript_path).map(PathBuf::from),
            has_edited: hook.is_some_and(|hook| hook.injects)
                && fields.tool_call().is_some_and(|call| call.edits()),
            permission: Permission::read(name, &fields.tool_name, &fields.tool_input, &fields.cwd),
            details: Details {
                subagent: short(&fields.agent_id).map(str::to_owned),
                is_clear: fields.source == "clear",
                background: fields.background(),
                summary: fields.summary,
                turn: short(&fields.prompt_id).map(str::to_owned),
                call,
                is_prompt_up: fields.is_prompt_up.as_bool(),
            },
        })
    }
}

impl Fields {
    fn read(json: &[u8]) -> Result<Self> {
        let mut fields: Self = serde_json::from_slice(json).map_err(|error| {
            let (line, column) = (error.line(), error.column());
            Error::Payload(format!("is not a hook's JSON object (line {line}, column {column})"))
        })?;
        if fields.llm_request.as_ref().is_some_and(|request| request.messages.is_some()) {
            fields.summary = Some(summary_digest(json));
        }
        Ok(fields)
    }

    pub fn tool_call(&self) -> Option<ToolCall<'_>> {
        let dir = text(&self.workspace_roots[0]).or(text(&self.cwd)).unwrap_or_default();
        Some(ToolCall {
            name: short(&self.tool_name)?,
            input: &self.tool_input,
            dir: Path::new(dir),
        })
    }

    fn call_mark(&self, said: &Said) -> Option<CallMark> {
        if let Some(id) = short(&self.request_id) {
            return Some(CallMark::of(id));
        }
        match (self.tool_call(), &said.stop) {
            (Some(call), _) => Some(call.mark()),
            // Gemini CLI's notification describes the call, and does not name its tool.
            (None, Some(Stop::Permission(Some(request)))) => Some(CallMark::of(request)),
            (None, _) => None,
        }
    }

    pub fn is_subagent(&self) -> bool {
        short(&self.agent_id).is_some()
    }

    /// Whether the answer reaches the main agent's model.
    fn is_passed_on(&self, harness: Harness, moment: Moment) -> bool {
        // Gemini CLI's terminal UI drops the answer to a start after a clear or a resume.
        let is_dropped = harness == Harness::Gemini
            && moment == Moment::Started
            && (self.source == "clear" || self.source == "resume");
        !is_dropped && !self.is_subagent()
    }

    fn background(&self) -> Option<Background> {
        let mut background = Background::Nothing;
        for task in self.background_tasks.as_array()? {
            if task["status"] != "running" {
                continue;
            }
            if task["type"] != "shell" {
                return Some(Background::Subagents);
            }
            background = Background::Commands;
        }
        Some(background)
    }

    fn refine(&self, harness: Harness, moment: Moment) -> Moment {
        match moment {
            Moment::ToolStarting if self.tool_call().is_some_and(|call| call.asks()) => {
                Moment::Asked
            }
            Moment::ToolStarting => moment,
            // A subagent may need the operator, but its start and its end are not the run's.
            _ if self.is_subagent() && !matches!(moment, Moment::Asked | Moment::Progressed) => {
                Moment::Other
            }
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
            .filter(|_| !self.is_subagent())
    }
}

pub(crate) fn text(value: &Value) -> Option<&str> {
    value.as_str().filter(|text| !text.trim().is_empty())
}

fn short(value: &Value) -> Option<&str> {
    text(value).filter(|text| text.len() <= MAX_NAME_BYTES)
}

/// Zero for a conversation that was never compacted. The messages are searched as bytes, so none is parsed or kept.
fn summary_digest(json: &[u8]) -> u64 {
    const COMPARED_BYTES: usize = 4096;
    let json = String::from_utf8_lossy(json);
    let Some((before, _)) = json.split_once(AFTER_SUMMARY) else { return 0 };
    let messages = before.split_once("\"messages\"").map_or(before, |(_, messages)| messages);
    let mut digest = DefaultHasher::new();
    digest.write(&messages.as_bytes()[messages.len().saturating_sub(COMPARED_BYTES)..]);
    digest.finish()
}
