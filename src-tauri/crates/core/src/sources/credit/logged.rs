//! Credit for the commits of a run that no hook saw. A commit is the run's if it was made while
//! one of the run's shell commands ran, and that command holds its subject.

use std::collections::HashSet;

use wakeline_git::{Git, Header, Holders, Repository};
use wakeline_logs::CommitCall;

use super::acts::{self, Read};
use super::credited::accounts_for;
use super::runs::Maker;
use super::{entries, traced};
use crate::kernel::prelude::*;
use crate::sources::commits::Marks;
use crate::sources::worktrees::Pace;
use crate::team::repositories;

/// Git's times are in whole seconds, and an agent may log a call just after it has begun.
const SLACK_SECONDS: i64 = 2;

pub struct LoggedCommit {
    /// The position of the call that made it.
    pub call: usize,
    commit: Read,
}

impl LoggedCommit {
    /// Gives it to the peer, unless it is some run's already.
    pub fn credit(
        &self,
        writer: &Writer,
        repository: &RepositoryId,
        peer: &PeerId,
    ) -> Result<Option<Seq>> {
        if accounts_for(writer, self.commit.id())? {
            return Ok(None);
        }
        traced::forget_refs(writer, repository)?;
        let maker = Maker { peer: peer.clone(), wake: None };
        Ok(Some(entries::credit(writer, repository, &self.commit, &maker)?))
    }
}

/// The commits of these calls that a branch of any known clone still holds.
pub fn logged_commits(
    call: &Call,
    repository: &RepositoryId,
    calls: &[&CommitCall],
) -> Result<Vec<LoggedCommit>> {
    let Some(earliest) = calls.iter().map(|call| call.at).min() else { return Ok(Vec::new()) };
    let mut found = Vec::new();
    // A rebase keeps the subject and the author's time, and the copy is not more work.
    let mut seen = HashSet::new();
    for folder in call.read(|reader| repositories::folders_of(reader, repository))? {
        let Some(clone) = Repository::at_root(Git::at(folder)) else { continue };
        let mut made = Vec::new();
        for header in clone.git.headers_since(earliest.as_second() - SLACK_SECONDS)? {
            if let Some(position) = calls.iter().position(|call| has_made(call, &header)) {
                made.push((position, header));
            }
        }
        let ids: Vec<String> = made.iter().map(|(_, header)| header.id.clone()).collect();
        let reach = clone.git.reach(&ids, Holders::All)?;
        made.retain(|(_, header)| {
            reach.get(&header.id) == Some(&true)
                && seen.insert((header.authored_at, header.subject.clone()))
        });
        let ids: Vec<String> = made.iter().map(|(_, header)| header.id.clone()).collect();
        for commit in acts::read(&clone, &ids, Marks::new(call.setting()?)?)? {
            if let Some((position, _)) = made.iter().find(|(_, header)| header.id == commit.id()) {
                found.push(LoggedCommit { call: *position, commit });
            }
        }
    }
    found.sort_by_key(|logged| logged.commit.credit.committed_at);
    Ok(found)
}

/// Finds out which of the newly credited commits have landed.
pub fn follow_logged(call: &Call, repository: &RepositoryId) -> Result<()> {
    let pace = Pace::patient();
    let _turn = pace.take_turn(call, &repository.to_id())?;
    super::trace(call, repository, &[], pace)?;
    Ok(())
}

fn has_made(call: &CommitCall, header: &Header) -> bool {
    let span = call.at.as_second() - SLACK_SECONDS..=call.until.as_second();
    if !span.contains(&header.authored_at) && !span.contains(&header.committed_at) {
        return false;
    }
    let subject = unquoted(&header.subject);
    !subject.is_empty() && unquoted(&call.input).contains(&subject)
}

/// Letters and digits alone, which no layer of quoting changes.
fn unquoted(text: &str) -> String {
    text.chars().filter(|character| character.is_alphanumeric()).collect()
}
