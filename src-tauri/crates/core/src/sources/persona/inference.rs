//! The one call of a model in a cycle, during which the lease is kept alive.

use std::ops::ControlFlow;

use serde_json::Value;
use wakeline_model::{Cause, Chat, Client, Failure};

use super::events::Inference;
use super::pinned::Source;
use super::prompt;
use crate::kernel::prelude::*;
use crate::team::leases;

/// How often the lease is renewed, at the least. A lost one is noticed as soon.
const RENEWAL: Span = Span::millis(2000);

pub(super) struct Question<'a> {
    pub model: &'a str,
    pub sources: &'a [Source],
    pub text: &'a str,
}

/// The model's JSON or the cause of its lack, and in either case whether a model ran.
pub(super) fn ask(call: &Call, client: &Client, question: &Question) -> (Inference, Result<Value>) {
    wakeline_host::expect_no_transaction("a model");
    let user = &prompt::message(question.sources, question.text, &call.random_hex::<4>());
    let mut renew_at = call.app.now();
    let mut stopped_by = None;
    let mut pulse = || {
        stopped_by = keep_going(call, &mut renew_at).err();
        if stopped_by.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    };
    let mut send = |is_bounded: bool| {
        let schema = &prompt::answer_schema(question.sources, is_bounded);
        let chat = Chat { model: question.model, system: prompt::INSTRUCTIONS, user, schema };
        client.ask(&chat, call.app.host().now(), &mut pulse)
    };
    // Claude refuses a schema with bounds, and a gateway may serve it under any name.
    let is_bounded = !question.model.to_lowercase().contains("claude");
    let mut outcome = send(is_bounded);
    if is_bounded && outcome.as_ref().is_err_and(refuses_bounds) {
        outcome = send(false);
    }
    match outcome {
        Ok(answer) => (Inference::Confirmed, Ok(answer.json)),
        Err(failure) => {
            (failure.inference.into(), Err(stopped_by.unwrap_or_else(|| explain(&failure))))
        }
    }
}

fn refuses_bounds(failure: &Failure) -> bool {
    let Cause::Status { status: 400, message: Some(message) } = &failure.cause else {
        return false;
    };
    message.contains("maxItems") || message.contains("maxLength")
}

fn keep_going(call: &Call, renew_at: &mut Time) -> Result<()> {
    call.progress
        .report(0, None)
        .map_err(|_| Code::Cancelled.because("the question was cancelled"))?;
    if call.app.now() < *renew_at {
        return Ok(());
    }
    let (peer, fence) = call.holder()?;
    match call.write(|writer| leases::renew(writer, leases::hold(writer, peer, fence)?)) {
        Ok(lease) => {
            let third_of_ttl = Span::millis(lease.ttl.as_millis().unsigned_abs() / 3);
            *renew_at = call.app.now() + RENEWAL.min(third_of_ttl);
        }
        // A busy trail is no reason to drop an answer: the fence is checked again before the commit.
        Err(error) if error.code == Code::Unavailable => {}
        Err(error) => return Err(error),
    }
    Ok(())
}

fn explain(failure: &Failure) -> Error {
    let (code, hint) = match failure.cause {
        Cause::Unreachable(_) => {
            (Code::Unavailable, "Start the model server, or correct the manifest's endpoint.")
        }
        Cause::TimedOut(_) => {
            (Code::Unavailable, "Wake it and ask again, with a longer --timeout.")
        }
        Cause::Status { status: 401 | 403, .. } => (
            Code::Denied,
            "Tie a key to the endpoint in config.toml, as [[endpoints]] with url and key_env.",
        ),
        Cause::TooLarge(_) => (Code::TooLarge, "Wake it and ask a narrower question."),
        Cause::QuestionCut { .. } => (
            Code::TooLarge,
            "Give the model a larger context (in Ollama, OLLAMA_CONTEXT_LENGTH), or narrow the allowlist.",
        ),
        Cause::CutOff => {
            (Code::Invalid, "Give the model a larger context, or narrow the allowlist.")
        }
        _ if Inference::from(failure.inference) == Inference::Confirmed => {
            (Code::Invalid, "Wake it and ask again.")
        }
        _ => (Code::Unavailable, "Check the model server, then wake it and ask again."),
    };
    code.because(failure.to_string()).hint(hint)
}
