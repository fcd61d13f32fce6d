//! Each hook of a run looks for new commits and saves what it saw, because the trail may be locked
//! and the work tree may be gone a second later. It starts no process unless it finds one.

mod command;
mod files;
mod look;
mod places;
mod watch;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use wakeline_git::{Git, Repository, as_text};
use wakeline_harness::{BackgroundTask, Moment, Payload, Stop};

use self::command::Command;
pub(super) use self::files::{
    SavedSighting, SeenAct, Sighting, remove, remove_text, sightings, sweep,
};
use self::look::{Look, Seen, ToolCall};
pub(super) use self::watch::Watch;
use self::watch::{Background, Phase, Shell, Signal};
use super::acts;
use super::fits::Fit;
use super::runs::{self, RunKey};
use crate::kernel::prelude::*;
use crate::kernel::{Config, Wakeline};
use crate::sources::commits::Marks;
use crate::team::{leases, repositories};

/// Inside the time that a harness gives a hook.
const GIT_LIMIT: Duration = Duration::from_millis(1500);
/// How long after its tool call a hook may start, on a busy machine.
const LAG: Duration = Duration::from_secs(5);
/// How long background work counts where the harness does not say when it ends.
const BACKGROUND_LIMIT: Span = Span::minutes(60);
/// How long a run's first hook takes its tool call to have run, if the harness does not say.
const USUAL_CALL: Span = Span::minutes(1);
/// How long the files of a run that sends no more hooks are kept.
const KEPT: Span = Span::days(30);

/// One hook, as far as commits go.
pub struct Lookout<'a> {
    pub home: &'a Path,
    /// None if the trail could not be opened. It is only read, which takes no lock.
    pub app: Option<&'a Wakeline>,
    pub run: &'a RunKey,
    pub payload: &'a Payload,
    /// The folder that the agent is in.
    pub dir: &'a Path,
    pub at: Time,
}

