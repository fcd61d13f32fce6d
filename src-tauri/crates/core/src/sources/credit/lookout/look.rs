//! One hook's reading of the reflogs, and the fit of each step that it finds there.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Instant;

use wakeline_git::{Move, Repository, Step, StepKind, steps};

use super::super::acts::{self, Act, Change, MOVES};
use super::super::fits::Fit;
use super::command::{Command, Prospect};
use super::files::SeenAct;
use super::places;
use super::watch::{Cursor, Watch, cursor_key};
use crate::kernel::prelude::*;

/// A shell command that has just returned.
pub struct ToolCall {
    pub command: Command,
    pub reached: Vec<Repository>,
    pub dir: PathBuf,
    pub began_at: Time,
    /// Calls run side by side, so one that names a commit may have begun as early as this.
    pub earliest: Time,
}

/// The acts in one work tree that a hook has something to say about.
pub struct Seen {
    pub tree: Repository,
    pub acts: Vec<SeenAct>,
}

pub struct Look {
    logs: Vec<Log>,
    /// The followed trees in which nothing has happened. Most hooks read no reflog at all.
    unchanged: Vec<Repository>,
    deadline: Instant,
}

struct Log {
    tree: Repository,
    stamp: String,
    moves: Vec<Move>,
    /// The first move that no hook of the run has seen, if its hooks follow this tree.
    first_unseen: Option<usize>,
    /// The fit of each step that matters, by the index of its last move.
    fits: BTreeMap<usize, Fit>,
    /// Commits from a work tree that is gone.
    orphans: Vec<Act>,
}

impl Log {
    fn is_new(&self, step: &Step, began_at: Time) -> bool {
        match self.first_unseen {
            Some(first_unseen) => step.last >= first_unseen,
            None => self.moves[step.last].at >= seconds(began_at),
        }
    }
}

impl Look {
    pub fn new(deadline: Instant) -> Look {
        Look { logs: Vec::new(), unchanged: Vec::new(), deadline }
    }

    /// Gives a fit to all that has happened in a tree since the run's last hook.
    pub fn follow(&mut self, tree: &Repository, watch: &Watch, fit: Fit) -> Result<()> {
        if watch.cursor(tree).is_some_and(|cursor| cursor.stamp == tree.reflog_stamp()) {
            self.unchanged.push(tree.clone());
            return Ok(());
        }
        let log = self.log(tree)?;
        let first_unseen = watch.first_unseen(tree, &log.moves);
        log.first_unseen = Some(first_unseen);
        for step in steps(&log.moves) {
            if step.last >= first_unseen {
                log.fits.insert(step.last, fit);
            }
        }
        Ok(())
    }

    /// Finds the commits that a tool call made, in whichever tree.
    pub fn follow_tool_call(&mut self, call: &ToolCall) -> Result<()> {
        let command = &call.command;
        let mut found = self.search(call, &call.reached)?;
        // Codex does not report the folder that it ran a command in.
        if command.commits() && (command.roams || found == 0) {
            found = self.search(call, &places::nearby(&call.reached, &call.dir))?;
        }
        if command.removes && found < command.most_commits() {
            self.find_orphans(call)?;
        }
        Ok(())
    }

    /// Adds these trees to those that were read, and counts the call's commits in all of them.
    fn search(&mut self, call: &ToolCall, trees: &[Repository]) -> Result<usize> {
        for tree in trees {
            if !places::holds(&self.unchanged, tree) {
                self.log(tree)?;
            } else if call.command.commits() {
                self.log(tree)?.first_unseen = Some(usize::MAX);
            }
        }
        let mut recent = Vec::new();
        for (log_index, log) in self.logs.iter_mut().enumerate() {
            let is_in_reach = places::holds(&call.reached, &log.tree);
            for step in steps(&log.moves) {
                let at = log.moves[step.last].at;
                let is_new = log.is_new(&step, call.began_at);
                if let StepKind::Rebased { .. } = step.kind {
                    if is_new && is_in_reach && call.command.rebases {
                        log.fits.insert(step.last, Fit::Ran);
                    }
                } else if is_new || at >= seconds(call.earliest) {
                    recent.push(Recent { at, log_index, last: step.last, is_new, is_in_reach });
                }
            }
        }
        recent.sort_by_key(|step| step.at);
        let mut prospects = Vec::new();
        for step in &recent {
            let subject = self.logs[step.log_index].moves[step.last].subject();
            prospects.push(Prospect {
                subject,
                is_new: step.is_new,
                is_in_reach: step.is_in_reach,
            });
        }
        let mut found = 0;
        for (step, fit) in recent.iter().zip(call.command.fits(&prospects)) {
            if let Some(fit) = fit {
                self.logs[step.log_index].fits.insert(step.last, fit);
                found += 1;
            }
        }
        Ok(found)
    }

