//! Plays the ten agents' shifts side by side, through the hooks that their harnesses would send.

use std::collections::HashMap;

use serde_json::json;
use wakeline_harness::{PlanChange, Said, Stop, Todo, TodoStatus};

use super::project::WorkTree;
use super::shifts::{Outcome, SHIFTS, Shift, Turn};
use super::stage::{Actor, Stage};
use crate::kernel::Result;

/// The lease of the agent that crashes runs out this long after its last hook.
const SHORT_LEASE: &str = "25m";

pub struct Night<'s> {
    stage: &'s Stage,
    trees: HashMap<&'static str, WorkTree<'s>>,
    awake: HashMap<&'static str, Actor<'s>>,
    /// The next minute to play, counted back from now.
    minute: i64,
}

impl<'s> Night<'s> {
    /// Gives each agent a work tree of `shop`. Nothing happens until `minutes_ago`.
    pub fn prepare(stage: &'s Stage, shop: &WorkTree<'s>, minutes_ago: i64) -> Result<Night<'s>> {
        let mut trees = HashMap::new();
        for shift in SHIFTS {
            let tree = shop.branch(shift.branch)?;
            let adopt = json!({"peer": shift.peer, "dir": tree.path});
            stage.operator().run("worktree.adopt", adopt)?;
            trees.insert(shift.peer, tree);
        }
        Ok(Night { stage, trees, awake: HashMap::new(), minute: minutes_ago })
    }

    /// Plays on, and leaves the clock at that minute.
    pub fn until(&mut self, minutes_ago: i64) -> Result<&Night<'s>> {
        while self.minute >= minutes_ago {
            self.stage.ago(self.minute);
            for shift in SHIFTS {
                self.play_minute(shift)?;
            }
            self.minute -= 1;
        }
        Ok(self)
    }

    /// An agent whose shift has begun.
    pub fn agent(&self, peer: &str) -> &Actor<'s> {
        &self.awake[peer]
    }

    fn play_minute(&mut self, shift: &Shift) -> Result<()> {
        for (index, &Turn(began, minutes, file, subject)) in shift.turns.iter().enumerate() {
            if self.minute == began {
                self.begin_turn(shift, index)?;
            } else if self.minute == began - minutes + 1 {
                self.trees[shift.peer].commit(file, subject)?;
            } else if self.minute == began - minutes {
                self.end_turn(shift, Stop::Finished, Some(&format!("Committed: {subject}.")))?;
            }
        }
        let (began, outcome) = &shift.last_turn;
        if self.minute == *began {
            self.begin_turn(shift, shift.turns.len())?;
        }
        match *outcome {
            Outcome::Permission(at, command) if self.minute == at => {
                let stop = Some(Stop::Permission(Some(command.to_owned())));
                let said = Said { stop, ..Said::default() };
                self.agent(shift.peer).hook("PermissionRequest", said)?;
            }
            Outcome::Answer(at, answer) if self.minute == at => {
                self.end_turn(shift, Stop::Finished, Some(answer))?;
            }
            Outcome::Error(at, error) if self.minute == at => {
                self.end_turn(shift, Stop::Error(Some(error.to_owned())), None)?;
            }
            Outcome::Crash(file) if self.minute == *began => {
                self.trees[shift.peer].write(file, "Half done")?;
            }
            Outcome::Silent(at, step) if self.minute == at => self.take_step(shift, step)?,
            Outcome::Working(step) if self.minute == 1 => self.take_step(shift, step)?,
            _ => return Ok(()),
        }
        self.stage.operator().run("survey", json!({"peer": shift.peer}))?;
        Ok(())
    }

    fn begin_turn(&mut self, shift: &Shift, index: usize) -> Result<()> {
        let mut prompt = "Continue";
        if index == 0 {
            let will_crash = matches!(shift.last_turn.1, Outcome::Crash(_));
            let ttl = if will_crash { SHORT_LEASE } else { "1d" };
            let agent =
                self.stage.wake_in(&self.trees[shift.peer], shift.peer, shift.model, ttl)?;
            self.awake.insert(shift.peer, agent);
            prompt = shift.task;
        }
        let agent = self.agent(shift.peer);
        let said = Said { prompt: Some(prompt.to_owned()), ..Said::default() };
        agent.hook("UserPromptSubmit", said)?;
        if !shift.plan.is_empty() {
            let said = Said { plan: Some(plan_at(shift, index)), ..Said::default() };
            agent.hook("PostToolUse", said)?;
        }
        // As uneven as real turns are, and the same each time.
        let responses = 20 + (self.minute * 7 + shift.task.len() as i64) % 25;
        self.stage.spend(shift.peer, shift.model, shift.branch, responses)
    }

    fn take_step(&self, shift: &Shift, step: &str) -> Result<()> {
        let said = Said { step: Some(step.to_owned()), ..Said::default() };
        self.agent(shift.peer).hook("PostToolUse", said)
    }

    fn end_turn(&self, shift: &Shift, stop: Stop, answer: Option<&str>) -> Result<()> {
        let event = if stop == Stop::Finished { "Stop" } else { "StopFailure" };
        let said = Said { stop: Some(stop), answer: answer.map(str::to_owned), ..Said::default() };
        self.agent(shift.peer).hook(event, said)
    }
}

/// The last step is never reached.
fn plan_at(shift: &Shift, turn: usize) -> PlanChange {
    let present = turn.min(shift.plan.len().saturating_sub(2));
    let mut todos = Vec::new();
    for (index, step) in shift.plan.iter().enumerate() {
        let status = match index.cmp(&present) {
            std::cmp::Ordering::Less => TodoStatus::Completed,
            std::cmp::Ordering::Equal => TodoStatus::InProgress,
            std::cmp::Ordering::Greater => TodoStatus::Pending,
        };
        todos.push(Todo { text: step.to_string(), status });
    }
    PlanChange::Whole(todos)
}
