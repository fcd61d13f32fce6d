//! What a run's hooks remember from one to the next: whether it is in a turn, and how far they have read.

use std::collections::BTreeMap;
use std::path::PathBuf;

use wakeline_git::{Move, Repository};

use super::super::fits::Fit;
use super::super::runs::digest;
use crate::kernel::prelude::*;

#[derive(Clone, Serialize, Deserialize)]
pub struct Watch {
    pub phase: Phase,
    pub shell: Shell,
    pub looked_at: Time,
    pub turn_began_at: Time,
    /// The harness's id for the turn, if it has one.
    pub turn: Option<String>,
    pub background: Option<Background>,
    /// By the digest of a work tree's Git folder.
    pub cursors: BTreeMap<String, Cursor>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Phase {
    Unprompted,
    /// A permission prompt is inside a turn too.
    InTurn,
    /// For a prompt, or for the answer to a question.
    Waiting,
}

/// Whether the run could commit with no hook to tell of it, as when it is killed or interrupted.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Shell {
    /// None of its hooks has come before a command.
    Unannounced,
    /// A command that commits has started, and has not returned.
    Committing,
    NotCommitting,
}

/// What a hook says about turns.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Signal {
    Start,
    /// A start in place of a conversation that was cleared.
    Clear,
    Prompt,
    Work,
    Question,
    Stop,
    /// The harness has noticed that nothing has happened for a while.
    Idle,
    End,
    Other,
}

/// Work that may commit after its turn has ended.
#[derive(Clone, Serialize, Deserialize)]
pub struct Background {
    /// The roots of the work trees that it reaches.
    pub trees: Vec<PathBuf>,
    /// For a harness that does not say when such work ends: it is taken to end then, or with its first commit.
    pub until: Option<Time>,
}

/// The last move of a reflog that the run's hooks have seen.
#[derive(Clone, Serialize, Deserialize)]
pub struct Cursor {
    pub stamp: String,
    number: usize,
    /// None if the log was empty.
    digest: Option<String>,
}

impl Phase {
    /// The fit of what was committed in the run's tree between the last hook and this one.
    pub fn fit_until(self, signal: Signal, shell: Shell) -> Fit {
        match (self, signal) {
            // A turn that ends with no hook was interrupted, and its tool calls have all been seen.
            (_, Signal::Prompt | Signal::Idle) => Fit::Waiting,
            (_, Signal::End) if shell == Shell::NotCommitting => Fit::Waiting,
            // Even at a stop: a turn with no prompt and no tool call follows a person's own `!` command.
            (Phase::Waiting, _) => Fit::Waiting,
            (Phase::Unprompted | Phase::InTurn, _) => Fit::Present,
        }
    }

    pub fn after(self, signal: Signal) -> Phase {
        match signal {
            Signal::Start => Phase::Unprompted,
            Signal::Prompt | Signal::Work => Phase::InTurn,
            Signal::Clear | Signal::Question | Signal::Stop | Signal::Idle | Signal::End => {
                Phase::Waiting
            }
            Signal::Other => self,
        }
    }
}

impl Signal {
    pub fn is_start(self) -> bool {
        matches!(self, Signal::Start | Signal::Clear)
    }

    /// Whether no command of an earlier moment can still be running, but in the background.
    pub fn is_between_turns(self) -> bool {
        !matches!(self, Signal::Work | Signal::Question | Signal::Other)
    }
}

impl Watch {
    pub fn cursor(&self, tree: &Repository) -> Option<&Cursor> {
        self.cursors.get(&cursor_key(tree))
    }

    /// The index of the first of a tree's moves that no hook of the run has seen.
    pub fn first_unseen(&self, tree: &Repository, moves: &[Move]) -> usize {
        if let Some(cursor) = self.cursor(tree)
            && let Some(unseen) = cursor.first_unseen(moves)
        {
            return unseen;
        }
        let looked_at = self.looked_at.millis() / 1000;
        moves.iter().rposition(|moved| moved.at < looked_at).map_or(0, |seen| seen + 1)
    }

