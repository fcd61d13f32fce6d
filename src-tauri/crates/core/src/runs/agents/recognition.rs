//! Finds the run that an arrival belongs to, among those that are live.

use wakeline_harness::{Harness, SessionVariable};

use super::arrival::Arrival;
use super::conversations::Conversation;
use super::run::Run;
use super::surroundings::{Choice, Hosting, Surroundings, Terminal};
use crate::kernel::Identity;
use crate::kernel::prelude::*;
use crate::sources::worktrees::tree_key;
use crate::team::leases::{self, ProcessId};
use crate::team::peers;

/// How a hook's conversation may relate to the runs that its process has.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Opening {
    /// It starts, or resumes.
    Start,
    /// It starts, and its harness says that it follows a clear.
    Clear,
    /// It begins a turn, which may be the first that is heard of it.
    Turn,
    /// It was under way.
    None,
}

/// The run of a hook that has arrived before. Most hooks need no more than this.
pub(super) fn own_run(reader: &Reader, arrival: &Arrival) -> Result<Option<Run>> {
    expect_no_bypassed_run(reader, arrival)?;
    let mut hosted = Run::of_process(reader, &arrival.process)?;
    hosted.retain(|run| run.is_live(reader));
    let mut found = None;
    if let Some(conversation) = arrival.conversation() {
        found = hosted.iter().find(|run| run.is(&conversation));
    }
    if found.is_none() {
        found =
            hosted.iter().find(|run| run.is_alone_in_process() && run.harness == arrival.harness);
    }
    let Some(run) = found else { return Ok(None) };
    expect_no_other_shell(reader, &hosted, run)?;
    Ok(Some(run.clone()))
}

/// Refuses a run's shell that names a process outside that run as its harness.
fn expect_no_bypassed_run(db: &Db, arrival: &Arrival) -> Result<()> {
    for process in &arrival.bypassed {
        if !Run::of_process(db, process)?.is_empty() {
            let cause = "this comes from inside a run, and --pid names a process outside it";
            return Err(Code::Denied.because(cause));
        }
    }
    Ok(())
}

/// Refuses one conversation's shell that speaks for another conversation of its process.
fn expect_no_other_shell(reader: &Reader, live: &[Run], run: &Run) -> Result<()> {
    for variable in SessionVariable::ALL.iter().filter(|variable| variable.is_shell_only) {
        let Some(named) = Conversation::named_by(reader.host(), variable) else { continue };
        let is_other = |other: &Run| other.id != run.id && other.process == run.process;
        if live.iter().any(|other| other.is(&named) && is_other(other)) {
            return Err(Code::Denied.because("this comes from the shell of another run"));
        }
    }
    Ok(())
}

/// An arrival, among the live runs of one transaction.
pub(super) struct Situation<'a> {
    pub arrival: &'a Arrival,
    pub around: &'a Surroundings,
    pub live: Vec<Run>,
    /// The runs with hooks that are over, although their process and its shell may go on.
    pub ended: Vec<Run>,
    /// The HMAC of the work tree's path.
    pub tree: String,
}

