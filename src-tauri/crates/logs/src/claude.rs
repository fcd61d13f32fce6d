//! Claude Code's logs. Each block of a response is a line that repeats its usage, and forks and
//! side questions copy whole lines, so the message's id is the key.

use std::path::PathBuf;

use memchr::memmem::Finder;
use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use crate::lines::{Bookmark, LineParser};
use crate::reading::{Findings, Unreadable, timestamp};
use crate::story::Content;
use crate::{Response, Session, Story, Tokens};

const FIRST_RESPONSE: Bookmark = Bookmark(0);
/// The "model" of an error message.
const PLACEHOLDER: &str = "<synthetic>";
/// Another session and a background task also send prompts.
const MACHINE_ORIGINS: [&str; 2] = ["peer", "task-notification"];

#[derive(Deserialize)]
struct Kind {
    r#type: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Line<'a> {
    r#type: String,
    session_id: String,
    timestamp: Option<String>,
    cwd: Option<PathBuf>,
    git_branch: Option<String>,
    is_sidechain: Option<bool>,
    #[serde(borrow)]
    message: Message<'a>,
}

#[derive(Deserialize)]
struct Message<'a> {
    id: String,
    model: Option<String>,
    usage: Usage,
    #[serde(borrow)]
    content: Option<&'a RawValue>,
}

/// Most lines of the type `user` were typed by nobody. What is typed in mid-turn is an attachment.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct PromptLine {
    r#type: String,
    timestamp: String,
    #[serde(default)]
    is_sidechain: bool,
    #[serde(default)]
    is_meta: bool,
    #[serde(default)]
    is_compact_summary: bool,
    #[serde(default)]
    origin: Value,
    message: Option<UserMessage>,
    attachment: Option<Attachment>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Attachment {
    r#type: String,
    #[serde(default)]
    is_meta: bool,
    #[serde(default)]
    origin: Value,
    prompt: Content,
}

#[derive(Deserialize)]
struct UserMessage {
    content: Content,
}

#[derive(Deserialize)]
struct Block<'a> {
    text: Option<String>,
    name: Option<String>,
    #[serde(borrow)]
    input: Option<&'a RawValue>,
}

#[derive(Deserialize)]
struct Usage {
    input_tokens: Option<u64>,
    output_tokens: u64,
    cache_read_input_tokens: Option<u64>,
    cache_creation_input_tokens: Option<u64>,
    cache_creation: Option<CacheCreation>,
    speed: Option<String>,
    iterations: Option<Vec<Usage>>,
    /// Only an iteration has these two.
    r#type: Option<String>,
    model: Option<String>,
}

#[derive(Deserialize)]
struct CacheCreation {
    ephemeral_1h_input_tokens: Option<u64>,
}

impl Usage {
    fn tokens(&self) -> Tokens {
        let cache_write = self.cache_creation_input_tokens.unwrap_or(0);
        let hour = self.cache_creation.as_ref().and_then(|split| split.ephemeral_1h_input_tokens);
        Tokens {
            input: self.input_tokens.unwrap_or(0),
            cache_read: self.cache_read_input_tokens.unwrap_or(0),
            cache_write,
            cache_write_hour: hour.unwrap_or(0).min(cache_write),
            output: self.output_tokens,
        }
    }
}

pub(crate) struct Parser {
    /// Inside a JSON string the quotes would be escaped, so this finds few lines but the right ones.
    usage_field: Finder<'static>,
    user_type: Finder<'static>,
    queued_type: Finder<'static>,
    tool_result: Finder<'static>,
    text_field: Finder<'static>,
    commit: Finder<'static>,
    session: Option<Session>,
}

