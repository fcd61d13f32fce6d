//! Where a run is in its turn, and how each hook moves it on.

use wakeline_harness::{Background, Details, Moment};

use super::hook::Hook;
use super::requests::Requests;
use crate::kernel::prelude::*;
use crate::record::activity::{Activity, State, Wait, WaitReason};
use crate::team::leases::ProcessId;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) enum Phase {
    /// It waits for a prompt.
    #[default]
    Idle,
    Turn,
    /// It waits for a permission or an answer.
    Asking {
        requests: Requests,
        /// The commands that were running then. Any other shows that the operator has approved.
        commands: Vec<ProcessId>,
    },
    /// The turn is over, and commands run on.
    Commands,
    /// The turn is over, and subagents work on. Their end begins another.
    Subagents,
}

impl Phase {
    /// `wait` counts only in a phase that waits. A server that an agent has left running must not
    /// hide that its turn ended on a question or an error, or was interrupted.
    pub fn state(&self, wait: Option<Wait>) -> State {
        let needs_operator = wait.is_some_and(|wait| wait.reason != WaitReason::Finished);
        match self {
            Phase::Idle | Phase::Asking { .. } => State { activity: Activity::Waiting, wait },
            Phase::Commands | Phase::Subagents if needs_operator => {
                State { activity: Activity::Waiting, wait }
            }
            Phase::Turn | Phase::Commands | Phase::Subagents => {
                State { activity: Activity::Working, wait: None }
            }
        }
    }

    pub fn is_in_turn(&self) -> bool {
        matches!(self, Phase::Turn | Phase::Asking { .. } | Phase::Subagents)
    }

    /// Asks for as long as any request is left.
    pub fn asking(requests: Requests, commands: &[ProcessId]) -> Phase {
        if requests.is_empty() {
            return Phase::Turn;
        }
        Phase::Asking { requests, commands: commands.to_vec() }
    }

    /// The phase that a hook tells of, or `None` if it tells of none.
    pub fn after(&self, hook: &Hook) -> Option<Phase> {
        match hook.moment {
            Moment::Started => Some(Phase::Idle),
            Moment::TurnStarted => Some(Phase::Turn),
            Moment::Progressed => self.after_progress(&hook.details),
            Moment::Asked => Some(self.after_request(hook)),
            Moment::TurnEnded => {
                Some(self.after_turn(hook.details.background, hook.commands.as_deref()))
            }
            _ => None,
        }
    }

    fn after_request(&self, hook: &Hook) -> Phase {
        let names_nothing = hook.details.call.is_none() && hook.details.subagent.is_none();
        let mut requests = match self {
            // One prompt may be told of twice, and only the first time says whose it is.
            Phase::Asking { .. } if names_nothing => return self.clone(),
            Phase::Asking { requests, .. } => requests.clone(),
            _ => Requests::default(),
        };
        requests.add(&hook.details, hook.fired_at);
        Phase::asking(requests, hook.commands.as_deref().unwrap_or_default())
    }

    /// A subagent's work says nothing of the main agent.
    fn after_progress(&self, details: &Details) -> Option<Phase> {
        let is_subagent = details.subagent.is_some();
        match self {
            Phase::Asking { requests, commands } => {
                let mut left = requests.clone();
                left.settle(details);
                if left == *requests { None } else { Some(Phase::asking(left, commands)) }
            }
            Phase::Turn | Phase::Subagents if is_subagent => Some(self.clone()),
            _ if is_subagent => None,
            _ => Some(Phase::Turn),
        }
    }

    pub fn after_newest_is_answered(&self) -> Phase {
        let Phase::Asking { requests, commands } = self else { return Phase::Turn };
        let mut left = requests.clone();
        left.drop_newest();
        Phase::asking(left, commands)
    }

    pub fn after_turn(&self, said: Option<Background>, commands: Option<&[ProcessId]>) -> Phase {
        match (said, commands) {
            (Some(Background::Subagents), _) => Phase::Subagents,
            (Some(Background::Commands), _) | (None, Some([_, ..])) => Phase::Commands,
            // A reminder that the turn is over says nothing of what runs on.
            (None, None) if matches!(self, Phase::Commands | Phase::Subagents) => self.clone(),
            _ => Phase::Idle,
        }
    }
}
