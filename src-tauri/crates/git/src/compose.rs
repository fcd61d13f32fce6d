//! Builds a commit without touching HEAD, the index or the work tree.

use std::process::Command;

use crate::program::{in_scratch, pipe};
use crate::{Pending, Repository, Result, Signature};

/// A commit that sets some files and leaves all others as its parent has them.
pub struct Draft<'a> {
    /// `None` in a repository without commits.
    pub parent: Option<&'a str>,
    /// Paths from the root, with their content.
    pub files: &'a [(String, Vec<u8>)],
    /// Both author and committer.
    pub author: &'a Signature,
    /// In seconds since 1970.
    pub at: i64,
    pub message: &'a str,
}

impl Repository {
    /// Writes the objects of a commit that nothing refers to yet.
    pub fn compose(&self, draft: &Draft<'_>) -> Result<Pending> {
        let scratch = tempfile::tempdir().map_err(in_scratch)?;
        let with_own_index = |args: &[&str]| {
            let mut command = self.git.plumbing(["-c", "core.splitIndex=false"]);
            line(command.args(args).env("GIT_INDEX_FILE", scratch.path().join("index")), b"")
        };
        with_own_index(&["read-tree", draft.parent.unwrap_or("--empty")])?;
        for (path, content) in draft.files {
            let mut hash = self.git.plumbing(["hash-object", "-w", "--stdin", "--path", path]);
            let blob = line(&mut hash, content)?;
            with_own_index(&["update-index", "--add", "--cacheinfo", "100644", &blob, path])?;
        }
        let tree = with_own_index(&["write-tree"])?;

        let mut commit = self.git.plumbing(["-c", "i18n.commitEncoding=UTF-8"]);
        commit.args(["commit-tree", "--no-gpg-sign", &tree]);
        commit.args(draft.parent.iter().flat_map(|parent| ["-p", parent]));
        for who in ["AUTHOR", "COMMITTER"] {
            commit.env(format!("GIT_{who}_NAME"), &draft.author.name);
            commit.env(format!("GIT_{who}_EMAIL"), &draft.author.email);
            commit.env(format!("GIT_{who}_DATE"), format!("@{} +0000", draft.at));
        }
        Ok(Pending {
            commit: line(&mut commit, draft.message.as_bytes())?,
            parent: draft.parent.map(str::to_owned),
            paths: draft.files.iter().map(|(path, _)| path.clone()).collect(),
        })
    }
}

fn line(command: &mut Command, input: &[u8]) -> Result<String> {
    Ok(String::from_utf8_lossy(&pipe(command, input)?).trim().to_owned())
}
