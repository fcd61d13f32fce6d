//! Wakes an idle agent for an urgent message.
//!
//! The agent is only given a fixed prompt, [`ring`]. The hook of the turn that this begins delivers the
//! message, so a ring that is lost loses nothing, and no message passes through a command line.
//! Codex is rung by the sender. Claude Code is rung by a background hook of its own, a [`Doorbell`].

use std::time::Duration;

use wakeline_harness::{Harness, codex};

use super::arrival::Arrival;
use super::phase::Phase;
use super::recognition::own_run;
use super::run::Run;
use crate::kernel::prelude::*;
use crate::kernel::{Caller, Wakeline};
use crate::record::messages;
use crate::team::leases::ProcessId;
use crate::team::peers;

pub fn ring() -> String {
    messages::envelope("A message has come for you. It follows, with its sender.")
}

/// A message this recent has rung already, and its turn is about to begin.
const RINGING: Span = Span::millis(5000);
/// How often a doorbell looks whether the home has changed.
const POLL: Duration = Duration::from_millis(500);
/// How many times a doorbell looks for its run, which the hook beside it may still be beginning.
const LOOKS_FOR_RUN: usize = 20;

/// When a message is expected to reach its agent.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Arrives {
    /// The agent is idle, and is being woken.
    Now,
    /// The agent is in a turn, and gets it after its next tool call.
    ThisTurn,
    /// The agent waits for a permission or an answer, and gets it once it has that.
    AfterAnswer,
    NextPrompt,
    /// No agent with hooks runs as this peer, so it comes with the next self-view.
    NextRun,
}

/// Wakes the card's agent, if it is idle and the message that was just sent may do that.
pub fn rouse(call: &Call, peer: &PeerId, message: Seq) -> Result<Arrives> {
    let Some(run) = call.read(|reader| holder(reader, peer))? else { return Ok(Arrives::NextRun) };
    if matches!(run.state.phase, Phase::Asking { .. }) {
        return Ok(Arrives::AfterAnswer);
    }
    if !is_idle(&run) {
        return Ok(Arrives::ThisTurn);
    }
    let urgent = call.read(|reader| messages::urgent(reader, peer))?;
    if !urgent.iter().any(|queued| queued.seq == message) {
        return Ok(Arrives::NextPrompt);
    }
    let host = call.app.host().as_ref();
    let is_rung = match (run.harness, &run.session) {
        (Some(Harness::Codex), Some(session)) if run.process.is_in_sight(host) => {
            let now = call.app.now();
            urgent.iter().any(|other| other.seq < message && now < other.at + RINGING)
                || ring_codex(run.process.pid, session)
        }
        _ => run
            .state
            .doorbell
            .is_some_and(|doorbell| doorbell.is_in_sight(host) || doorbell.is_elsewhere()),
    };
    Ok(if is_rung { Arrives::Now } else { Arrives::NextPrompt })
}

fn ring_codex(daemon: u32, session: &str) -> bool {
    let queued = codex::queue_prompt(daemon, session, &ring());
    if let Err(cause) = &queued {
        tracing::debug!("Codex was not woken: {cause}");
    }
    queued.is_ok()
}

/// The run with hooks that holds the card's lease.
fn holder(reader: &Reader, peer: &PeerId) -> Result<Option<Run>> {
    let card = peers::group(reader, peer)?;
    for run in Run::live(reader)? {
        if card.contains(&run.peer) && run.sends_hooks() && run.lease(reader)?.is_some() {
            return Ok(Some(run));
        }
    }
    Ok(None)
}

/// Whether its main agent waits for a prompt, whatever goes on in the background.
fn is_idle(run: &Run) -> bool {
    matches!(run.state.phase, Phase::Idle | Phase::Commands | Phase::Subagents)
}

/// A process that waits beside a run. A run has one at a time, the newest.
pub struct Doorbell {
    run: i64,
    process: ProcessId,
}

enum Look {
    Ring,
    Wait,
    GiveUp,
}

impl Doorbell {
    /// Waits as `process` for as long as the run lives. Returns whether its agent is to be woken now.
    pub fn wait(app: &Wakeline, arrival: &Arrival, process: ProcessId) -> Result<bool> {
        let Some(doorbell) = Doorbell::mount(app, arrival, process)? else { return Ok(false) };
        let mut seen = None;
        while arrival.process.is_in_sight(app.host().as_ref()) {
            let revision = Some(app.revision()?);
            if revision != seen {
                seen = revision;
                match app.peek(|reader| doorbell.look(reader))? {
                    Look::Ring => return Ok(true),
                    Look::GiveUp => break,
                    Look::Wait => {}
                }
            }
            std::thread::sleep(POLL);
        }
        Ok(false)
    }

    fn mount(app: &Wakeline, arrival: &Arrival, process: ProcessId) -> Result<Option<Doorbell>> {
        for _ in 0..LOOKS_FOR_RUN {
            let mounted = app.call(&Caller::Guest, |call| {
                call.write(|writer| {
                    let Some(mut run) = own_run(writer, arrival)? else { return Ok(None) };
                    run.state.doorbell = Some(process.clone());
                    run.save(writer)?;
                    Ok(Some(run.id))
                })
            })?;
            if let Some(run) = mounted {
                return Ok(Some(Doorbell { run, process }));
            }
            std::thread::sleep(POLL);
        }
        Ok(None)
    }

    fn look(&self, reader: &Reader) -> Result<Look> {
        let Some(run) = Run::by_id(reader, self.run)? else { return Ok(Look::GiveUp) };
        if run.state.over || run.state.doorbell.as_ref() != Some(&self.process) {
            return Ok(Look::GiveUp);
        }
        Ok(if is_due(reader, &run)? { Look::Ring } else { Look::Wait })
    }
}

/// Whether the run is idle, and a message waits that may wake it.
pub(super) fn is_due(reader: &Reader, run: &Run) -> Result<bool> {
    let can_be_told = is_idle(run) && run.lease(reader)?.is_some();
    Ok(can_be_told && !messages::urgent(reader, &run.peer)?.is_empty())
}
