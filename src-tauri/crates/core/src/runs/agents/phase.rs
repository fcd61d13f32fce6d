//! Where a run is in its turn, and how each hook moves it on.

use wakeline_harness::{Background, Details, Moment};

use crate::kernel::prelude::*;
use crate::record::activity::{Activity, State, Wait};
use crate::team::leases::ProcessId;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) enum Phase {
    /// It waits for a prompt.
    #[default]
    Idle,
    Turn,
    /// It waits for a permission or an answer.
    Asking {
        /// The subagent that asked, if one did.
        subagent: Option<String>,
        /// The commands that were running then. Any other shows that the operator has approved.
        commands: Vec<ProcessId>,
    },
    /// The turn is over, and commands run on.
    Commands,
    /// The turn is over, and subagents work on. Their end begins another.
    Subagents,
}

impl Phase {
    /// `wait` counts only in a phase that waits.
    pub fn state(&self, wait: Option<Wait>) -> State {
        match self {
            Phase::Idle | Phase::Asking { .. } => State { activity: Activity::Waiting, wait },
            Phase::Turn | Phase::Commands | Phase::Subagents => {
                State { activity: Activity::Working, wait: None }
            }
        }
    }

    pub fn is_in_turn(&self) -> bool {
        matches!(self, Phase::Turn | Phase::Asking { .. } | Phase::Subagents)
    }

    /// The phase that a hook tells of, or `None` if it tells of none.
    /// `commands` are those that the run's shell is running, where they can be seen.
    pub fn after(
        &self,
        moment: Moment,
        details: &Details,
        commands: Option<&[ProcessId]>,
    ) -> Option<Phase> {
        match moment {
            Moment::Started => Some(Phase::Idle),
            Moment::TurnStarted => Some(Phase::Turn),
            Moment::Progressed => self.after_progress(details.subagent.as_ref()),
            // One prompt may be told of twice, and only the first time says whose it is.
            Moment::Asked
                if matches!(self, Phase::Asking { .. })
                    && commands.is_none()
                    && details.subagent.is_none() =>
            {
                Some(self.clone())
            }
            Moment::Asked => Some(Phase::Asking {
                subagent: details.subagent.clone(),
                commands: commands.unwrap_or_default().to_vec(),
            }),
            Moment::TurnEnded => Some(self.after_turn(details.background, commands)),
            _ => None,
        }
    }

    /// A subagent's work says nothing of the main agent, nor of another's prompt.
    fn after_progress(&self, subagent: Option<&String>) -> Option<Phase> {
        match self {
            Phase::Asking { subagent: asker, .. } if asker.as_ref() == subagent => {
                Some(Phase::Turn)
            }
            Phase::Asking { .. } => None,
            Phase::Turn | Phase::Subagents if subagent.is_some() => Some(self.clone()),
            _ if subagent.is_some() => None,
            _ => Some(Phase::Turn),
        }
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