    /// One command may commit, merge and remove the tree. Its commits are then known by their subjects.
    fn find_orphans(&mut self, call: &ToolCall) -> Result<()> {
        let mut searched = Vec::new();
        for log in &mut self.logs {
            if searched.contains(&log.tree.common_dir) {
                continue;
            }
            searched.push(log.tree.common_dir.clone());
            let still_logged = commits_made_in(&log.tree.relatives())?;
            for header in log.tree.git.headers_since(seconds(call.began_at))? {
                if call.command.names(&header.subject) && !still_logged.contains(&header.id) {
                    let change = Change::made(header.id);
                    log.orphans.push(Act { at: header.committed_at, number: 0, change });
                }
            }
        }
        Ok(())
    }

    pub fn seen(&self) -> Result<Vec<Seen>> {
        let mut all_seen = Vec::new();
        for log in &self.logs {
            let mut acts = Vec::new();
            for act in &log.orphans {
                acts.push(SeenAct { act: act.clone(), fit: Fit::Ran });
            }
            for step in steps(&log.moves) {
                let Some(&fit) = log.fits.get(&step.last) else { continue };
                for act in acts::of_step(&log.tree.git, &log.moves, &step)? {
                    acts.push(SeenAct { act, fit });
                }
            }
            if !acts.is_empty() {
                all_seen.push(Seen { tree: log.tree.clone(), acts });
            }
        }
        Ok(all_seen)
    }

    /// Where the next hook goes on reading these trees.
    pub fn cursors(
        &mut self,
        trees: &[Repository],
        watch: &Watch,
    ) -> Result<BTreeMap<String, Cursor>> {
        let mut cursors = BTreeMap::new();
        for tree in trees {
            let cursor = match watch.cursor(tree) {
                Some(cursor) if places::holds(&self.unchanged, tree) => cursor.clone(),
                _ => {
                    let log = self.log(tree)?;
                    Cursor::after(&log.moves, log.stamp.clone())
                }
            };
            cursors.insert(cursor_key(tree), cursor);
        }
        Ok(cursors)
    }

    /// Each reflog is read once, so that a cursor passes nothing that was not looked at.
    fn log(&mut self, tree: &Repository) -> Result<&mut Log> {
        let known = self.logs.iter().position(|log| log.tree.root() == tree.root());
        let index = known.unwrap_or(self.logs.len());
        if known.is_none() {
            let tree = Repository { git: tree.git.clone().until(self.deadline), ..tree.clone() };
            self.logs.push(Log {
                stamp: tree.reflog_stamp(),
                moves: tree.moves(MOVES)?,
                tree,
                first_unseen: None,
                fits: BTreeMap::new(),
                orphans: Vec::new(),
            });
        }
        Ok(&mut self.logs[index])
    }
}

/// A step that a tool call may have made.
struct Recent {
    at: i64,
    log_index: usize,
    last: usize,
    is_new: bool,
    is_in_reach: bool,
}

fn commits_made_in(trees: &[Repository]) -> Result<Vec<String>> {
    let mut commits = Vec::new();
    for tree in trees {
        let moves = tree.moves(MOVES)?;
        for step in steps(&moves) {
            commits.push(moves[step.last].commit.clone());
        }
    }
    Ok(commits)
}

fn seconds(time: Time) -> i64 {
    time.millis() / 1000
}
