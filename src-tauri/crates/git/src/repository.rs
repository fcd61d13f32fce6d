//! Finds the repository that a folder belongs to, and the commits that names stand for.

use std::path::{Path, PathBuf};

use crate::program::native_path;
use crate::{Error, Git, Result, cause_in, on_disk};

/// How Git says that a folder is in no repository, or is not there.
const NO_REPOSITORY: [&str; 2] = ["not a git repository (or any", "cannot change to"];

#[derive(Clone, Debug)]
pub struct Repository {
    /// Runs in the work tree's root, or in the folder of a bare repository.
    pub git: Git,
    /// This work tree's own Git folder, which holds its `HEAD`.
    pub git_dir: PathBuf,
    /// The Git folder that all work trees of the repository share.
    pub common_dir: PathBuf,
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
            let cause = cause_in(&output.stderr);
            let is_absent = NO_REPOSITORY.iter().any(|words| cause.starts_with(words));
            let path = git.dir.display().to_string();
            return Err(Error::NotARepository { path, cause, is_refused: !is_absent });
        };
        let dir = paths.next().unwrap_or_else(|| git_dir.clone());
        Ok(Repository {
            git: Git { dir, ..git },
            git_dir: on_disk(&git_dir),
            common_dir: on_disk(&common_dir),
        })
    }

    /// The work tree whose root is the folder of `git`, found without running a program.
    pub fn at_root(git: Git) -> Option<Repository> {
        wakeline_host::expect_no_transaction("a work tree's files");
        let root = git.folder();
        let git_dir = match line_in(&root.join(".git")) {
            Some(link) => on_disk(&root.join(link.strip_prefix("gitdir: ")?)),
            None => root.join(".git"),
        };
        let common = line_in(&git_dir.join("commondir")).unwrap_or_default();
        let common_dir = wakeline_host::real_path(&on_disk(&git_dir.join(common))).ok()?;
        if !git_dir.join("HEAD").exists() {
            return None;
        }
        Some(Repository { git, git_dir, common_dir })
    }

    /// The work tree that holds the folder of `git`, found without running a program.
    pub fn enclosing(git: &Git) -> Option<Repository> {
        let folder = wakeline_host::real_path(&git.folder()).ok()?;
        folder.ancestors().find_map(|root| Repository::at_root(git.moved_to(root)))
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
        let mut folder = self.main_folder();
        // Like `.git`, it is named after the folder that holds it.
        if folder.ends_with(".bare") {
            folder = folder.parent().unwrap_or(folder);
        }
        let name = folder.file_name().unwrap_or_default().to_string_lossy();
        name.trim_end_matches(".git").to_owned()
    }
}

/// The text of a file of one line.
pub(crate) fn line_in(file: &Path) -> Option<String> {
    let bytes = std::fs::read(file).ok()?;
    Some(String::from_utf8_lossy(&bytes).trim_end().to_owned())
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

    /// Where it was cloned from. The URL may hold a password.
    pub fn origin_url(&self) -> Option<String> {
        self.run(["config", "--get", "remote.origin.url"]).ok()
    }

    /// The oldest root of the history that leads to `tip`.
    pub fn first_commit(&self, tip: &str) -> Result<Option<String>> {
        let roots = self.run(["rev-list", "--max-parents=0", tip, "--"])?;
        Ok(roots.lines().next_back().map(str::to_owned))
    }
}
