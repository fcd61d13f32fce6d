//! `changes`: a peer's branch or one commit as a diff. It is read from Git, and nothing is stored.

mod files;
mod target;

use std::time::{Duration, Instant};

pub use files::FileChange;

use crate::contract::Who;
use crate::kernel::prelude::*;
use target::{BranchTarget, CommitTarget};

/// How long Git may take in all.
const GIT_LIMIT: Duration = Duration::from_secs(20);

pub struct ChangeViews;

impl Concept for ChangeViews {
    fn operations(&self) -> Vec<OperationInfo> {
        operations![ShowChanges]
    }
}

/// Show what a peer's branch changes, or one commit, as a diff
#[derive(Args, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ShowChanges {
    /// The peer whose branch to compare with its base branch
    #[arg(required_unless_present = "commit")]
    pub peer: Option<String>,
    /// One commit instead, by its number in `deeds` or `feed`
    #[arg(long, value_name = "SEQ", conflicts_with = "peer")]
    pub commit: Option<Seq>,
    /// Only this file, with more of a long diff
    #[arg(long, value_name = "PATH")]
    pub file: Option<String>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ChangeSet {
    pub peer: Who,
    /// Null for a commit.
    pub branch: Option<ChangedBranch>,
    /// Null for a branch.
    pub commit: Option<ShownCommit>,
    /// What is committed.
    pub files: Vec<FileChange>,
    pub files_omitted: usize,
    /// What a branch's work tree holds beyond its last commit, untracked files too.
    pub uncommitted: Vec<FileChange>,
    pub uncommitted_omitted: usize,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ChangedBranch {
    pub name: String,
    pub base: String,
    /// How many commits the base lacks.
    pub ahead: usize,
}

#[derive(Serialize, JsonSchema)]
pub struct ShownCommit {
    pub id: String,
    pub at: Time,
    pub message: String,
    /// Why Git could not show it. Its files are then those that the trail names.
    pub unreadable: Option<String>,
}

impl Operation for ShowChanges {
    const NAME: &str = "changes";
    // The trail holds no source code, so being let in to read it does not cover this.
    const ACCESS: Access = Access::Operator;
    const EXAMPLE: &str = "changes heron";
    type Data = ChangeSet;

    fn run(self, call: &Call) -> Result<ChangeSet> {
        let deadline = Instant::now() + GIT_LIMIT;
        let only = self.file.as_deref();
        let changes = match (&self.peer, self.commit) {
            (Some(peer), None) => {
                call.read(|reader| BranchTarget::find(reader, peer))?.read(only, deadline)
            }
            (None, Some(seq)) => {
                call.read(|reader| CommitTarget::find(reader, seq))?.read(only, deadline)
            }
            _ => Err(Code::Invalid.because("name either a peer or a commit")),
        }?;
        if let Some(path) = only
            && changes.files.is_empty()
            && changes.uncommitted.is_empty()
        {
            return Err(Code::NotFound.because(format!("{path:?} is not among the changed files")));
        }
        Ok(changes)
    }
}
