use std::path::{Path, PathBuf};

use crate::program::native_path;
use crate::{Error, Git, Result};

#[derive(Clone, Debug)]
pub struct Repository {
    /// Runs in the work tree's root, or in the folder of a bare repository.
    pub git: Git,
    /// This work tree's own Git folder, which holds its `HEAD`.
    pub git_dir: PathBuf,
    /// The Git folder that all work trees of the repository share.
    pub common_dir: PathBuf,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Merge {
    Clean,
    /// With the paths that conflict.
    Conflicts(Vec<String>),
}

impl Repository {
    /// The repository that holds the folder of `git`.
    pub fn find(git: Git) -> Result<Repository> {
        let query = [
            "rev-parse",
            "--path-format=absolute",
            "--git-dir",
            "--git-common-dir",
            "--show-toplevel",
        ];
        // Without a work tree the last query fails, after the first two have been answered.
        let output = git.output(&mut git.command(query))?;
        let mut paths = output.stdout.lines().map(native_path);
        let (Some(git_dir), Some(common_dir)) = (paths.next(), paths.next()) else {
            let cause = output.stderr.trim().trim_start_matches("fatal: ").to_owned();
            return Err(Error::NotARepository { path: git.dir.display().to_string(), cause });
        };
        let dir = paths.next().unwrap_or_else(|| git_dir.clone());
        Ok(Repository { git: Git { dir, ..git }, git_dir, common_dir })
    }

    /// The work tree whose root is the folder of `git`, found without running a program.
    pub fn at_root(git: Git) -> Option<Repository> {
        wakeline_host::expect_no_transaction("a work tree's files");
        let entry = git.dir.join(".git");
        let git_dir = match std::fs::read_to_string(&entry) {
            Ok(link) => git.dir.join(link.strip_prefix("gitdir: ")?.trim_end()),
            Err(_) => entry,
        };
        let common = std::fs::read_to_string(git_dir.join("commondir")).unwrap_or_default();
        let common_dir = wakeline_host::real_path(&git_dir.join(common.trim_end())).ok()?;
        git_dir.join("HEAD").exists().then_some(Repository { git, git_dir, common_dir })
    }

    pub fn root(&self) -> &Path {
        &self.git.dir
    }

    /// The main work tree, or the folder of a bare repository.
    pub fn main_folder(&self) -> &Path {
        self.common_dir
            .parent()
            .filter(|_| self.common_dir.ends_with(".git"))
            .unwrap_or(&self.common_dir)
    }

    /// What people call the repository: its main folder's name.
    pub fn name(&self) -> String {
        self.main_folder()
            .file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .trim_end_matches(".git")
            .to_owned()
    }
}

impl Git {
    /// The commit that `revision` names.
    pub fn resolve(&self, revision: &str) -> Result<String> {
        let commit = format!("{revision}^{{commit}}");
        let output = self.output(&mut self.command([
            "rev-parse",
            "--verify",
            "--quiet",
            "--end-of-options",
            &commit,
        ]))?;
        if output.code == Some(1) {
            Err(Error::UnknownRevision(revision.to_owned()))
        } else {
            output.text()
        }
    }

    /// The commit that is checked out, unless there is none yet.
    pub fn head(&self) -> Result<Option<String>> {
        match self.resolve("HEAD") {
            Err(Error::UnknownRevision(_)) => Ok(None),
            resolved => resolved.map(Some),
        }
    }

    /// The oldest root of the history that leads to `tip`.
    pub fn first_commit(&self, tip: &str) -> Result<Option<String>> {
        let roots = self.run(["rev-list", "--max-parents=0", tip, "--"])?;
        Ok(roots.lines().next_back().map(str::to_owned))
    }

    /// Merges two resolved commits without touching a work tree, index or ref. Needs Git 2.38.
    pub fn trial_merge(&self, base: &str, branch: &str) -> Result<Merge> {
        let merge =
            ["merge-tree", "--write-tree", "--name-only", "--no-messages", "-z", base, branch];
        let output = self.output(&mut self.command(merge))?;
        // Status 1 with no tree on standard output is a failure, not a conflict.
        if output.code == Some(1) && !output.stdout.is_empty() {
            return Ok(Merge::Conflicts(
                output.stdout.split_terminator('\0').skip(1).map(str::to_owned).collect(),
            ));
        }
        output.text().map(|_| Merge::Clean)
    }
}
