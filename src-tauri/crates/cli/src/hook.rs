//! `wakeline hook`, which a coding agent runs. Whatever goes wrong, it answers at once and succeeds.
//!
//! Two hooks wait on purpose: see `permission` and `doorbell`.

use std::path::Path;
use std::process::Command;
use std::sync::Arc;
use std::time::Duration;

use clap::Args;
use serde_json::json;
use wakeline_core::runs::agents::{FollowUp, Hook};
use wakeline_core::{Code, Result, Wakeline};
use wakeline_harness::{Harness, Payload};
use wakeline_host::{Host, System};

use crate::context::Context;
use crate::gate::Gate;
use crate::harness::RunOptions;
use crate::permission::Decision;
use crate::remote::{RemoteDecision, Station, report};
use crate::{doorbell, output, witness};

/// The longest wait for the trail's lock. After it, a follow-up does the writing.
const PATIENCE: Duration = Duration::from_millis(500);

/// The longest wait for the payload. An agent gives its hook three seconds.
const INPUT_PATIENCE: Duration = Duration::from_secs(2);

/// Answer a harness's hook, whose JSON is on standard input
#[derive(Args)]
pub struct AnswerHook {
    /// claude-code, codex, gemini, cursor or opencode
    harness: Harness,
    #[command(flatten)]
    run: RunOptions,
    #[command(flatten)]
    gate: Gate,
    /// Wait in the background, and wake Claude Code when the operator sends it a message
    #[arg(long)]
    doorbell: bool,
}

enum Reply {
    /// What the agent is told, if anything.
    Context(Option<String>),
    Decision(Decision),
    RemoteDecision(RemoteDecision),
}

pub fn answer(request: AnswerHook, context: &Context) -> Result<()> {
    let answer = match read_payload(request.harness) {
        Ok(mut payload) => {
            let told = match hear(&mut payload, request, context) {
                Ok(Reply::Context(told)) => told,
                Ok(Reply::Decision(decision)) => {
                    decision.pass_on();
                    return Ok(());
                }
                Ok(Reply::RemoteDecision(decision)) => {
                    decision.pass_on();
                    return Ok(());
                }
                Err(error) => {
                    output::diagnostic(&format!("wakeline: {error}"));
                    Hook::excuse(payload.moment, &error)
                }
            };
            payload.answer(told.as_deref())
        }
        Err(error) => {
            output::diagnostic(&format!("wakeline: {error}"));
            json!({})
        }
    };
    let _harness_has_gone = output::json(&answer);
    Ok(())
}

/// On another thread, because a read of standard input cannot be given a time limit.
fn read_payload(harness: Harness) -> wakeline_harness::Result<Payload> {
    let (sender, payload) = std::sync::mpsc::channel();
    std::thread::spawn(move || {
        let _nobody_waits = sender.send(Payload::read(harness, std::io::stdin().lock()));
    });
    payload.recv_timeout(INPUT_PATIENCE).unwrap_or_else(|_| {
        let seconds = INPUT_PATIENCE.as_secs();
        Err(wakeline_harness::Error::Payload(format!("did not arrive within {seconds} seconds")))
    })
}

fn hear(payload: &mut Payload, request: AnswerHook, context: &Context) -> Result<Reply> {
    let AnswerHook { harness, run: mut options, gate, doorbell } = request;
    if doorbell {
        if payload.may_wake_later()
            && let Some(context) = gate.admit_doorbell(payload, context)
        {
            doorbell::wait(payload, options, &context)?;
        }
        return Ok(Reply::Context(None));
    }
    let Some(context) = &gate.admit_hook(harness, payload, &mut options, context) else {
        return Ok(Reply::Context(None));
    };
    let hook = Hook::of(payload, options.arrival(context)?, System.now().into());
    if let Some(station) = Station::of_run(context)? {
        let reported = report(&station, payload, hook)?;
        return Ok(match RemoteDecision::wait(&station, payload, &reported) {
            Some(decision) => Reply::RemoteDecision(decision),
            None => Reply::Context(reported.context),
        });
    }
    let home = context.home()?;
    let app = Wakeline::open_within(&home, Arc::new(System), PATIENCE);
    hook.save_commits(payload, &home, app.as_ref().ok());
    let app = app?;
    witness::provide(app.home(), &hook.arrival.process);
    let arrival = hook.arrival.clone();
    let heard = hook.hear(&app)?;
    if let Some(work) = &heard.follow_up
        && let Err(cause) = hand_over(work, app.home(), context)
    {
        tracing::warn!("the hook's follow-up did not start: {cause}");
    }
    match Decision::wait(&app, payload, &arrival) {
        Some(decision) => Ok(Reply::Decision(decision)),
        None => Ok(Reply::Context(heard.context)),
    }
}

/// Starts a process that does the slow work after the hook has answered.
fn hand_over(work: &FollowUp, home: &Path, context: &Context) -> std::io::Result<()> {
    let mut command = Command::new(std::env::current_exe()?);
    command.arg("follow-up").arg("--home").arg(home);
    if let Some(token) = &context.token {
        command.env("WAKELINE_TOKEN", token);
    }
    // Not in the work tree, which may be removed when the run ends.
    command.current_dir(home);
    // Not as an argument, since it may hold a prompt.
    wakeline_host::spawn_detached_with(&mut command, &serde_json::to_vec(work)?)
}

/// Do the work that a hook left on standard input, so that its agent did not have to wait
#[derive(Args)]
#[command(hide = true)]
pub struct DoFollowUp {}

pub fn follow_up(_: DoFollowUp, context: &Context) -> Result<()> {
    let work: FollowUp = serde_json::from_reader(std::io::stdin().lock())
        .map_err(|cause| Code::Invalid.because(cause.to_string()))?;
    let home = context.home()?;
    // A home that was removed meanwhile must not come back.
    home.read_dir().map_err(wakeline_core::Error::file(&home))?;
    work.run(&context.open()?, context.token.clone())
}