impl Lookout<'_> {
    /// Saves the commits that were made since the run's last hook, with what the run had to do with them.
    pub fn save_commits(&self) -> Result<()> {
        if self.payload.moment == Moment::ToolStarting {
            return self.note_starting_command();
        }
        let known = Watch::load(self.home, self.run);
        let turn = &self.payload.details.turn;
        let is_same_turn =
            turn.is_some() && known.as_ref().is_some_and(|watch| watch.turn == *turn);
        let signal = match self.signal() {
            // Typed in mid-turn, perhaps while a command runs that commits.
            Signal::Prompt if is_same_turn => Signal::Other,
            signal => signal,
        };
        // Nothing is known of the time before a run starts, or starts again.
        let is_first = known.is_none() || signal.is_start();
        let mut watch = known.unwrap_or_else(|| self.new_watch());
        let own_root = self.own_root();
        let own = match &own_root {
            Some(root) => Repository::at_root(Git::at(root)),
            None => Repository::enclosing(&Git::at(self.dir)),
        };
        let tool_call = self.tool_call(&watch, own_root.as_deref());

        let deadline = Instant::now() + GIT_LIMIT;
        let mut look = Look::new(deadline);
        if !is_first && let Some(own) = &own {
            look.follow(own, &watch, watch.phase.fit_until(signal, watch.shell))?;
        }
        for root in watch.background_trees(self.at) {
            if !is_first && let Some(tree) = Repository::at_root(Git::at(root)) {
                look.follow(&tree, &watch, Fit::Present)?;
            }
        }
        if let Some(tool_call) = &tool_call {
            look.follow_tool_call(tool_call)?;
        }
        let all_seen = look.seen()?;
        let has_commits = !all_seen.is_empty();
        for seen in all_seen {
            self.sighting(seen, own.as_ref(), deadline).save(self.home)?;
        }

        // Only now, so that the next hook sees again what this one could not save.
        if signal == Signal::End {
            Watch::remove(self.home, self.run)?;
            return sweep(self.home, self.at - KEPT.duration());
        }
        watch.background = self.background(&watch, own.as_ref(), tool_call.as_ref(), has_commits);
        let mut watched = Vec::from_iter(own);
        for root in watch.background_trees(self.at) {
            places::add_new(&mut watched, Repository::at_root(Git::at(root)));
        }
        watch.cursors = look.cursors(&watched, &watch)?;
        watch.phase = watch.phase.after(signal);
        let has_returned = tool_call.is_some_and(|call| call.command.commits());
        if watch.shell == Shell::Committing && (has_returned || signal.is_between_turns()) {
            watch.shell = Shell::NotCommitting;
        }
        watch.looked_at = self.at;
        if signal.is_start() || signal == Signal::Prompt {
            watch.turn_began_at = self.at;
        }
        if self.payload.details.subagent.is_none() {
            watch.turn.clone_from(turn);
        }
        watch.save(self.home, self.run)
    }

    /// A command that has yet to run has made no commit, and most change nothing in the watch.
    fn note_starting_command(&self) -> Result<()> {
        let Some(command) = &self.payload.starting_command else { return Ok(()) };
        let Some(watch) = Watch::load(self.home, self.run) else { return Ok(()) };
        let is_committing = watch.shell == Shell::Committing || Command::read(command).commits();
        let shell = if is_committing { Shell::Committing } else { Shell::NotCommitting };
        if shell == watch.shell {
            return Ok(());
        }
        Watch { shell, ..watch }.save(self.home, self.run)
    }

    fn signal(&self) -> Signal {
        match self.payload.moment {
            Moment::Started if self.payload.details.is_clear => Signal::Clear,
            Moment::Started => Signal::Start,
            Moment::TurnStarted => Signal::Prompt,
            Moment::Progressed => Signal::Work,
            Moment::Asked if matches!(self.payload.said.stop, Some(Stop::Question(_))) => {
                Signal::Question
            }
            Moment::TurnEnded if self.payload.event == Some("Notification") => Signal::Idle,
            Moment::TurnEnded => Signal::Stop,
            Moment::Ended => Signal::End,
            _ => Signal::Other,
        }
    }

    fn new_watch(&self) -> Watch {
        let looked_at = self.at - USUAL_CALL.duration();
        Watch {
            phase: Phase::Unprompted,
            shell: Shell::Unannounced,
            looked_at,
            turn_began_at: looked_at,
            turn: None,
            background: None,
            cursors: BTreeMap::new(),
        }
    }

    /// Where the run woke, which stays its own tree however its agent changes folder.
    fn own_root(&self) -> Option<PathBuf> {
        let root = self.app?.peek(|reader| {
            let maker = runs::maker_at(reader, self.run, Time::MAX)?;
            match maker.and_then(|maker| maker.wake) {
                Some(wake) => Ok(leases::wake(reader, wake)?.place.worktree),
                None => Ok(None),
            }
        });
        // A run that starts again may do so anywhere.
        root.ok()?.filter(|_| !self.signal().is_start())
    }

    fn tool_call(&self, watch: &Watch, own_root: Option<&Path>) -> Option<ToolCall> {
        let call = self.payload.shell_call.as_ref()?;
        let command = Command::read(&call.command);
        let dir = self.dir.join(call.dir.clone().unwrap_or_default());
        // Claude Code reports the folder where the command ended, and it may have begun at home.
        let mut starts = vec![dir.as_path()];
        starts.extend(own_root);
        let reached = places::in_reach(&command, &starts);
        let began_at = match call.duration {
            Some(duration) => watch.looked_at.clamp(self.at - duration - LAG, self.at - duration),
            None => watch.looked_at,
        };
        let earliest = watch.turn_began_at.min(began_at);
        Some(ToolCall { command, reached, dir, began_at, earliest })
    }

    /// The work that may commit after this hook, without a tool call that ends.
    fn background(
        &self,
        watch: &Watch,
        own: Option<&Repository>,
        tool_call: Option<&ToolCall>,
        has_commits: bool,
    ) -> Option<Background> {
        let mut trees = Vec::new();
        let mut until = None;
        if let Some(tasks) = &self.payload.background_tasks {
            for task in tasks {
                match task {
                    BackgroundTask::Subagent => trees.extend(own.cloned()),
                    BackgroundTask::Command(text) => trees.extend(self.trees_to_commit_in(text)),
                }
            }
        } else if let Some(ToolCall { command, reached, .. }) = tool_call
            && self.payload.shell_call.as_ref().is_some_and(|call| call.in_background)
            && command.commits()
            && !has_commits
        {
            trees.clone_from(reached);
            until = Some(self.at + BACKGROUND_LIMIT);
        } else {
            let background = watch.background.clone()?;
            let is_over = background.until.is_some_and(|until| has_commits || until <= self.at);
            return if is_over || self.signal().is_start() { None } else { Some(background) };
        }
        let trees: Vec<PathBuf> = trees.iter().map(|tree| as_text(tree.root())).collect();
        if trees.is_empty() { None } else { Some(Background { trees, until }) }
    }

    /// A server that an agent has left running does not make a person's commits the agent's.
    fn trees_to_commit_in(&self, text: &str) -> Vec<Repository> {
        let command = Command::read(text);
        if command.commits() { places::in_reach(&command, &[self.dir]) } else { Vec::new() }
    }

    fn sighting(&self, seen: Seen, own: Option<&Repository>, deadline: Instant) -> Sighting {
        let Seen { tree, acts } = seen;
        let ids: Vec<String> =
            acts.iter().flat_map(|seen| seen.act.change.new_commits()).cloned().collect();
        let mut commits = self.read_commits(&tree, &ids).unwrap_or_else(|error| {
            tracing::warn!("new commits are left for the next survey to read: {error}");
            Vec::new()
        });
        for commit in &mut commits {
            commit.credit.mask();
        }
        let mut first_commit = None;
        if own.is_none_or(|own| own.common_dir != tree.common_dir) && !self.knows(&tree) {
            first_commit =
                tree.git.clone().until(deadline).first_commit("HEAD").unwrap_or_default();
        }
        Sighting {
            run: self.run.clone(),
            at: self.at,
            root: tree.root().to_string_lossy().into_owned(),
            git_dir: tree.git_dir.to_string_lossy().into_owned(),
            common_dir: tree.common_dir.to_string_lossy().into_owned(),
            first_commit,
            acts,
            commits,
        }
    }

    fn read_commits(&self, tree: &Repository, ids: &[String]) -> Result<Vec<acts::Read>> {
        acts::read(tree, ids, Marks::new(Config::load(self.home)?.get()?)?)
    }

    fn knows(&self, tree: &Repository) -> bool {
        let Some(app) = self.app else { return false };
        matches!(app.peek(|reader| repositories::known(reader, tree)), Ok(Some(_)))
    }
}
