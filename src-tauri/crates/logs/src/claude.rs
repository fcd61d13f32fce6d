//! Claude Code's logs. Each block of a response is a line that repeats its usage, and forks and
//! side questions copy whole lines, so the message's id is the key.

use std::path::PathBuf;

use memchr::memmem::Finder;
use serde::Deserialize;

use crate::lines::{Bookmark, LineParser};
use crate::reading::{Responses, Unreadable, timestamp};
use crate::{Response, Session, Tokens};

const FIRST_RESPONSE: Bookmark = Bookmark(0);
/// The "model" of an error message.
const PLACEHOLDER: &str = "<synthetic>";

#[derive(Deserialize)]
struct Kind {
    r#type: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Line {
    r#type: String,
    session_id: String,
    timestamp: Option<String>,
    cwd: Option<PathBuf>,
    git_branch: Option<String>,
    is_sidechain: Option<bool>,
    message: Message,
}

#[derive(Deserialize)]
struct Message {
    id: String,
    model: Option<String>,
    usage: Usage,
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
    session: Option<Session>,
}

impl Default for Parser {
    fn default() -> Parser {
        Parser { usage_field: Finder::new(br#""usage""#), session: None }
    }
}

impl LineParser for Parser {
    fn parse(
        &mut self,
        text: &[u8],
        responses: &mut Responses,
    ) -> Result<Option<Bookmark>, Unreadable> {
        if self.usage_field.find(text).is_none() {
            return Ok(None);
        }
        // Other lines, such as a subagent's result, only repeat usage that is logged elsewhere.
        let Ok(line) = serde_json::from_slice::<Line>(text) else {
            let kind: Kind = serde_json::from_slice(text)?;
            let is_response = kind.r#type.as_deref() == Some("assistant");
            return if is_response { Err(Unreadable) } else { Ok(None) };
        };
        let Message { id, model, usage } = line.message;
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
                responses.add(Response {
                    key: format!("{} advisor {index}", response.key),
                    model: iteration.model.clone(),
                    tokens: iteration.tokens(),
                    is_fast: false,
                    is_helper: true,
                    ..response.clone()
                })?;
            }
        }
        responses.add(response)?;
        if self.session.is_some() {
            return Ok(None);
        }
        self.session =
            Some(Session { id: line.session_id, folder: line.cwd, responses: Vec::new() });
        Ok(Some(FIRST_RESPONSE))
    }

    fn into_session(self) -> Option<Session> {
        self.session
    }
}
