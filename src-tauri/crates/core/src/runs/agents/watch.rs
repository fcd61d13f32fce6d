//! Follows runs between their hooks. No hook tells of an approval, of Escape in some harnesses, or
//! of the end of a background command, so the harness's status file, log and processes are read.

use std::path::Path;

use wakeline_harness::{Harness, Status, cancelled_at, last_failure, running_commands, status_of};
use wakeline_host::Host;

use super::conversations::Conversation;
use super::phase::Phase;
use super::requests::Requests;
use super::run::Run;
use super::telling::keeper;
use crate::kernel::prelude::*;
use crate::record::activity::{self, Seen, Sign, Wait, WaitReason};
use crate::record::intent::{self, ExcerptKind};
use crate::team::leases::{self, Lease, ProcessId};
use crate::team::peers;

/// How often a long-running process looks, while any run is not idle.
pub(super) const POLL: Span = Span::millis(2000);
/// A harness updates its status only after the hooks of that moment have answered.
const STATUS_LAG: Span = Span::millis(5000);

/// What it takes to read a run's signs, on the machine where it runs.
pub(super) struct Watched<'a> {
    pub conversation: Conversation,
    pub process: &'a ProcessId,
    pub log: Option<&'a Path>,
    pub phase: &'a Phase,
    /// When its last hook fired.
    pub heard_at: Option<Time>,
}

impl Watched<'_> {
    fn of(run: &Run) -> Option<Watched<'_>> {
        Some(Watched {
            conversation: Conversation::of(run.harness, run.session.as_deref())?,
            process: &run.process,
            log: run.state.log.as_deref(),
            phase: &run.state.phase,
            heard_at: run.state.heard_at,
        })
    }
}

#[derive(Serialize, Deserialize)]
pub(super) struct Sighting {
    pub phase: Phase,
    sign: Sign,
    /// An excerpt of the error that ended the turn.
    pub error: Option<String>,
}

impl Sighting {
    fn new(phase: Phase, sign: Sign) -> Sighting {
        Sighting { phase, sign, error: None }
    }

    /// A turn that is over with no hook to say so has failed, or was interrupted.
    fn cuts_turn_short(&self, run: &Run) -> bool {
        let was_in_turn = matches!(run.state.phase, Phase::Turn | Phase::Asking { .. });
        was_in_turn && !self.phase.is_in_turn()
    }

    fn wait(&self, run: &Run) -> Option<Wait> {
        match (&run.state.phase, &self.phase) {
            (_, Phase::Turn) => None,
            (Phase::Asking { .. }, Phase::Asking { .. }) => run.state.wait,
            (_, Phase::Asking { .. }) => Some(WaitReason::Permission.into()),
            _ if self.error.is_some() => Some(WaitReason::Error.into()),
            _ if self.cuts_turn_short(run) => Some(WaitReason::Interrupted.into()),
            _ => run.state.wait,
        }
    }
}

/// Looks at the runs of one card, or of the team. Returns whether any is worth looking at again.
pub(super) fn look(call: &Call, peer: Option<&PeerId>) -> Result<bool> {
    let runs = call.read(|reader| watched(reader, peer))?;
    for run in &runs {
        if let Some(watched) = Watched::of(run)
            && let Some(sighting) = sight(call.app.host().as_ref(), &watched)
            && call.read(|reader| is_news(reader, run, &sighting))?
        {
            call.write_beside_read(|writer| apply(writer, run, sighting))?;
        }
    }
    Ok(!runs.is_empty())
}

/// An idle run is not, since a hook tells of its next turn.
pub(super) fn is_worth_watching(harness: Option<Harness>, phase: &Phase) -> bool {
    let has_signs = matches!(harness, Some(Harness::ClaudeCode | Harness::Codex | Harness::Gemini));
    has_signs && *phase != Phase::Idle
}

fn watched(reader: &Reader, peer: Option<&PeerId>) -> Result<Vec<Run>> {
    let mut runs = Vec::new();
    // The status file, log and processes of any other are on its own machine.
    for run in Run::live_here(reader)? {
        if !is_worth_watching(run.harness, &run.state.phase) || run.lease(reader)?.is_none() {
            continue;
        }
        let is_wanted = match peer {
            Some(peer) => peers::root(reader, peer)? == peers::root(reader, &run.peer)?,
            None => true,
        };
        if is_wanted {
            runs.push(run);
        }
    }
    Ok(runs)
}

