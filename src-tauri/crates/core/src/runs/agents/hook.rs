//! One hook, from its arrival to its answer: finds or begins its run, or leaves that to a follow-up.

use std::path::{Path, PathBuf};

use wakeline_harness::{Details, Harness, Moment, Payload, Said};
use wakeline_host::Host;

use super::arrival::Arrival;
use super::briefing::{Delivery, unavailable};
use super::follow_up::FollowUp;
use super::holding::{self, Reach, WakePlan};
use super::placement::peer_was_erased;
use super::recognition::{Opening, Situation, own_run};
use super::run::Run;
use super::surroundings::Surroundings;
use super::{hook_times, watch};
use crate::kernel::prelude::*;
use crate::kernel::{Caller, Fault, Wakeline};
use crate::record::intent;
use crate::sources::worktrees::{WorkTree, observe_tree};
use crate::team::leases::{self, ProcessId};
use crate::team::peers;

#[derive(Clone, Serialize, Deserialize)]
pub struct Hook {
    pub arrival: Arrival,
    /// The harness's name for the event, if it is one that Wakeline listens to.
    pub event: Option<String>,
    pub moment: Moment,
    /// Whether the answer can add to the agent's context.
    pub injects: bool,
    /// Whether the answer can keep the turn from ending.
    #[serde(default)]
    pub prolongs: bool,
    /// Whether it follows a tool that edits files.
    #[serde(default)]
    pub has_edited: bool,
    pub model: Option<String>,
    pub log: Option<PathBuf>,
    pub details: Details,
    /// Excerpts: masked, and of bounded size.
    #[serde(default)]
    pub said: Said,
    /// The commands that the run's shell was running, where that matters and can be seen.
    pub(super) commands: Option<Vec<ProcessId>>,
    pub fired_at: Time,
}

#[derive(Default)]
pub struct Heard {
    /// For the agent's context.
    pub context: Option<String>,
    pub follow_up: Option<FollowUp>,
}

#[derive(Default)]
pub(super) struct Outcome {
    pub delivery: Option<Delivery>,
    /// Messages and notices. A self-view brings its own.
    pub mail: Option<String>,
    pub follow_up: Option<FollowUp>,
}

/// Whether a hook is heard as it fires, or by a follow-up because the trail was locked.
#[derive(Clone, Copy, PartialEq)]
enum Timing {
    Prompt,
    Late,
}

impl Hook {
    /// A hook that tells of its moment and nothing else.
    pub fn new(arrival: Arrival, event: &str, moment: Moment, fired_at: Time) -> Hook {
        Hook {
            arrival,
            event: Some(event.to_owned()),
            moment,
            injects: false,
            prolongs: false,
            has_edited: false,
            model: None,
            log: None,
            details: Details::default(),
            said: Said::default(),
            commands: None,
            fired_at,
        }
    }

    pub fn of(payload: &Payload, mut arrival: Arrival, fired_at: Time) -> Hook {
        arrival.dir = arrival.dir.join(payload.dir.as_deref().unwrap_or(Path::new("")));
        arrival.harness = Some(payload.harness);
        arrival.session.clone_from(&payload.session);
        Hook {
            arrival,
            event: payload.event.map(str::to_owned),
            moment: payload.moment,
            injects: payload.injects,
            prolongs: payload.prolongs(),
            has_edited: payload.has_edited,
            model: payload.model.clone(),
            log: payload.log.clone(),
            details: payload.details.clone(),
            said: payload.said_with_log().map_texts(intent::excerpt),
            commands: None,
            fired_at,
        }
    }

    /// On its own machine, where the commands of its shell and its status can be seen.
    pub fn note_signs(&mut self, host: &dyn Host) {
        let Some(conversation) = self.arrival.conversation() else { return };
        let process = &self.arrival.process;
        match (self.moment, &self.log) {
            (Moment::Asked | Moment::TurnEnded, _) => {
                self.commands = watch::commands(host, &conversation, process);
            }
            (Moment::Progressed, Some(log)) if conversation.harness == Harness::ClaudeCode => {
                self.details.is_prompt_up = watch::is_prompt_up(&conversation, process.pid, log);
            }
            _ => {}
        }
    }

    pub fn hear(mut self, app: &Wakeline) -> Result<Heard> {
        self.note_signs(app.host().as_ref());
        let outcome = match self.hear_promptly(app) {
            Err(error) if error.is_busy() => self.retry_later(Delivery::Nothing(error)),
            outcome => outcome?,
        };
        let mut context = outcome.mail;
        if let Some(delivery) = outcome.delivery {
            context = Some(delivery.text(app).unwrap_or_else(|error| unavailable(&error)));
        }
        Ok(Heard { context, follow_up: outcome.follow_up })
    }

    /// A run is never the operator, and acts as its peer only by the token that it is issued.
    fn hear_promptly(&self, app: &Wakeline) -> Result<Outcome> {
        let go_on = |call: &Call| match self.woke_in(call)? {
            Some(tree) => self.go_on(call, &tree).map(Some),
            None => Ok(None),
        };
        let heard = match self.moment {
            Moment::Started => None,
            Moment::Ended => app.call(&Caller::Guest, go_on)?,
            _ => app.routine_call(go_on)?,
        };
        match heard {
            Some(outcome) => Ok(outcome),
            None => app.call(&Caller::Guest, |call| self.record(call, Timing::Prompt)),
        }
    }

    /// Hears a hook that found the trail locked, unless a later one of its run has been heard since.
    pub(super) fn hear_late(&self, app: &Wakeline) -> Result<Option<FollowUp>> {
        Ok(app.call(&Caller::Guest, |call| self.record(call, Timing::Late))?.follow_up)
    }

