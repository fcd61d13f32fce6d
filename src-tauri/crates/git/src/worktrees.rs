//! The work trees of a repository.

use std::path::PathBuf;

use crate::program::native_path;
use crate::repository::line_in;
use crate::{Git, Repository, Result, on_disk};

#[derive(Debug)]
pub struct Worktree {
    pub path: PathBuf,
    /// None on a detached `HEAD`.
    pub branch: Option<String>,
    pub bare: bool,
}

impl Repository {
    /// Git's own id for this work tree, which stays when it is moved. The main one's is empty.
    pub fn tree_id(&self) -> String {
        let is_linked = self.git_dir.parent().is_some_and(|folder| folder.ends_with("worktrees"));
        match self.git_dir.file_name() {
            Some(id) if is_linked => id.to_string_lossy().into_owned(),
            _ => String::new(),
        }
    }

    /// The ids of the work trees whose folders exist. It runs no program.
    pub fn present_tree_ids(&self) -> Vec<String> {
        let mut ids = vec![String::new()];
        let Ok(linked) = std::fs::read_dir(self.common_dir.join("worktrees")) else { return ids };
        for entry in linked.flatten() {
            let link = line_in(&entry.path().join("gitdir")).unwrap_or_default();
            if !link.is_empty() && on_disk(&entry.path().join(link)).exists() {
                ids.push(entry.file_name().to_string_lossy().into_owned());
            }
        }
        ids
    }

    /// Like [`Git::branch`], but it runs no program unless the refs are kept in a reftable.
    pub fn branch(&self) -> Result<Option<String>> {
        let head = std::fs::read_to_string(self.git_dir.join("HEAD")).unwrap_or_default();
        match head.trim_end().strip_prefix("ref: refs/heads/") {
            Some(".invalid") => self.git.branch(),
            branch => Ok(branch.map(str::to_owned)),
        }
    }

    /// The main work tree first. A folder that was deleted is listed until Git prunes it.
    pub fn worktrees(&self) -> Result<Vec<Worktree>> {
        // Without `-z`, which came with Git 2.36.
        let listing = self.git.run(["worktree", "list", "--porcelain"])?;
        Ok(listing.split("\n\n").filter_map(parse).collect())
    }
}

/// A path may hold a line break, so it ends only where the next field begins.
fn parse(record: &str) -> Option<Worktree> {
    let record = record.strip_prefix("worktree ")?;
    let (path, fields) = record.split_at(record.rfind("\nHEAD ").or(record.rfind("\nbare"))?);
    let branch = fields.lines().find_map(|line| line.strip_prefix("branch refs/heads/"));
    Some(Worktree {
        path: native_path(path),
        branch: branch.map(str::to_owned),
        bare: fields.starts_with("\nbare"),
    })
}

impl Git {
    /// The branch that is checked out, unless `HEAD` is detached.
    pub fn branch(&self) -> Result<Option<String>> {
        Ok(Some(self.run(["branch", "--show-current"])?).filter(|branch| !branch.is_empty()))
    }
}
