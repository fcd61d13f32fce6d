//! Claude Code tells of a prompt when it is typed, also in mid-turn. The model gets such a prompt
//! after its next tool call, or else in a turn of its own, whose beginning no hook tells of.

use wakeline_harness::{Harness, Moment, Stop};

use super::hook::Hook;
use crate::kernel::prelude::*;

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct TypedAhead {
    /// The harness's id for the turn under way.
    turn: Option<String>,
    is_waiting: bool,
}

impl TypedAhead {
    /// Returns whether this hook ends a turn, and a prompt that waited begins the next.
    pub fn follow(&mut self, hook: &Hook) -> bool {
        let is_claude = hook.arrival.harness == Some(Harness::ClaudeCode);
        if !is_claude || hook.details.turn.is_none() || hook.details.subagent.is_some() {
            return false;
        }
        let is_same_turn = self.turn == hook.details.turn;
        let was_waiting = self.is_waiting && is_same_turn;
        match hook.moment {
            Moment::TurnStarted => self.is_waiting = is_same_turn,
            Moment::Progressed => self.is_waiting = false,
            Moment::TurnEnded => {
                *self = TypedAhead::default();
                return was_waiting && hook.said.stop == Some(Stop::Finished);
            }
            _ => return false,
        }
        self.turn.clone_from(&hook.details.turn);
        false
    }
}
