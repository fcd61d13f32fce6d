//! Reads a chat completion. Fields that are not named here, reasoning among them, are skipped.

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;

use crate::Cause;

const THINK_TAGS: [(&str, &str); 3] =
    [("<think>", "</think>"), ("<thinking>", "</thinking>"), ("[THINK]", "[/THINK]")];

/// No model's context is smaller, so a lower count is no sign of a cut: it is made up, or leaves out a cache.
const SMALLEST_CONTEXT: u64 = 256;

#[derive(Debug, PartialEq)]
pub struct Answer {
    /// Not checked against the schema: an endpoint is free to ignore one.
    pub json: Value,
    pub attempts: u32,
}

#[derive(Deserialize)]
struct Completion {
    choices: Vec<Choice>,
    usage: Option<Usage>,
}

#[derive(Deserialize)]
struct Usage {
    prompt_tokens: Option<u64>,
}

#[derive(Deserialize)]
struct Choice {
    message: Message,
    finish_reason: Option<String>,
}

#[derive(Deserialize)]
struct Message {
    content: Option<Content>,
    refusal: Option<String>,
    tool_calls: Option<Vec<IgnoredAny>>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Content {
    Text(String),
    Parts(Vec<Part>),
}

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "lowercase")]
enum Part {
    Text {
        text: String,
    },
    #[serde(other)]
    Other,
}

impl Content {
    fn into_text(self) -> String {
        match self {
            Self::Text(text) => text,
            Self::Parts(parts) => {
                let mut whole = String::new();
                for part in parts {
                    if let Part::Text { text } = part {
                        whole.push_str(&text);
                    }
                }
                whole
            }
        }
    }
}

/// The error object in a response, if it has one. Gemini puts it in a list, and OpenRouter may put it in a choice.
pub(crate) fn error_in(body: &[u8]) -> Option<Value> {
    let json: Value = serde_json::from_slice(body).ok()?;
    let places = [&json["error"], &json[0]["error"], &json["choices"][0]["error"]];
    places.into_iter().find(|error| error.is_object() || error.is_string()).cloned()
}

/// Parser errors are dropped, because they quote their input. The question had `least_tokens` or more.
pub(crate) fn read(body: &[u8], least_tokens: u64) -> Result<Value, Cause> {
    let completion: Completion = serde_json::from_slice(body).map_err(|_| Cause::NotACompletion)?;
    // Ollama cuts a question to fit its context, and only this count tells.
    if let Some(read) = completion.usage.and_then(|usage| usage.prompt_tokens)
        && (SMALLEST_CONTEXT..least_tokens).contains(&read)
    {
        return Err(Cause::QuestionCut { read, least: least_tokens });
    }
    let Choice { message, finish_reason } =
        completion.choices.into_iter().next().ok_or(Cause::NotACompletion)?;
    if message.tool_calls.is_some_and(|calls| !calls.is_empty()) {
        return Err(Cause::CalledTool);
    }
    match finish_reason.as_deref() {
        Some("length") => return Err(Cause::CutOff),
        Some("error") => return Err(Cause::Reported { code: None, message: None }),
        Some("content_filter") => return Err(Cause::Declined),
        _ if message.refusal.is_some_and(|text| !text.is_empty()) => return Err(Cause::Declined),
        _ => {}
    }
    let text = message.content.map(Content::into_text).unwrap_or_default();
    // Bare JSON is left alone: a think tag inside it may be a quote from a file.
    if let Ok(json) = serde_json::from_str(&text) {
        return Ok(json);
    }
    serde_json::from_str(unfenced(&without_thinking(&text))).map_err(|_| Cause::NotJson)
}

/// Removes think blocks. One that never closes runs to the end. One that never opens runs from
/// the start, because some chat templates put the opening tag in the prompt.
pub fn without_thinking(text: &str) -> String {
    let mut text = text.to_owned();
    for (open, close) in THINK_TAGS {
        let mut kept = String::new();
        for piece in text.split_inclusive(close) {
            match piece.split_once(open) {
                Some((before, _thought)) => kept.push_str(before),
                None if piece.ends_with(close) => kept.clear(),
                None => kept.push_str(piece),
            }
        }
        text = kept.trim().to_owned();
    }
    text
}

fn unfenced(text: &str) -> &str {
    let fenced = text.strip_prefix("```").and_then(|rest| rest.strip_suffix("```"));
    fenced.map_or(text, |code| code.trim_start_matches("json"))
}