    pub fn background_trees(&self, now: Time) -> &[PathBuf] {
        match &self.background {
            Some(background) if background.until.is_none_or(|until| now < until) => {
                &background.trees
            }
            _ => &[],
        }
    }

    /// Whether the run may have committed in its own tree since its last hook. If it ran a script that
    /// did, the hook after the script will say so.
    pub fn is_at_work(&self, tree: &Repository, now: Time) -> bool {
        (self.phase != Phase::Waiting && self.shell != Shell::NotCommitting)
            || self.background_trees(now).iter().any(|root| root == tree.root())
    }
}

pub fn cursor_key(tree: &Repository) -> String {
    digest(&tree.root().to_string_lossy())
}

impl Cursor {
    pub fn after(moves: &[Move], stamp: String) -> Cursor {
        let number = moves.last().map_or(0, |last| last.number);
        Cursor { stamp, number, digest: moves.last().map(digest_of) }
    }

    /// None if Git no longer has the move.
    fn first_unseen(&self, moves: &[Move]) -> Option<usize> {
        let Some(digest) = &self.digest else { return Some(0) };
        let is_same = |moved: &Move| digest_of(moved) == *digest;
        let in_place = moves.iter().position(|moved| moved.number == self.number && is_same(moved));
        let seen = in_place.or_else(|| moves.iter().rposition(is_same))?;
        Some(seen + 1)
    }
}

fn digest_of(moved: &Move) -> String {
    digest(&format!("{} {} {}", moved.commit, moved.at, moved.message))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The fit of a commit that was made just before the last of these hooks.
    fn fit_before_last(signals: &[Signal]) -> Fit {
        let (last, earlier) = signals.split_last().unwrap();
        let mut phase = Phase::Unprompted;
        for signal in earlier {
            phase = phase.after(*signal);
        }
        phase.fit_until(*last, Shell::Unannounced)
    }

    #[test]
    fn a_run_is_present_in_a_turn_and_in_a_wake_without_turns() {
        use Signal::*;
        assert_eq!(fit_before_last(&[Start, Prompt, Work, Other, Stop]), Fit::Present);
        assert_eq!(fit_before_last(&[Start, Prompt, End]), Fit::Present);
        assert_eq!(fit_before_last(&[Start, End]), Fit::Present);
    }

    #[test]
    fn a_run_waits_before_a_prompt_and_after_its_last_turn() {
        use Signal::*;
        assert_eq!(fit_before_last(&[Start, Prompt]), Fit::Waiting);
        assert_eq!(fit_before_last(&[Start, Prompt, Stop, Idle]), Fit::Waiting);
        assert_eq!(fit_before_last(&[Start, Prompt, Stop, Other, End]), Fit::Waiting);
        assert_eq!(fit_before_last(&[Start, Prompt, Work, Prompt]), Fit::Waiting);
        assert_eq!(fit_before_last(&[Start, Prompt, Stop, Stop]), Fit::Waiting);
        assert_eq!(fit_before_last(&[Clear, End]), Fit::Waiting);
        assert_eq!(fit_before_last(&[Start, Prompt, Question, Other, Work]), Fit::Waiting);
    }

    #[test]
    fn a_cursor_finds_its_move_among_equal_ones_and_after_an_expiry() {
        let moved = |number, commit: &str| Move {
            commit: commit.into(),
            at: 0,
            email: String::new(),
            message: String::new(),
            number,
        };
        let moves = [moved(0, "a"), moved(1, "b"), moved(2, "c"), moved(3, "b")];
        let cursor = Cursor::after(&moves[..2], String::new());
        assert_eq!(cursor.first_unseen(&moves), Some(2));
        assert_eq!(cursor.first_unseen(&[moved(0, "b"), moved(1, "c")]), Some(1));
        assert_eq!(cursor.first_unseen(&[moved(0, "c")]), None);
    }
}
