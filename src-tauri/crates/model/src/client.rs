//! Asks, waits and tries again, giving the caller a turn at every pulse.

use std::ops::ControlFlow;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use jiff::Timestamp;
use serde_json::{Value, json};

use crate::exchange::{Exchange, Miss};
use crate::{Answer, ApiKey, Cause, Endpoint, Failure, Inference, Roots};

#[derive(Clone, Debug)]
pub struct Client {
    pub endpoint: Endpoint,
    pub key: Option<ApiKey>,
    /// None for the built-in certificate authorities.
    pub roots: Option<Roots>,
    pub limits: Limits,
}

#[derive(Clone, Debug)]
pub struct Limits {
    /// For one attempt, from connecting to the last byte. An attempt that runs out is the last.
    pub timeout: Duration,
    pub attempts: u32,
    /// The pause before the second attempt when the server names none. It doubles each time.
    pub backoff: Duration,
    /// A server that asks for a longer pause gets no further attempt.
    pub longest_pause: Duration,
    pub response_bytes: u64,
    /// How often the caller gets a turn.
    pub pulse: Duration,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            timeout: Duration::from_secs(120),
            attempts: 3,
            backoff: Duration::from_millis(500),
            longest_pause: Duration::from_secs(60),
            response_bytes: 1 << 20,
            pulse: Duration::from_millis(200),
        }
    }
}

pub struct Chat<'a> {
    pub model: &'a str,
    pub system: &'a str,
    pub user: &'a str,
    /// The JSON Schema of the answer.
    pub schema: &'a Value,
}

impl Chat<'_> {
    /// No tokenizer makes much fewer tokens of a text than it has words.
    fn least_tokens(&self) -> u64 {
        let words = self.system.split_whitespace().count() + self.user.split_whitespace().count();
        words as u64 * 9 / 10
    }

    /// Sampling and token limits are left to the server: no spelling of them suits every model.
    fn to_body(&self) -> String {
        json!({
            "model": self.model,
            "messages": [
                {"role": "system", "content": self.system},
                {"role": "user", "content": self.user},
            ],
            "response_format": {
                "type": "json_schema",
                "json_schema": {"name": "answer", "strict": true, "schema": self.schema},
            },
            "stream": false,
        })
        .to_string()
    }
}

impl Client {
    /// Blocks until there is an answer or a failure. Meanwhile `pulse` is called on this thread,
    /// before each attempt and at every `Limits::pulse`; it cancels by breaking.
    pub fn ask(
        &self,
        chat: &Chat<'_>,
        now: Timestamp,
        mut pulse: impl FnMut() -> ControlFlow<()>,
    ) -> Result<Answer, Failure> {
        let question = chat.to_body();
        let began = Instant::now();
        let mut inference = Inference::NotStarted;
        let mut attempts = 0;
        let mut pause = Duration::ZERO;
        let cause = loop {
            if self.wait(pause, &mut pulse).is_break() {
                break Cause::Cancelled;
            }
            attempts += 1;
            let exchange = Exchange::new(self, chat.least_tokens());
            let now = now + began.elapsed();
            let miss = match self.attend(&exchange, question.as_bytes(), now, &mut pulse) {
                Ok(json) => return Ok(Answer { json, attempts }),
                Err(miss) => miss,
            };
            if exchange.was_sent() {
                inference = inference.max(miss.cause.inference());
            }
            match self.pause_after(miss, attempts) {
                Ok(next) => pause = next,
                Err(cause) => break cause,
            }
        };
        Err(Failure { cause, inference, attempts })
    }

    /// Runs the exchange on a thread of its own, so that this one is free to pulse.
    fn attend(
        &self,
        exchange: &Exchange<'_>,
        question: &[u8],
        now: Timestamp,
        pulse: &mut impl FnMut() -> ControlFlow<()>,
    ) -> Result<Value, Miss> {
        let (sender, outcome) = mpsc::channel();
        thread::scope(|scope| {
            scope.spawn(move || sender.send(exchange.run(question, now)).is_ok());
            loop {
                match outcome.recv_timeout(self.limits.pulse) {
                    Ok(outcome) => return outcome,
                    Err(RecvTimeoutError::Timeout) if pulse().is_continue() => {}
                    Err(_) => {
                        exchange.abort();
                        return Err(Cause::Cancelled.into());
                    }
                }
            }
        })
    }

    /// The pause before the next attempt, or the cause to give up with.
    fn pause_after(&self, miss: Miss, attempts: u32) -> Result<Duration, Cause> {
        let Limits { backoff, longest_pause, .. } = self.limits;
        if !miss.cause.may_pass() || attempts >= self.limits.attempts {
            return Err(miss.cause);
        }
        match (miss.retry_after, miss.cause) {
            (Some(pause), Cause::Status { status, .. }) if pause > longest_pause => {
                Err(Cause::Busy { status, pause })
            }
            (Some(pause), _) => Ok(pause),
            (None, _) => {
                Ok(backoff.saturating_mul(2_u32.saturating_pow(attempts - 1)).min(longest_pause))
            }
        }
    }

    fn wait(
        &self,
        pause: Duration,
        pulse: &mut impl FnMut() -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let began = Instant::now();
        pulse()?;
        while let Some(left) = pause.checked_sub(began.elapsed()).filter(|left| !left.is_zero()) {
            thread::sleep(left.min(self.limits.pulse));
            pulse()?;
        }
        ControlFlow::Continue(())
    }
}
