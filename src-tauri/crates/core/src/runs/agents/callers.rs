//! Who a command is that brings no token. Inside a run it is that run's peer. Where it may be an
//! agent's and cannot be placed, it only reads. Only where nothing points to an agent is it the operator's.

use std::path::Path;

use wakeline_harness::{SHELL_MARKS, SessionVariable};

use super::conversations::Conversation;
use super::run::Run;
use crate::kernel::Identity;
use crate::kernel::prelude::*;
use crate::sources::worktrees::tree_key;
use crate::team::leases::{Life, ProcessId};

const LONGEST_TURN: Span = Span::days(1);

pub struct Placed {
    pub identity: Identity,
    /// Only its folder tells it from other runs, and any of them can enter that. So it reads no private text.
    pub is_guess: bool,
}

/// Places the present process, whose id is `pid` and whose folder is `dir`.
pub fn identify(reader: &Reader, pid: u32, dir: Option<&Path>) -> Result<Placed> {
    let host = reader.host();
    let named: Vec<Conversation> = SessionVariable::ALL
        .iter()
        .filter_map(|variable| Conversation::named_by(host, variable))
        .collect();
    let is_named = |run: &Run| named.iter().any(|conversation| run.is(conversation));

    let all = Run::all(reader)?;
    let live: Vec<&Run> =
        all.iter().filter(|run| run.sends_hooks() && run.is_live(reader)).collect();

    let hosted = nearest_host(reader, &live, pid);
    if let Some(first) = hosted.first() {
        // The shell of a conversation that has ended is not its neighbour's.
        let speaking = all.iter().rfind(|run| run.process == first.process && is_named(run));
        return Ok(match speaking {
            Some(run) if run.is_live(reader) => placed(Some(run), false),
            Some(_) if !first.is_alone_in_process() => placed(None, false),
            _ if hosted.len() == 1 => placed(Some(first), false),
            // An editor is one process for several work trees.
            _ => placed(by_folder(reader, &hosted, dir), false),
        });
    }

    // A sandbox hides the processes above it. If several runs are named, the newest is the innermost.
    if let Some(run) = live.iter().rfind(|run| is_named(run)) {
        return Ok(placed(Some(run), false));
    }
    if !named.is_empty() {
        return Ok(placed(None, false));
    }
    let mut hidden = live;
    hidden.retain(|run| may_run_commands(reader, run));
    hidden.retain(|run| wakeline_host::may_be_sandboxed_by(&run.process.started));
    if !hidden.is_empty() {
        return Ok(placed(by_folder(reader, &hidden, dir), hidden.len() > 1));
    }
    if SHELL_MARKS.iter().any(|mark| host.variable(mark).is_some()) {
        return Ok(placed(None, false));
    }
    Ok(Placed { identity: Identity::Operator, is_guess: false })
}

/// A run whose process nobody can see may have crashed long ago. A hook comes before each of its turns.
fn may_run_commands(reader: &Reader, run: &Run) -> bool {
    let was_heard_lately = run.state.heard_at.is_some_and(|at| reader.now() < at + LONGEST_TURN);
    was_heard_lately || run.process.life(reader) == Life::Running
}

fn placed(run: Option<&Run>, is_guess: bool) -> Placed {
    let mut identity = Identity::Guest;
    if let Some(run) = run
        && let Some(fence) = run.state.fence
    {
        identity = Identity::Peer { peer: run.peer.clone(), fence };
    }
    Placed { identity, is_guess }
}

/// The runs of the nearest ancestor that hosts any.
fn nearest_host<'r>(reader: &Reader, live: &[&'r Run], pid: u32) -> Vec<&'r Run> {
    if live.is_empty() {
        return Vec::new();
    }
    for ancestor in wakeline_host::ancestors(reader.host(), pid) {
        let process = ProcessId::from(ancestor);
        let hosted: Vec<&Run> = live.iter().copied().filter(|run| run.process == process).collect();
        if !hosted.is_empty() {
            return hosted;
        }
    }
    Vec::new()
}

/// The run in the work tree that holds `dir`. Of several there, only one in a turn can run a command.
fn by_folder<'r>(db: &Db, runs: &[&'r Run], dir: Option<&Path>) -> Option<&'r Run> {
    for folder in dir?.ancestors() {
        let tree = tree_key(db, folder);
        let mut here: Vec<&Run> =
            runs.iter().copied().filter(|run| run.state.tree == tree).collect();
        if here.is_empty() {
            continue;
        }
        if here.len() > 1 {
            here.retain(|run| run.state.phase.is_in_turn());
        }
        return if here.len() == 1 { here.pop() } else { None };
    }
    None
}
