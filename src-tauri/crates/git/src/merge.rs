//! A trial merge, which touches no work tree, index or ref of the repository.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::drivers::{Drivers, left_to_a_driver};
use crate::program::{in_scratch, input};
use crate::{Error, Git, Repository, Result};

/// Git's exit status for an option that it does not know.
const USAGE: i32 = 129;

/// How many of several merges are tried by a Git that needs a process for each.
const TRIED_SINGLY: usize = 4;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Merge {
    Clean,
    /// It is clean, and leaves the base as it is, as after a squash merge.
    AddsNothing,
    /// With the paths that conflict.
    Conflicts(Vec<String>),
    /// Nothing else conflicts, but only a merge driver could merge these paths, and none is run.
    NeedsDriver(Vec<String>),
}

/// How Git's own merge ended.
enum Outcome {
    Merged { tree: String },
    Stopped { conflicts: BTreeSet<String>, stderr: String },
}

impl Git {
    /// Merges two resolved commits.
    pub fn trial_merge(&self, base: &str, branch: &str) -> Result<Merge> {
        let drivers = Drivers::of(self)?;
        let outcome = match self.merge_tree(&drivers, base, branch)? {
            Some(outcome) => outcome,
            None => Repository::find(self.clone())?.merge_in_scratch(&drivers, base, branch)?,
        };
        match outcome {
            Outcome::Merged { tree } => {
                let before = self.run(["rev-parse", &format!("{base}^{{tree}}")])?;
                Ok(if tree == before { Merge::AddsNothing } else { Merge::Clean })
            }
            Outcome::Stopped { conflicts, stderr } => {
                let for_drivers = left_to_a_driver(&stderr);
                let (undecided, certain): (Vec<String>, Vec<String>) =
                    conflicts.into_iter().partition(|path| for_drivers.contains(&path.as_str()));
                if certain.is_empty() && !undecided.is_empty() {
                    return Ok(Merge::NeedsDriver(undecided));
                }
                Ok(Merge::Conflicts(certain))
            }
        }
    }

    /// The paths in which one resolved commit conflicts with each of `others`, found by one process.
    /// Before Git 2.39 that cannot be done, and only the first few are answered.
    pub fn conflicts_with_each(&self, commit: &str, others: &[&str]) -> Result<Vec<Vec<String>>> {
        let pairs: String = others.iter().map(|other| format!("{other} {commit}\n")).collect();
        let merges = "merge-tree --stdin --name-only --no-messages -z".split(' ');
        let mut command = Drivers::of(self)?.command(self, merges);
        let output = self.output(command.stdin(input(pairs.as_bytes())?))?;
        let mut answers = Vec::new();
        if output.code == Some(USAGE) {
            for other in others.iter().take(TRIED_SINGLY) {
                answers.push(match self.trial_merge(other, commit)? {
                    Merge::Conflicts(paths) => paths,
                    _ => Vec::new(),
                });
            }
            return Ok(answers);
        }
        let for_drivers = left_to_a_driver(&output.stderr);
        // Each is a status, a tree and the paths. A merge that Git refuses ends the list early.
        for merge in output.stdout.split_terminator("\0\0") {
            let paths = merge.split('\0').skip(2).filter(|path| !for_drivers.contains(path));
            answers.push(paths.map(str::to_owned).collect());
        }
        Ok(answers)
    }

    /// None before Git 2.38, which brought this form of the command.
    fn merge_tree(&self, drivers: &Drivers, base: &str, branch: &str) -> Result<Option<Outcome>> {
        let merge = "merge-tree --write-tree --name-only --no-messages -z".split(' ');
        let output = self.output(drivers.command(self, merge).args([base, branch]))?;
        let mut fields = output.stdout.split_terminator('\0').map(str::to_owned);
        match (output.code, fields.next()) {
            (Some(USAGE), _) => Ok(None),
            (Some(0), Some(tree)) => Ok(Some(Outcome::Merged { tree })),
            (Some(1), Some(_)) => {
                Ok(Some(Outcome::Stopped { conflicts: fields.collect(), stderr: output.stderr }))
            }
            _ => Err(Error::failed(&output.stderr)),
        }
    }
}

impl Repository {
    /// The same merge by `git merge`, in a new repository that borrows this one's objects.
    fn merge_in_scratch(&self, drivers: &Drivers, base: &str, branch: &str) -> Result<Outcome> {
        let folder = tempfile::tempdir().map_err(in_scratch)?;
        let git = self.git.moved_to(folder.path());
        let run = |args: &[&str]| {
            let settings = "-c core.sparseCheckout=true -c user.name=trial -c user.email=trial";
            let mut command = drivers.command(&git, settings.split(' '));
            command.envs([("GIT_CONFIG_GLOBAL", "/dev/null"), ("GIT_CONFIG_NOSYSTEM", "1")]);
            git.output(command.args(args))
        };
        let format = if base.len() == 40 { "sha1" } else { "sha256" };
        run(&["init", "--template=", "--object-format", format])?.text()?;
        self.lend_objects_to(&folder.path().join(".git")).map_err(in_scratch)?;
        run(&["checkout", "--detach", base])?.text()?;

        let merge = run(&["merge", "--no-commit", "--no-ff", branch])?;
        if merge.code == Some(0) {
            return Ok(Outcome::Merged { tree: run(&["write-tree"])?.text()? });
        }
        // `MODE OBJECT STAGE<tab>PATH`, once for each side.
        let unmerged = run(&["ls-files", "--unmerged", "-z"])?.text()?;
        let paths = unmerged.split('\0').filter_map(|entry| entry.split_once('\t'));
        let conflicts: BTreeSet<String> = paths.map(|(_, path)| path.to_owned()).collect();
        if conflicts.is_empty() {
            return Err(Error::failed(&merge.stderr));
        }
        Ok(Outcome::Stopped { conflicts, stderr: merge.stderr })
    }

    fn lend_objects_to(&self, git_dir: &Path) -> std::io::Result<()> {
        let objects = self.common_dir.join("objects");
        fs::write(git_dir.join("objects/info/alternates"), objects.as_os_str().as_encoded_bytes())?;
        fs::create_dir(git_dir.join("info"))?;
        // Nothing is checked out but the files that say how others merge.
        fs::write(git_dir.join("info/sparse-checkout"), ".gitattributes\n")?;
        for name in ["shallow", "info/attributes"] {
            if self.common_dir.join(name).exists() {
                fs::copy(self.common_dir.join(name), git_dir.join(name))?;
            }
        }
        Ok(())
    }
}