impl Default for Parser {
    fn default() -> Parser {
        Parser {
            usage_field: Finder::new(br#""usage""#),
            user_type: Finder::new(br#""user""#),
            queued_type: Finder::new(br#""queued_command""#),
            tool_result: Finder::new(br#""tool_result""#),
            text_field: Finder::new(br#""text""#),
            commit: Finder::new("commit"),
            session: None,
        }
    }
}

impl Parser {
    fn take_prompt(&self, text: &[u8], story: &mut Story) {
        let has = |sign: &Finder| sign.find(text).is_some();
        if has(&self.tool_result) || !(has(&self.user_type) || has(&self.queued_type)) {
            return;
        }
        let Ok(line) = serde_json::from_slice::<PromptLine>(text) else { return };
        let Ok(at) = line.timestamp.parse() else { return };
        if line.is_sidechain || line.is_meta || line.is_compact_summary || is_machine(&line.origin)
        {
            return;
        }
        if let Some(message) = line.message
            && line.r#type == "user"
        {
            story.add_prompt(at, message.content.text());
        } else if let Some(queued) = line.attachment
            && queued.r#type == "queued_command"
            && !queued.is_meta
            && !is_machine(&queued.origin)
        {
            story.add_queued_prompt(at, queued.prompt.text());
        }
    }

    fn take_blocks(&self, content: &RawValue, response: &Response, story: &mut Story) {
        // Most are thoughts and other calls, which are not worth parsing.
        let has = |sign: &Finder| sign.find(content.get().as_bytes()).is_some();
        if !has(&self.text_field) && !has(&self.commit) {
            return;
        }
        let blocks: Vec<Block> = serde_json::from_str(content.get()).unwrap_or_default();
        for block in blocks {
            if let (Some(tool), Some(input)) = (&block.name, block.input) {
                story.add_call(response.at, tool, input.get(), response.branch.as_deref());
            } else if let Some(text) = block.text
                && !response.is_helper
            {
                story.add_answer(response.at, text);
            }
        }
    }
}

fn is_machine(origin: &Value) -> bool {
    origin["kind"].as_str().is_some_and(|kind| MACHINE_ORIGINS.contains(&kind))
}

impl LineParser for Parser {
    fn parse(
        &mut self,
        text: &[u8],
        findings: &mut Findings,
    ) -> Result<Option<Bookmark>, Unreadable> {
        if self.usage_field.find(text).is_none() {
            self.take_prompt(text, &mut findings.story);
            return Ok(None);
        }
        // Other lines, such as a subagent's result, only repeat usage that is logged elsewhere.
        let Ok(line) = serde_json::from_slice::<Line>(text) else {
            let kind: Kind = serde_json::from_slice(text)?;
            let is_response = kind.r#type.as_deref() == Some("assistant");
            return if is_response { Err(Unreadable) } else { Ok(None) };
        };
        let Message { id, model, usage, content } = line.message;
        if line.r#type != "assistant" || model.as_deref() == Some(PLACEHOLDER) {
            return Ok(None);
        }
        let response = Response {
            key: id,
            at: timestamp(line.timestamp.as_deref())?,
            model,
            branch: line.git_branch.filter(|branch| !branch.is_empty() && branch != "HEAD"),
            tokens: usage.tokens(),
            is_fast: usage.speed.as_deref() == Some("fast"),
            is_helper: line.is_sidechain.unwrap_or(false),
        };
        // An advisor's tokens are in no other count. Those of other iterations are in the outer one.
        for (index, iteration) in usage.iterations.iter().flatten().enumerate() {
            if iteration.r#type.as_deref() == Some("advisor_message") {
                findings.add(Response {
                    key: format!("{} advisor {index}", response.key),
                    model: iteration.model.clone(),
                    tokens: iteration.tokens(),
                    is_fast: false,
                    is_helper: true,
                    ..response.clone()
                })?;
            }
        }
        if let Some(content) = content {
            self.take_blocks(content, &response, &mut findings.story);
        }
        findings.add(response)?;
        if self.session.is_some() {
            return Ok(None);
        }
        self.session = Some(Session::new(line.session_id, line.cwd));
        Ok(Some(FIRST_RESPONSE))
    }

    fn into_session(self) -> Option<Session> {
        self.session
    }
}