impl<'a> Situation<'a> {
    pub fn read(
        reader: &Reader,
        arrival: &'a Arrival,
        around: &'a Surroundings,
    ) -> Result<Situation<'a>> {
        expect_no_bypassed_run(reader, arrival)?;
        let mut live = Vec::new();
        let mut ended = Vec::new();
        for run in Run::all(reader)? {
            if run.is_live(reader) {
                live.push(run);
            } else if run.sends_hooks() && !run.process.has_exited(reader) {
                ended.push(run);
            }
        }
        let tree = tree_key(reader, &around.tree.root);
        Ok(Situation { arrival, around, live, ended, tree })
    }

    pub fn run_of_hook(&self, reader: &Reader, opening: Opening) -> Result<Option<Run>> {
        if let Some(run) = own_run(reader, self.arrival)? {
            return Ok(Some(run));
        }
        let Some(conversation) = self.arrival.conversation() else {
            return self.run_without_session(reader);
        };
        let is_nested = self.enclosing_run(reader).is_some();
        let mut found = None;
        // A start in another process is a second copy. Any other hook only took another way.
        if !is_nested && matches!(opening, Opening::Turn | Opening::None) {
            found = self.live.iter().find(|run| run.is(&conversation));
        }
        if found.is_none() && opening != Opening::None {
            found = self.predecessor(opening);
        }
        if found.is_none() {
            found = self.awaiting_its_hooks(reader)?;
        }
        let Some(run) = found else { return Ok(None) };
        expect_no_other_shell(reader, &self.live, run)?;
        Ok(Some(run.clone()))
    }

    /// The run of an MCP call that names its conversation.
    pub fn run_of_call(&self, reader: &Reader) -> Result<Option<Run>> {
        match own_run(reader, self.arrival)? {
            Some(run) => Ok(Some(run)),
            None => Ok(self.awaiting_its_hooks(reader)?.cloned()),
        }
    }

    /// The run of an MCP server or a hook that names no conversation.
    pub fn run_without_session(&self, reader: &Reader) -> Result<Option<Run>> {
        let chosen = self.existing_choice(reader, None)?;
        let has_choice = self.has_choice();
        let mut runs: Vec<&Run> = self.live.iter().collect();
        runs.retain(|run| self.shares_harness(reader, run));
        if has_choice {
            runs.retain(|run| Some(&run.peer) == chosen.as_ref());
        } else {
            runs.retain(|run| run.is_alone_in_process() || run.state.tree == self.tree);
        }
        let Some(run) = likeliest_caller(&runs)? else { return Ok(None) };
        expect_no_other_shell(reader, &self.live, run)?;
        Ok(Some(run.clone()))
    }

    fn shares_harness(&self, reader: &Reader, run: &Run) -> bool {
        // Cursor starts its MCP servers and its hooks from different processes.
        let cursor = Some(Harness::Cursor);
        if self.arrival.harness == cursor && run.harness == cursor && run.state.tree == self.tree {
            let is_in_other_agent =
                self.enclosing_run(reader).is_some_and(|outer| outer.harness != cursor);
            return run.state.is_nested || !is_in_other_agent;
        }
        run.process == self.arrival.process && !self.is_of_other_harness(run)
    }

    fn is_of_other_harness(&self, run: &Run) -> bool {
        run.harness.is_some()
            && self.arrival.harness.is_some()
            && run.harness != self.arrival.harness
    }

    /// A run that an MCP server began, and that has no conversation yet.
    fn awaiting_its_hooks(&self, reader: &Reader) -> Result<Option<&Run>> {
        let chosen = self.existing_choice(reader, None)?;
        let mut unnamed: Vec<&Run> = self.live.iter().collect();
        unnamed.retain(|run| run.session.is_none() && self.shares_harness(reader, run));
        let of_chosen_peer = unnamed.iter().find(|run| Some(&run.peer) == chosen.as_ref());
        let in_this_tree = unnamed.iter().find(|run| run.state.tree == self.tree);
        Ok(of_chosen_peer.or(in_this_tree).copied())
    }

    /// The idle run whose conversation this one replaces on the same screen.
    fn predecessor(&self, opening: Opening) -> Option<&Run> {
        let mut idle: Vec<&Run> = self.live.iter().collect();
        idle.retain(|run| {
            run.process == self.arrival.process && run.harness == self.arrival.harness
        });
        idle.retain(|run| run.sends_hooks() && !run.state.phase.is_in_turn());
        let is_replacing = match &self.around.hosting {
            Hosting::Direct { shows_one, .. } => *shows_one,
            Hosting::Daemon(terminals) => !terminals.is_empty() && self.free_terminal().is_none(),
        };
        if !is_replacing && opening != Opening::Clear {
            return None;
        }
        idle.retain(|run| run.state.tree == self.tree);
        if let Hosting::Daemon(terminals) = &self.around.hosting
            && !terminals.is_empty()
        {
            idle.retain(|run| terminals.iter().any(|ui| shows(ui, run)));
        }
        idle.into_iter().max_by_key(|run| run.state.heard_at)
    }

    /// The likeliest of a daemon's UIs that shows no run yet.
    pub fn free_terminal(&self) -> Option<&'a Terminal> {
        let Hosting::Daemon(terminals) = &self.around.hosting else { return None };
        terminals.iter().find(|ui| !self.live.iter().any(|run| shows(ui, run)))
    }

    /// What was asked for when `run`, or else a new run, was started. A daemon's own environment
    /// is that of whichever UI came first, so it has no say.
    pub fn choice(&self, run: Option<&Run>) -> Choice {
        let mut choice = match &self.around.hosting {
            Hosting::Direct { choice, .. } => choice.clone(),
            Hosting::Daemon(terminals) => {
                let terminal = match run {
                    Some(run) => terminals.iter().find(|ui| shows(ui, run)),
                    None => self.free_terminal(),
                };
                terminal.map(|ui| ui.choice.clone()).unwrap_or_default()
            }
        };
        choice.peer = choice.peer.or(self.arrival.peer.clone());
        choice
    }

    fn has_choice(&self) -> bool {
        let choice = self.choice(None);
        choice.token.is_some() || choice.peer.is_some()
    }

    /// The peer that the choice names, if there is such a peer.
    pub fn existing_choice(&self, reader: &Reader, run: Option<&Run>) -> Result<Option<PeerId>> {
        let choice = self.choice(run);
        if let Some(token) = &choice.token
            && let Identity::Peer { peer, .. } = leases::bearer(reader, token)?
        {
            return Ok(Some(peer));
        }
        let Some(typed) = &choice.peer else { return Ok(None) };
        match peers::resolve_member(reader, typed) {
            Ok(peer) => Ok(Some(peer)),
            Err(error) if error.code == Code::NotFound => Ok(None),
            Err(error) => Err(error),
        }
    }

    /// The run from inside which this arrival comes, if it is not the operator who started it.
    pub fn enclosing_run(&self, reader: &Reader) -> Option<&Run> {
        let own = &self.arrival.process;
        let hooked = || self.live.iter().filter(|run| run.sends_hooks());
        let hosted_by = |process: &ProcessId| hooked().find(|run| run.process == *process);
        if let Some(run) = self.around.ancestors.iter().find_map(hosted_by) {
            return Some(run);
        }
        // A sandbox hides the processes above it, and a daemon hides which conversation's shell it is.
        for variable in &SessionVariable::ALL {
            let Some(named) = Conversation::named_by(reader.host(), variable) else { continue };
            let Some(run) = hooked().chain(&self.ended).find(|run| run.is(&named)) else {
                continue;
            };
            // Claude Code names a conversation to its own hooks too.
            let is_its_own = run.process == *own || self.arrival.conversation() == Some(named);
            if variable.is_shell_only || !is_its_own {
                return Some(run);
            }
        }
        // One process is one harness, so a hook that speaks for another comes from its shell.
        let mut in_process = hooked().chain(&self.ended).filter(|run| run.process == *own);
        if let Some(run) = in_process.find(|run| self.is_of_other_harness(run)) {
            return Some(run);
        }
        self.ended_alone_in_process().filter(|run| run.state.tree != self.tree)
    }

    /// Such a process exits when its run ends. If it speaks again, it is its shell that sent the end.
    pub fn ended_alone_in_process(&self) -> Option<&Run> {
        let own = &self.arrival.process;
        self.ended.iter().rfind(|run| run.process == *own && run.is_alone_in_process())
    }
}

fn shows(terminal: &Terminal, run: &Run) -> bool {
    run.state.terminal.as_ref() == Some(&terminal.process)
}

/// Of the runs that share an MCP server, the one that is making a call: only a run in a turn can.
pub(super) fn likeliest_caller<'r>(runs: &[&'r Run]) -> Result<Option<&'r Run>> {
    let in_turn: Vec<&Run> =
        runs.iter().copied().filter(|run| run.state.phase.is_in_turn()).collect();
    match in_turn[..] {
        [] => Ok(runs.iter().copied().max_by_key(|run| run.state.heard_at)),
        [only] => Ok(Some(only)),
        _ => Err(Code::Ambiguous
            .because(
                "several conversations share this server, and the call does not say whose it is",
            )
            .hint("Try again when only one of them is at work.")),
    }
}