    /// What the agent is told when [`Hook::hear`] has failed.
    pub fn excuse(moment: Moment, error: &Error) -> Option<String> {
        if begins_context(moment) { Some(unavailable(error)) } else { None }
    }

    fn record(&self, call: &Call, timing: Timing) -> Result<Outcome> {
        let tree = match self.woke_in(call)? {
            Some(tree) => tree,
            None => WorkTree::find(call, &self.arrival.dir)?,
        };
        let around = Surroundings::observe(call, &self.arrival, tree)?;
        match self.arrive(call, &around, timing) {
            Err(error) if error.is_busy() && timing == Timing::Prompt => {
                let peer = call.read(|reader| self.likely_peer(reader, &around))?;
                Ok(self.retry_later(peer.map_or(Delivery::Nothing(error), Delivery::Preview)))
            }
            outcome => outcome,
        }
    }

    /// The work tree of the wake that this hook's run holds, however its agent has changed folder since.
    fn woke_in(&self, call: &Call) -> Result<Option<WorkTree>> {
        let root = call.read(|reader| {
            let Some(run) = own_run(reader, &self.arrival)? else { return Ok(None) };
            let Some(lease) = run.lease(reader)? else { return Ok(None) };
            Ok(leases::wake(reader, lease.wake)?.place.worktree)
        })?;
        root.map(WorkTree::at_root).transpose()
    }

    /// Most hooks come from a run that holds its lease. They run no Git, and one with nothing new
    /// changes no row, so that nothing is synced.
    fn go_on(&self, call: &Call, tree: &WorkTree) -> Result<Outcome> {
        if self.moment == Moment::Ended {
            observe_tree(call, &tree.root);
        }
        let outcome = call.write(|writer| {
            let Some(run) = own_run(writer, &self.arrival)? else {
                return Err(Fault::Busy.because("the run ended while its hook was heard"));
            };
            let lease = holding::hold_on(writer, &run)?;
            self.note_time(writer, tree)?;
            self.apply(writer, run, Ok(lease), tree)
        });
        match outcome {
            Err(error) if error.is_busy() => {
                let run = call.read(|reader| own_run(reader, &self.arrival))?;
                let peer = run.map(|run| run.peer);
                Ok(self.retry_later(peer.map_or(Delivery::Nothing(error), Delivery::Preview)))
            }
            outcome => outcome,
        }
    }

    /// A hook that may begin a run, or a wake.
    fn arrive(&self, call: &Call, around: &Surroundings, timing: Timing) -> Result<Outcome> {
        let plan = WakePlan::observe(call, &self.arrival, &around.tree)?;
        call.write(|writer| {
            self.note_time(writer, &around.tree)?;
            let situation = Situation::read(writer, &self.arrival, around)?;
            let reach = Reach::of(self.moment);
            let mut run = match situation.run_of_hook(writer, self.opening())? {
                Some(run) if timing == Timing::Late && run.state.heard_at > Some(self.fired_at) => {
                    self.keep_overtaken(writer, &run)?;
                    return Ok(Outcome::default());
                }
                Some(mut run) if !run.sends_hooks() => {
                    situation.take_over_from_server(writer, &mut run)?;
                    run
                }
                Some(mut run) if self.moment == Moment::Started => {
                    situation.restart(writer, &mut run)?;
                    run
                }
                Some(run) => run,
                None if reach == Reach::Never || self.is_straggler(writer, timing)? => {
                    return Ok(Outcome::default());
                }
                None => situation.begin_run(writer)?,
            };
            if peers::is_erased(writer, &run.peer)? {
                return Err(peer_was_erased());
            }
            run.harness = self.arrival.harness;
            let hold = holding::acquire(writer, &situation, &plan, &mut run, reach)?;
            self.apply(writer, run, hold, &around.tree)
        })
    }

    pub(super) fn opening(&self) -> Opening {
        match self.moment {
            Moment::Started if self.details.is_clear => Opening::Clear,
            Moment::Started => Opening::Start,
            Moment::TurnStarted => Opening::Turn,
            _ => Opening::None,
        }
    }

    /// Whether it comes after the end of its run, and so must not wake the peer again.
    fn is_straggler(&self, reader: &Reader, timing: Timing) -> Result<bool> {
        let is_opening = self.opening() != Opening::None;
        Ok(Run::of_process(reader, &self.arrival.process)?.iter().any(|run| {
            let is_its_run = run.session == self.arrival.session;
            let is_overtaken = timing == Timing::Late && run.state.heard_at > Some(self.fired_at);
            is_its_run && !run.is_live(reader) && (!is_opening || is_overtaken)
        }))
    }

    /// The trail can still be read, so a starting agent gets the self-view that anyone may see.
    fn likely_peer(&self, reader: &Reader, around: &Surroundings) -> Result<Option<PeerId>> {
        let situation = Situation::read(reader, &self.arrival, around)?;
        match situation.run_of_hook(reader, self.opening())? {
            Some(run) => Ok(Some(run.peer)),
            None => situation.likely_peer(reader),
        }
    }

    fn retry_later(&self, meanwhile: Delivery) -> Outcome {
        Outcome {
            delivery: if begins_context(self.moment) { Some(meanwhile) } else { None },
            mail: None,
            follow_up: Some(FollowUp::Retry(Box::new(self.clone()))),
        }
    }

    fn note_time(&self, writer: &Writer, tree: &WorkTree) -> Result<()> {
        let (Some(harness), Some(event)) = (self.arrival.harness, &self.event) else {
            return Ok(());
        };
        hook_times::note(writer, harness, event, &tree.root, self.fired_at)
    }
}

fn begins_context(moment: Moment) -> bool {
    matches!(moment, Moment::Started | Moment::Compacted)
}
