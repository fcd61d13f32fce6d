//! Codex's logs. Newer ones have a record for each response, and older ones only a running sum.
//!
//! A fork or a subagent starts with a copy of its parent's log, under new times. The copy keeps the
//! turns' ids and running sums, so those make the key.

use std::path::PathBuf;

use memchr::memmem::Finder;
use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use crate::lines::{Bookmark, LineParser};
use crate::reading::{Findings, Unreadable, timestamp};
use crate::story::Content;
use crate::{Response, Session, Story, Tokens};

const OWN_HEADER: Bookmark = Bookmark(0);
const COPIED_HEADER: Bookmark = Bookmark(1);
const TURN_START: Bookmark = Bookmark(2);
const TURN_CONTEXT: Bookmark = Bookmark(3);
const RECORD: Bookmark = Bookmark(4);
const RUNNING_SUM: Bookmark = Bookmark(5);

/// Only a line with one of these is parsed.
const SIGNS: [&str; 4] = ["\"token_", "\"turn_context\"", "\"task_started\"", "\"session_meta\""];
/// Or with one of these, for the story.
const STORY_SIGNS: [&str; 3] = ["\"user_message\"", "\"UserMessage\"", "\"task_complete\""];
/// Codex writes a line's type within its first bytes.
const HEAD_BYTES: usize = 128;

#[derive(Deserialize)]
struct Line<'a> {
    timestamp: Option<String>,
    r#type: String,
    #[serde(borrow)]
    payload: &'a RawValue,
}

#[derive(Deserialize)]
struct Header {
    id: String,
    session_id: Option<String>,
    cwd: Option<PathBuf>,
    git: Option<Git>,
    #[serde(default)]
    source: Value,
}

#[derive(Deserialize)]
struct Git {
    branch: Option<String>,
}

#[derive(Deserialize)]
struct TurnContext {
    turn_id: Option<String>,
    model: Option<String>,
}

#[derive(Deserialize)]
struct Record {
    response_id: String,
    turn_id: Option<String>,
    model: Option<String>,
    usage: Usage,
}

#[derive(Deserialize)]
struct Message {
    r#type: String,
    turn_id: Option<String>,
    info: Option<Sums>,
}

/// A prompt in its older or its newer form, the end of a turn, or a tool call.
#[derive(Deserialize)]
struct Happening {
    r#type: String,
    message: Option<String>,
    item: Option<Item>,
    last_agent_message: Option<String>,
    name: Option<String>,
    #[serde(alias = "input")]
    arguments: Option<String>,
}

#[derive(Deserialize)]
struct Item {
    r#type: String,
    content: Content,
}

#[derive(Deserialize)]
struct Sums {
    total_token_usage: Usage,
    last_token_usage: Option<Usage>,
}

/// The input contains both cache kinds, and the output contains reasoning.
#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
struct Usage {
    input_tokens: u64,
    #[serde(default)]
    cached_input_tokens: u64,
    #[serde(default)]
    cache_write_input_tokens: u64,
    output_tokens: u64,
}

impl Usage {
    fn tokens(self) -> Tokens {
        let cached = self.cached_input_tokens.saturating_add(self.cache_write_input_tokens);
        Tokens {
            input: self.input_tokens.saturating_sub(cached),
            cache_read: self.cached_input_tokens,
            cache_write: self.cache_write_input_tokens,
            cache_write_hour: 0,
            output: self.output_tokens,
        }
    }

    /// What a running sum has gained. `None` if it fell, and so was restarted.
    fn since(self, earlier: Usage) -> Option<Usage> {
        Some(Usage {
            input_tokens: self.input_tokens.checked_sub(earlier.input_tokens)?,
            cached_input_tokens: self
                .cached_input_tokens
                .checked_sub(earlier.cached_input_tokens)?,
            cache_write_input_tokens: self
                .cache_write_input_tokens
                .checked_sub(earlier.cache_write_input_tokens)?,
            output_tokens: self.output_tokens.checked_sub(earlier.output_tokens)?,
        })
    }
}

