//! What was done to commits in a work tree, with enough of each commit to credit it when the tree is gone.

use wakeline_git::{Git, Header, Move, Repository, Step, StepKind};

use super::Carrier;
use super::matching::Candidate;
use crate::kernel::prelude::*;
use crate::record::deeds::PatchFingerprint;
use crate::sources::commits::{self, Credit, Marks};

/// How many moves of a reflog, and how many commits of a rebase, are read.
pub const MOVES: usize = 1000;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Act {
    /// In seconds since 1970. It never decreases along one reflog, whatever the clock did.
    pub at: i64,
    /// The number of its first move.
    pub number: usize,
    pub change: Change,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Change {
    /// `undone` holds the commits that a reset took off the branch before.
    Made {
        commit: String,
        undone: Vec<String>,
        follows_reset: bool,
    },
    Amended {
        old: String,
        commit: String,
    },
    /// jj replaced earlier versions of one change.
    Evolved {
        old: Vec<String>,
        commit: String,
    },
    Rebased {
        old: Vec<String>,
        new: Vec<String>,
        squashed: bool,
    },
}

impl Change {
    pub fn made(commit: String) -> Change {
        Change::Made { commit, undone: Vec::new(), follows_reset: false }
    }

    /// The commit that someone made by hand, and may be credited with.
    pub fn handmade(&self) -> Option<&String> {
        match self {
            Change::Made { commit, .. } | Change::Amended { commit, .. } => Some(commit),
            Change::Evolved { .. } | Change::Rebased { .. } => None,
        }
    }

    pub fn new_commits(&self) -> &[String] {
        match self {
            Change::Made { commit, .. }
            | Change::Amended { commit, .. }
            | Change::Evolved { commit, .. } => std::slice::from_ref(commit),
            Change::Rebased { new, .. } => new,
        }
    }
}

/// The acts of one of the steps in `moves`.
pub fn of_step(git: &Git, moves: &[Move], step: &Step) -> Result<Vec<Act>> {
    let changes = match &step.kind {
        StepKind::Made { commit, reset_from, follows_reset } => {
            let mut undone = Vec::new();
            if !reset_from.is_empty() {
                undone = git.commits_beyond(&[commit], reset_from, MOVES)?;
            }
            vec![Change::Made { commit: (*commit).into(), undone, follows_reset: *follows_reset }]
        }
        StepKind::Amended { old, new } => {
            vec![Change::Amended { old: (*old).into(), commit: (*new).into() }]
        }
        StepKind::Rebased { before, onto, after, squashed } => vec![Change::Rebased {
            old: git.commits_beyond(&[after], &[before], MOVES)?,
            new: git.commits_beyond(&[onto, before], &[after], MOVES)?,
            squashed: *squashed,
        }],
        StepKind::Exported { earlier, after } => {
            let old = git.headers_beyond(&[after], earlier, MOVES)?;
            let new = git.headers_beyond(earlier, &[after], MOVES)?;
            let since = moves[step.first.saturating_sub(1)].at;
            changes_by_jj(&old, new, &moves[step.first].email, since)
        }
    };
    let at = moves[..=step.first].iter().map(|moved| moved.at).max().unwrap_or_default();
    let number = moves[step.first].number;
    Ok(changes.into_iter().map(|change| Act { at, number, change }).collect())
}

/// jj's moves do not say why `HEAD` moved. A commit that it newly leads to was made here if jj wrote
/// it, under this user's address, since the move before.
fn changes_by_jj(old: &[Header], new: Vec<Header>, email: &str, since: i64) -> Vec<Change> {
    let mut changes = Vec::new();
    for header in new {
        if header.change.is_none() {
            continue;
        }
        let versions = old.iter().filter(|earlier| earlier.change == header.change);
        let versions: Vec<String> = versions.map(|earlier| earlier.id.clone()).collect();
        if !versions.is_empty() {
            changes.push(Change::Evolved { old: versions, commit: header.id });
        } else if header.committer == email && header.committed_at >= since {
            changes.push(Change::made(header.id));
        }
    }
    changes
}

/// A commit as it was read.
#[derive(Serialize, Deserialize)]
pub struct Read {
    pub credit: Credit,
    pub fingerprint: PatchFingerprint,
}

impl Read {
    pub fn id(&self) -> &str {
        &self.credit.body.commit
    }

    pub fn carrier(&self) -> Carrier {
        Carrier { commit: self.id().into(), print: self.fingerprint.sampled() }
    }

    pub fn candidate(&self) -> Candidate<'_> {
        Candidate { body: &self.credit.body, fingerprint: &self.fingerprint }
    }
}

/// Those of these commits that the repository still has.
pub fn read(repository: &Repository, ids: &[String], marks: Marks) -> Result<Vec<Read>> {
    let ids = repository.git.existing(ids)?;
    if ids.is_empty() {
        return Ok(Vec::new());
    }
    let credits = commits::stream(repository, &ids, marks)?.collect::<Result<_>>()?;
    with_fingerprints(repository, credits)
}

pub fn with_fingerprints(repository: &Repository, credits: Vec<Credit>) -> Result<Vec<Read>> {
    if credits.is_empty() {
        return Ok(Vec::new());
    }
    let ids: Vec<String> = credits.iter().map(|credit| credit.body.commit.clone()).collect();
    let patches = repository.git.patches(&ids)?;
    let mut fingerprints = PatchFingerprint::of_each(&patches);
    let mut commits = Vec::new();
    for credit in credits {
        let mut fingerprint = fingerprints.remove(credit.body.commit.as_str()).unwrap_or_default();
        fingerprint.authored_at = credit.at.millis() / 1000;
        fingerprint.committed_at = credit.committed_at;
        commits.push(Read { credit, fingerprint });
    }
    Ok(commits)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn header(id: &str, change: Option<&str>, committer: &str, committed_at: i64) -> Header {
        let change = change.map(str::to_owned);
        let committer = committer.to_owned();
        Header { id: id.into(), committer, committed_at, change, ..Header::default() }
    }

    #[test]
    fn jj_made_only_its_users_new_changes() {
        let old = [header("old", Some("k"), "me", 1)];
        let new = vec![
            header("by-git", None, "me", 9),
            header("fetched", Some("l"), "another", 9),
            header("long-ago", Some("m"), "me", 1),
            header("rewritten", Some("k"), "me", 9),
            header("new", Some("n"), "me", 9),
        ];
        let evolved = Change::Evolved { old: vec!["old".into()], commit: "rewritten".into() };
        assert_eq!(changes_by_jj(&old, new, "me", 5), [evolved, Change::made("new".into())]);
    }
}
