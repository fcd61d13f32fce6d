//! One HTTP request and its response.

use std::io::{self, Read};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use jiff::Timestamp;
use jiff::fmt::rfc2822::DateTimeParser;
use serde_json::Value;
use ureq::http::{HeaderMap, header};
use ureq::{Agent, SendBody};

use crate::error::turns_away;
use crate::{Cause, Client, answer};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
const MESSAGE_CHARS: usize = 300;

pub(crate) struct Exchange<'a> {
    client: &'a Client,
    agent: Agent,
    /// The fewest tokens that the question can have.
    least_tokens: u64,
    sent: AtomicBool,
}

/// A failed exchange.
pub(crate) struct Miss {
    pub cause: Cause,
    pub retry_after: Option<Duration>,
}

impl From<Cause> for Miss {
    fn from(cause: Cause) -> Self {
        Self { cause, retry_after: None }
    }
}

impl<'a> Exchange<'a> {
    pub fn new(client: &'a Client, least_tokens: u64) -> Self {
        let mut config = Agent::config_builder()
            .http_status_as_error(false)
            .max_redirects(0)
            .timeout_connect(Some(CONNECT_TIMEOUT))
            .timeout_global(Some(client.limits.timeout))
            .user_agent(concat!("wakeline/", env!("CARGO_PKG_VERSION")));
        if client.endpoint.is_loopback() {
            // Loopback needs no approval because nothing leaves the machine. A proxy would undo that.
            config = config.proxy(None);
        }
        if let Some(roots) = &client.roots {
            config = config.tls_config(roots.tls_config());
        }
        Self {
            client,
            agent: config.build().new_agent(),
            least_tokens,
            sent: AtomicBool::new(false),
        }
    }

    /// Whether any of the question went out over an open connection.
    pub fn was_sent(&self) -> bool {
        self.sent.load(Ordering::SeqCst)
    }

    /// Closes the connection from another thread, which also tells the server to stop generating.
    pub fn abort(&self) {
        self.agent.clone().shutdown();
    }

    pub fn run(&self, question: &[u8], now: Timestamp) -> Result<Value, Miss> {
        let mut request = self
            .agent
            .post(self.client.endpoint.chat_url())
            .header(header::CONTENT_TYPE, "application/json")
            .header(header::CONTENT_LENGTH, question.len());
        if let Some(key) = &self.client.key {
            request = request.header(header::AUTHORIZATION, key.authorization());
        }
        let mut outgoing = Outgoing { rest: question, sent: &self.sent };
        let mut response =
            request.send(SendBody::from_reader(&mut outgoing)).map_err(|e| self.cause_of(e))?;

        let status = response.status().as_u16();
        let body = self.read_bounded(response.body_mut().as_reader());
        match status {
            200..=299 => Ok(self.answer_in(&body?)?),
            300..=399 => Err(Cause::Redirected(status).into()),
            _ => {
                // An error from midway can quote the model's raw output, reasoning and all.
                let message = match body {
                    Ok(body) if turns_away(status) => {
                        answer::error_in(&body).and_then(|error| self.message_of(&error))
                    }
                    _ => None,
                };
                let retry_after = retry_after(response.headers(), now);
                Err(Miss { cause: Cause::Status { status, message }, retry_after })
            }
        }
    }

    /// Counts bytes after decompression, which the client's own limit does not.
    fn read_bounded(&self, reader: impl Read) -> Result<Vec<u8>, Cause> {
        let limit = self.client.limits.response_bytes;
        let mut body = Vec::new();
        reader.take(limit + 1).read_to_end(&mut body).map_err(|e| self.cause_of(e.into()))?;
        if body.len() as u64 > limit { Err(Cause::TooLarge(limit)) } else { Ok(body) }
    }

    fn cause_of(&self, error: ureq::Error) -> Cause {
        match error {
            error if !self.was_sent() => Cause::Unreachable(error.to_string()),
            ureq::Error::Timeout(_) => Cause::TimedOut(self.client.limits.timeout),
            error => Cause::Disconnected(error.to_string()),
        }
    }

    /// A gateway sends its status before the model runs, so a success can hold an error.
    fn answer_in(&self, body: &[u8]) -> Result<Value, Cause> {
        let Some(error) = answer::error_in(body) else {
            return answer::read(body, self.least_tokens);
        };
        let code = error["code"].as_u64().and_then(|code| u16::try_from(code).ok());
        Err(Cause::Reported { code, message: self.message_of(&error) })
    }

    fn message_of(&self, error: &Value) -> Option<String> {
        let message = answer::without_thinking(error["message"].as_str().or(error.as_str())?);
        let masked = match &self.client.key {
            Some(key) => key.mask_in(&message),
            None => message,
        };
        let printable = masked.replace(char::is_control, " ");
        Some(printable.chars().take(MESSAGE_CHARS).collect())
    }
}

/// The request body. It is first read once the connection, and TLS on it, are up.
struct Outgoing<'a> {
    rest: &'a [u8],
    sent: &'a AtomicBool,
}

impl Read for Outgoing<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.sent.store(true, Ordering::SeqCst);
        self.rest.read(buffer)
    }
}

/// Seconds, or a date, which is measured against the server's own clock where it gives one.
fn retry_after(headers: &HeaderMap, now: Timestamp) -> Option<Duration> {
    let text = |name| headers.get(name)?.to_str().ok();
    let date = |text: &str| DateTimeParser::new().parse_timestamp(text).ok();
    let value = text(header::RETRY_AFTER)?;
    if let Ok(seconds) = value.parse() {
        return Duration::try_from_secs_f64(seconds).ok();
    }
    let now = text(header::DATE).and_then(date).unwrap_or(now);
    Some(date(value)?.duration_since(now).try_into().unwrap_or_default())
}