pub(crate) struct Parser {
    signs: [Finder<'static>; 4],
    story_signs: [Finder<'static>; 3],
    item_type: Finder<'static>,
    commit: Finder<'static>,
    session: Option<Session>,
    branch: Option<String>,
    is_subagent: bool,
    /// The thread that a chain of copies began with. It stands in for the turn where turns have no ids.
    first_thread: String,
    turn: Option<String>,
    /// The turn's responses have records of their own, which its running sums only repeat.
    turn_has_records: bool,
    model: Option<String>,
    sum: Usage,
}

impl Default for Parser {
    fn default() -> Parser {
        Parser {
            signs: SIGNS.map(Finder::new),
            story_signs: STORY_SIGNS.map(Finder::new),
            item_type: Finder::new(br#""response_item""#),
            commit: Finder::new("commit"),
            session: None,
            branch: None,
            is_subagent: false,
            first_thread: String::new(),
            turn: None,
            turn_has_records: false,
            model: None,
            sum: Usage::default(),
        }
    }
}

impl Parser {
    fn take_header(&mut self, header: Header) -> Bookmark {
        self.first_thread.clone_from(&header.id);
        if self.session.is_some() {
            return COPIED_HEADER;
        }
        let mut id = header.id;
        if let Some(parent) = header.source["subagent"]["thread_spawn"]["parent_thread_id"].as_str()
        {
            let root = header.session_id.filter(|root| *root != id);
            id = root.unwrap_or_else(|| parent.to_owned());
        }
        self.is_subagent = !header.source["subagent"].is_null();
        self.branch = header.git.and_then(|git| git.branch);
        self.session = Some(Session::new(id, header.cwd));
        OWN_HEADER
    }

    /// `None` if the line has no part in the story.
    fn take_happening(&self, text: &[u8], story: &mut Story) -> Option<()> {
        let line: Line = serde_json::from_slice(text).ok()?;
        let at = timestamp(line.timestamp.as_deref()).ok()?;
        let happening: Happening = serde_json::from_str(line.payload.get()).ok()?;
        match happening.r#type.as_str() {
            "function_call" | "custom_tool_call" => {
                story.add_call(at, &happening.name?, &happening.arguments?, self.branch.as_deref());
            }
            _ if self.is_subagent => {}
            "user_message" => story.add_prompt(at, happening.message?),
            "item_completed" => {
                let item = happening.item.filter(|item| item.r#type == "UserMessage")?;
                story.add_prompt(at, item.content.text());
            }
            "task_complete" => story.add_answer(at, happening.last_agent_message?),
            _ => {}
        }
        Some(())
    }

    fn enter_turn(&mut self, turn: Option<String>) {
        if turn.is_some() && turn != self.turn {
            self.turn = turn;
            self.turn_has_records = false;
        }
    }

    fn take_sums(
        &mut self,
        line: &Line,
        sums: Sums,
        findings: &mut Findings,
    ) -> Result<(), Unreadable> {
        let sum = sums.total_token_usage;
        let earlier = std::mem::replace(&mut self.sum, sum);
        if sum == earlier || self.turn_has_records {
            return Ok(());
        }
        let usage = sums.last_token_usage.or(sum.since(earlier)).unwrap_or(sum);
        let name = format!("{} {}", sum.input_tokens, sum.output_tokens);
        findings.add(self.response(line, &name, usage)?)
    }

    /// `name` tells it from the other responses of its turn.
    fn response(&self, line: &Line, name: &str, usage: Usage) -> Result<Response, Unreadable> {
        // With its header lost, nothing says whose these tokens are.
        if self.session.is_none() {
            return Err(Unreadable);
        }
        Ok(Response {
            key: format!("{} {name}", self.turn.as_ref().unwrap_or(&self.first_thread)),
            at: timestamp(line.timestamp.as_deref())?,
            model: self.model.clone(),
            branch: self.branch.clone(),
            tokens: usage.tokens(),
            is_fast: false,
            is_helper: self.is_subagent,
        })
    }
}

impl LineParser for Parser {
    fn parse(
        &mut self,
        text: &[u8],
        findings: &mut Findings,
    ) -> Result<Option<Bookmark>, Unreadable> {
        // What the model saw and said is most of a log, and matters only where it commits.
        let is_item = self.item_type.find(&text[..text.len().min(HEAD_BYTES)]).is_some();
        let has_any =
            |signs: &[Finder]| !is_item && signs.iter().any(|sign| sign.find(text).is_some());
        if has_any(&self.story_signs) || self.commit.find(text).is_some() {
            self.take_happening(text, &mut findings.story);
        }
        if !has_any(&self.signs) {
            return Ok(None);
        }
        let line: Line = serde_json::from_slice(text)?;
        let payload = line.payload.get();
        match line.r#type.as_str() {
            "session_meta" => Ok(Some(self.take_header(serde_json::from_str(payload)?))),
            "turn_context" => {
                let context: TurnContext = serde_json::from_str(payload)?;
                self.enter_turn(context.turn_id);
                self.model = context.model;
                Ok(Some(TURN_CONTEXT))
            }
            "token_usage_record" => {
                let record: Record = serde_json::from_str(payload)?;
                self.enter_turn(record.turn_id);
                self.turn_has_records = true;
                let response = self.response(&line, &record.response_id, record.usage)?;
                findings
                    .add(Response { model: record.model.or(self.model.clone()), ..response })?;
                Ok(Some(RECORD))
            }
            "event_msg" => {
                let message: Message = serde_json::from_str(payload)?;
                match (message.r#type.as_str(), message.info) {
                    ("task_started", _) => {
                        self.enter_turn(message.turn_id);
                        Ok(Some(TURN_START))
                    }
                    ("token_count", Some(sums)) => {
                        self.take_sums(&line, sums, findings)?;
                        Ok(Some(RUNNING_SUM))
                    }
                    _ => Ok(None),
                }
            }
            unknown if unknown.starts_with("token_") => Err(Unreadable),
            _ => Ok(None),
        }
    }

    fn into_session(self) -> Option<Session> {
        self.session
    }
}
