//! What a hook leaves to another process, so that its agent does not wait for it.

use super::{Hook, LiveLog, run};
use crate::kernel::prelude::*;
use crate::kernel::{Progress, Wakeline};
use crate::sources::survey::{self, Checking};
use crate::sources::worktrees;

#[derive(Serialize, Deserialize)]
pub enum FollowUp {
    /// The trail was locked, or the home was being brought up to date.
    Retry(Box<Hook>),
    /// Credits the wake's commits and makes its claims.
    Survey { wake: WakeId, with_checks: bool },
    /// Looks whether the files that the wake has edited are also changed in another work tree.
    Overlaps { wake: WakeId },
    /// Counts the tokens in the run's log, and then does the rest.
    Usage { log: LiveLog, then: Option<Box<FollowUp>> },
}

impl FollowUp {
    /// `token` is the one that the hook was given.
    pub fn run(self, app: &Wakeline, token: Option<String>) -> Result<()> {
        match self {
            FollowUp::Retry(mut hook) => {
                // Its answer is long gone, so a self-view or a message stays owed to the next hook.
                hook.injects = false;
                hook.prolongs = false;
                hook.arrival.token = token;
                match hook.hear_late(app)? {
                    Some(next) => next.run(app, None),
                    None => Ok(()),
                }
            }
            FollowUp::Usage { log, then } => {
                // The next turn or import reads it again, so a failure need not stop the rest.
                let counted = app.unattended(&Progress::default(), |call| log.count(call));
                if let Some(next) = then {
                    next.run(app, token)?;
                }
                counted
            }
            FollowUp::Overlaps { wake } => {
                app.unattended(&Progress::default(), |call| survey::find_overlaps(call, wake))
            }
            FollowUp::Survey { wake, with_checks } => {
                let checking = if with_checks { Checking::Outdated } else { Checking::None };
                app.unattended(&Progress::default(), |call| survey_wake(call, wake, checking))
            }
        }
    }
}

fn survey_wake(call: &Call, wake: WakeId, checking: Checking) -> Result<()> {
    // Git was too slow for the start hook, whose self-view lacks where the last wake stopped.
    if !call.read(|reader| worktrees::unread_before(reader, wake))?.is_empty() {
        survey::survey(call, wake, Checking::None)?;
        call.write(|writer| run::brief_again(writer, wake))?;
    }
    survey::survey(call, wake, checking)
}
