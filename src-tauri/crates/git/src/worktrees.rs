use std::path::PathBuf;

use crate::program::native_path;
use crate::{Git, Repository, Result};

#[derive(Debug)]
pub struct Worktree {
    pub path: PathBuf,
    /// None on a detached `HEAD`.
    pub branch: Option<String>,
    pub bare: bool,
}

impl Repository {
    /// The main work tree first. A folder that was deleted is listed until Git prunes it.
    pub fn worktrees(&self) -> Result<Vec<Worktree>> {
        let listing = self.git.run(["worktree", "list", "--porcelain", "-z"])?;
        let parse = |record: &str| {
            let value = |key: &str| record.split('\0').find_map(|line| line.strip_prefix(key));
            Some(Worktree {
                path: native_path(value("worktree ")?),
                branch: value("branch refs/heads/").map(str::to_owned),
                bare: value("bare").is_some(),
            })
        };
        Ok(listing.split("\0\0").filter_map(parse).collect())
    }
}

impl Git {
    /// The branch that is checked out, unless `HEAD` is detached.
    pub fn branch(&self) -> Result<Option<String>> {
        Ok(Some(self.run(["branch", "--show-current"])?).filter(|branch| !branch.is_empty()))
    }
}
