//! What is observed around an arrival that may begin a run: its work tree, the processes above it,
//! and the environment in which the operator started it.

use wakeline_harness::{codex, shows_one_conversation};
use wakeline_host::variable_of;

use super::arrival::Arrival;
use super::tree_peers::Neighbours;
use crate::kernel::prelude::*;
use crate::sources::worktrees::WorkTree;
use crate::team::leases::ProcessId;

pub(super) struct Surroundings {
    pub tree: WorkTree,
    pub neighbours: Neighbours,
    /// The processes above the harness, nearest first.
    pub ancestors: Vec<ProcessId>,
    pub hosting: Hosting,
}

/// How the harness's process holds its conversations.
pub(super) enum Hosting {
    /// It was started for them, with this choice.
    Direct {
        choice: Choice,
        /// It shows one at a time, so a new one takes the place of one that is idle.
        shows_one: bool,
    },
    /// It is a daemon, and one of these UIs started the conversation. The likeliest comes first.
    Daemon(Vec<Terminal>),
}

pub(super) struct Terminal {
    pub process: ProcessId,
    pub choice: Choice,
}

/// The peer that an environment asks for.
#[derive(Clone, Default)]
pub(super) struct Choice {
    pub token: Option<String>,
    pub peer: Option<String>,
}

impl Choice {
    fn of_process(pid: u32) -> Choice {
        Choice {
            token: variable_of(pid, "WAKELINE_TOKEN"),
            peer: variable_of(pid, "WAKELINE_PEER"),
        }
    }
}

impl Surroundings {
    pub fn observe(call: &Call, arrival: &Arrival, tree: WorkTree) -> Result<Surroundings> {
        let host = call.app.host().as_ref();
        let pid = arrival.process.pid;
        let neighbours = Neighbours::observe(call, &tree)?;
        let ancestors = wakeline_host::ancestors(host, pid).map(ProcessId::from).collect();
        let hosting = if codex::is_daemon(pid) {
            Hosting::Daemon(terminals(call, arrival))
        } else {
            Hosting::Direct {
                choice: choice(call, arrival),
                shows_one: shows_one_conversation(pid),
            }
        };
        Ok(Surroundings { tree, neighbours, ancestors, hosting })
    }
}

fn terminals(call: &Call, arrival: &Arrival) -> Vec<Terminal> {
    let session = arrival.session.as_deref();
    let now = call.app.now().millis();
    let mut terminals = Vec::new();
    for pid in codex::terminals(arrival.process.pid, &arrival.dir, session, now) {
        if let Some(process) = call.app.host().process(pid) {
            terminals.push(Terminal { process: process.into(), choice: Choice::of_process(pid) });
        }
    }
    terminals
}

/// A harness may strip the variables from what it starts, so its own are read too.
fn choice(call: &Call, arrival: &Arrival) -> Choice {
    let pid = arrival.process.pid;
    let own_home = call.app.host().variable("WAKELINE_HOME");
    let is_for_this_home = own_home.is_none() || own_home == variable_of(pid, "WAKELINE_HOME");
    let inherited = if is_for_this_home { Choice::of_process(pid) } else { Choice::default() };
    Choice {
        token: arrival.token.clone().or(inherited.token),
        peer: arrival.peer_variable.clone().or(inherited.peer),
    }
}
