//! Gives past runs the commits that their logs show them making.

use std::collections::BTreeMap;

use wakeline_logs::{Agent, CommitCall};

use super::storing::branch_of;
use crate::kernel::prelude::*;
use crate::record::usage::{self, CommittedOn, SessionCommitted};
use crate::sources::credit::{self, LoggedCommit};
use crate::team::peers;

#[derive(Clone)]
pub struct RunsCall {
    pub agent: Agent,
    pub session: String,
    pub peer: PeerId,
    pub call: CommitCall,
}

/// Calls that wait to be looked up in Git, which is asked once for many.
pub type CallsByRepository = BTreeMap<RepositoryId, Vec<RunsCall>>;

pub struct RunsCommit {
    pub repository: RepositoryId,
    made_by: RunsCall,
    commit: LoggedCommit,
}

pub fn look_up(
    call: &Call,
    repository: &RepositoryId,
    calls: &[RunsCall],
) -> Result<Vec<RunsCommit>> {
    let commit_calls: Vec<&CommitCall> = calls.iter().map(|made_by| &made_by.call).collect();
    let mut commits = Vec::new();
    for commit in credit::logged_commits(call, repository, &commit_calls)? {
        let made_by = calls[commit.call].clone();
        commits.push(RunsCommit { repository: repository.clone(), made_by, commit });
    }
    Ok(commits)
}

impl RunsCommit {
    /// Says whether it was new.
    pub fn store(&self, writer: &Writer) -> Result<bool> {
        let RunsCall { agent, session, peer, call } = &self.made_by;
        if peers::is_erased(writer, peer)? {
            return Ok(false);
        }
        let Some(deed) = self.commit.credit(writer, &self.repository, peer)? else {
            return Ok(false);
        };
        let session = usage::session_key(writer, agent.id(), session);
        let branch = branch_of(call.branch.as_deref());
        let link = Draft::new(peer, SessionCommitted { session, deed }, CommittedOn { branch });
        writer.append(link.at(Time::from(call.at).min(writer.now())).by(Id::wakeline()))?;
        Ok(true)
    }
}
