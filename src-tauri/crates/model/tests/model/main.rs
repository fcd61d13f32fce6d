mod answers;
mod endpoints;
mod retries;
mod server;

use std::ops::ControlFlow;
use std::time::Duration;

use jiff::Timestamp;
use serde_json::json;
use wakeline_model::{Answer, Cause, Chat, Client, Failure, Inference, Limits};

/// Thu, 01 Jan 1970 00:00:00 GMT.
const NOW: Timestamp = Timestamp::UNIX_EPOCH;

fn client(url: &str) -> Client {
    let moment = Duration::from_millis(5);
    let limits = Limits { backoff: moment, pulse: moment, ..Limits::default() };
    Client { endpoint: url.parse().expect("an endpoint"), key: None, roots: None, limits }
}

fn ask_while(client: &Client, mut wanted: impl FnMut() -> bool) -> Result<Answer, Failure> {
    let schema = json!({"type": "object"});
    let chat = Chat { model: "small", system: "Be brief.", user: "Why?", schema: &schema };
    let pulse = || if wanted() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) };
    client.ask(&chat, NOW, pulse)
}

fn ask(client: &Client) -> Result<Answer, Failure> {
    ask_while(client, || true)
}

#[track_caller]
fn failure(outcome: Result<Answer, Failure>) -> (Cause, Inference, u32) {
    let Failure { cause, inference, attempts } = outcome.expect_err("a failure");
    (cause, inference, attempts)
}
