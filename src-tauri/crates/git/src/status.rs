//! Where a work tree stands: what is checked out, what is uncommitted, and what its base branch lacks.

use std::collections::{BTreeMap, BTreeSet};

use crate::{Git, Result};

/// Names that a base branch goes by, where `origin` does not say.
const USUAL_BASES: [&str; 4] = ["main", "master", "trunk", "develop"];

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Status {
    /// None before the first commit.
    pub head: Option<String>,
    /// None on a detached `HEAD`.
    pub branch: Option<String>,
    /// Changed and untracked paths.
    pub dirty: BTreeSet<String>,
}

/// A branch, and the commit that it is at.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tip {
    /// Such as `main` or `origin/main`.
    pub name: String,
    pub commit: String,
}

/// The local branches and those of `origin`, read at once.
#[derive(Clone, Debug, Default)]
pub struct Branches {
    tips: BTreeMap<String, String>,
    /// The branch that `origin/HEAD` points to.
    default: Option<String>,
}

impl Branches {
    pub fn tip(&self, name: &str) -> Option<Tip> {
        self.tips.get(name).map(|commit| Tip { name: name.to_owned(), commit: commit.clone() })
    }

    /// The branch that work is merged into: the local one, then that of `origin`, as far as they exist.
    pub fn bases(&self, configured: Option<&str>) -> Vec<Tip> {
        let copies = |name: &str| {
            [self.tip(name), self.tip(&format!("origin/{name}"))].into_iter().flatten().collect()
        };
        let names = configured.map_or_else(
            || self.default.as_deref().into_iter().chain(USUAL_BASES).collect(),
            |name| vec![name],
        );
        names.into_iter().map(copies).find(|tips: &Vec<Tip>| !tips.is_empty()).unwrap_or_default()
    }
}

impl Git {
    pub fn status(&self) -> Result<Status> {
        let options = "status --porcelain=v2 -z --branch --no-ahead-behind --no-renames --untracked-files=all";
        let mut status = Status::default();
        for entry in self.run(options.split(' '))?.split('\0') {
            if let Some(commit) = entry.strip_prefix("# branch.oid ") {
                status.head = (commit != "(initial)").then(|| commit.to_owned());
            } else if let Some(branch) = entry.strip_prefix("# branch.head ") {
                status.branch = (branch != "(detached)").then(|| branch.to_owned());
            }
            let fields_before_path = match entry.get(..1) {
                Some("?") => 1,
                Some("1") => 8,
                Some("u") => 10,
                _ => continue,
            };
            status
                .dirty
                .extend(entry.splitn(fields_before_path + 1, ' ').last().map(str::to_owned));
        }
        Ok(status)
    }

    /// The uncommitted changes to tracked files, as a patch. It differs whenever their contents do.
    pub fn uncommitted_patch(&self) -> Result<String> {
        self.run(["diff-index", "--patch", "--full-index", "--unified=0", "HEAD", "--"])
    }

    pub fn branches(&self) -> Result<Branches> {
        let format = "--format=%(objectname) %(refname:lstrip=2) %(symref:lstrip=3)";
        let mut branches = Branches::default();
        for line in self.run(["for-each-ref", format, "refs/heads", "refs/remotes/origin"])?.lines()
        {
            match line.split(' ').collect::<Vec<_>>()[..] {
                [_, "origin/HEAD", target] => branches.default = Some(target.to_owned()),
                [commit, name, _] => drop(branches.tips.insert(name.to_owned(), commit.to_owned())),
                _ => {}
            }
        }
        Ok(branches)
    }

    /// How many commits `tip` has that `other` lacks. Both are resolved.
    pub fn count_beyond(&self, other: &str, tip: &str) -> Result<usize> {
        Ok(self
            .run(["rev-list", "--count", &format!("{other}..{tip}"), "--"])?
            .parse()
            .unwrap_or_default())
    }

    /// Whether `tip` once stood at its ancestor `commit`, rather than having merged it in. Both are resolved.
    pub fn is_on_first_parent_line(&self, commit: &str, tip: &str) -> Result<bool> {
        let steps =
            self.run(["rev-list", "--count", "--first-parent", &format!("{commit}..{tip}"), "--"])?;
        Ok(self.resolve(&format!("{tip}~{steps}")).is_ok_and(|reached| reached == commit))
    }

    /// The newest non-merge commits that lead to one of `tips` and to none of `excluded`, oldest first.
    /// An id whose commit is gone is passed over.
    pub fn commits_beyond(
        &self,
        excluded: &[&str],
        tips: &[&str],
        limit: usize,
    ) -> Result<Vec<String>> {
        let mut command = self.command([
            "rev-list",
            "--no-merges",
            "--reverse",
            "--date-order",
            "--ignore-missing",
        ]);
        command
            .arg(format!("--max-count={limit}"))
            .args(tips)
            .arg("--not")
            .args(excluded)
            .arg("--");
        Ok(self.output(&mut command)?.text()?.lines().map(str::to_owned).collect())
    }

    /// The paths that `tip` has changed since it forked from `base`. Both are resolved.
    pub fn paths_since_fork(&self, base: &str, tip: &str) -> Result<BTreeSet<String>> {
        let paths = self.run([
            "diff-tree",
            "-r",
            "--name-only",
            "-z",
            "--no-renames",
            "--merge-base",
            base,
            tip,
            "--",
        ])?;
        Ok(paths.split_terminator('\0').map(str::to_owned).collect())
    }

    /// Whether merging `tip` would leave `base` as it is, as after a squash merge. Both are resolved.
    pub fn adds_nothing(&self, base: &str, tip: &str) -> Result<bool> {
        let merge = self.output(&mut self.command([
            "merge-tree",
            "--write-tree",
            "--no-messages",
            base,
            tip,
        ]))?;
        Ok(merge.code == Some(0)
            && merge.text()? == self.run(["rev-parse", &format!("{base}^{{tree}}")])?)
    }
}