pub(super) fn sight(host: &dyn Host, run: &Watched) -> Option<Sighting> {
    let conversation = &run.conversation;
    if conversation.harness == Harness::ClaudeCode {
        return by_status(host, run);
    }
    let phase = run.phase;
    if conversation.harness == Harness::Gemini && phase.is_in_turn() && was_cancelled(run) {
        let commands = commands(host, conversation, run.process);
        return Some(Sighting::new(phase.after_turn(None, commands.as_deref()), Sign::Log));
    }
    if phase.is_in_turn()
        && let Some(error) = failure(run, conversation.harness)
    {
        return Some(Sighting { phase: Phase::Idle, sign: Sign::Log, error: Some(error) });
    }
    let phase = match phase {
        Phase::Asking { requests, commands: earlier } => {
            let now = commands(host, conversation, run.process)?;
            let approved = now.iter().filter(|command| !earlier.contains(command)).count();
            if approved == 0 {
                return None;
            }
            // Gemini CLI runs no call of a reply until all are answered. Codex runs each at once.
            let answered =
                if conversation.harness == Harness::Gemini { usize::MAX } else { approved };
            let mut left = requests.clone();
            left.drop_oldest(answered);
            Phase::asking(left, &now)
        }
        Phase::Commands => {
            phase.after_turn(None, Some(&commands(host, conversation, run.process)?))
        }
        _ => return None,
    };
    Some(Sighting::new(phase, Sign::Processes))
}

fn by_status(host: &dyn Host, run: &Watched) -> Option<Sighting> {
    let reported = status_of(run.process.pid, &run.conversation.session, run.log?)?;
    let heard_at = run.heard_at?;
    let is_older = Time::from_millis(reported.status_updated_at) < heard_at;
    if is_older && Time::from(host.now()) < heard_at + STATUS_LAG {
        return None;
    }
    let phase = match (reported.status, run.phase) {
        (Status::Waiting, asking @ Phase::Asking { .. }) => asking.clone(),
        (Status::Waiting, _) => Phase::asking(Requests::unexplained(host.now().into()), &[]),
        // The status is the main agent's.
        (_, Phase::Subagents) => return None,
        (Status::Busy, _) => Phase::Turn,
        (Status::Shell, _) => Phase::Commands,
        (Status::Idle, _) => Phase::Idle,
    };
    Some(Sighting::new(phase, Sign::Status))
}

/// Whether Claude Code says that a prompt is on its screen. A headless one says nothing.
pub(super) fn is_prompt_up(conversation: &Conversation, pid: u32, log: &Path) -> Option<bool> {
    Some(status_of(pid, &conversation.session, log)?.status == Status::Waiting)
}

fn was_cancelled(run: &Watched) -> bool {
    let Some(log) = run.log else { return false };
    let Some(Ok(at)) = cancelled_at(log).map(|at| at.parse::<Time>()) else { return false };
    run.heard_at < Some(at)
}

fn failure(run: &Watched, harness: Harness) -> Option<String> {
    let failure = last_failure(harness, run.log?)?;
    let at: Time = failure.at?.parse().ok()?;
    if run.heard_at < Some(at) { Some(intent::excerpt(&failure.text)) } else { None }
}

/// The commands that a conversation's shell is running, if they can be seen from here.
pub(super) fn commands(
    host: &dyn Host,
    conversation: &Conversation,
    process: &ProcessId,
) -> Option<Vec<ProcessId>> {
    if !process.is_in_sight(host) {
        return None;
    }
    let found = running_commands(conversation.harness, process.pid, &conversation.session)?;
    Some(found.into_iter().map(ProcessId::from).collect())
}

fn seen(reader: &Reader, lease: &Lease, sign: Sign) -> Result<Seen> {
    Ok(Seen::by_sign(sign, activity::last_branch(reader, lease.wake)?))
}

fn is_news(reader: &Reader, run: &Run, sighting: &Sighting) -> Result<bool> {
    let Some(lease) = run.lease(reader)? else { return Ok(false) };
    let seen = seen(reader, &lease, sighting.sign)?;
    Ok(sighting.phase != run.state.phase
        || activity::is_news(reader, lease.wake, sighting.phase.state(sighting.wait(run)), &seen)?)
}

pub(super) fn apply(writer: &Writer, observed: &Run, sighting: Sighting) -> Result<()> {
    // A hook that came meanwhile knows better.
    let Some(mut run) = Run::by_id(writer, observed.id)?.filter(|run| run == observed) else {
        return Ok(());
    };
    let Some(lease) = run.lease(writer)?.filter(|lease| !lease.lapsed) else { return Ok(()) };
    let seen = seen(writer, &lease, sighting.sign)?;
    let keeper = keeper(writer, &run, &lease);
    if sighting.cuts_turn_short(&run) {
        keeper.end_turn(false)?;
    }
    run.state.wait = sighting.wait(&run);
    if let (Some(wait), Some(error)) = (&mut run.state.wait, &sighting.error)
        && !error.is_empty()
    {
        wait.detail = keeper.keep(ExcerptKind::Error, error)?;
    }
    activity::observe(writer, &lease, sighting.phase.state(run.state.wait), seen)?;
    run.state.phase = sighting.phase;
    if run.state.terminal.is_some() && lease.companion == run.state.terminal {
        leases::store(writer, &Lease { leaving: !run.state.phase.is_in_turn(), ..lease })?;
    }
    run.save(writer)
}
