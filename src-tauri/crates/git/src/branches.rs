//! A repository's branches, which of them is the base, and what one has that another lacks.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::{Git, Result};

/// Names that a base branch goes by, where `origin` does not say.
pub(crate) const USUAL_BASES: [&str; 5] = ["main", "master", "trunk", "develop", "dev"];

/// A branch, and the commit that it is at.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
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

    pub fn is_empty(&self) -> bool {
        self.tips.is_empty()
    }

    /// The branch that work is merged into: the local one, then that of `origin`, as far as they exist.
    /// There is none if the configured branch is missing, or nothing shows which it is.
    pub fn bases(&self, configured: Option<&str>) -> Vec<Tip> {
        if let Some(name) = configured {
            return self.copies_of(name);
        }
        for name in self.default.as_deref().into_iter().chain(USUAL_BASES).chain(self.only_name()) {
            let copies = self.copies_of(name);
            if !copies.is_empty() {
                return copies;
            }
        }
        Vec::new()
    }

    fn copies_of(&self, name: &str) -> Vec<Tip> {
        [self.tip(name), self.tip(&format!("origin/{name}"))].into_iter().flatten().collect()
    }

    /// The name that all branches share, here and on `origin`.
    fn only_name(&self) -> Option<&str> {
        let mut names: BTreeSet<&str> =
            self.tips.keys().map(|name| name.trim_start_matches("origin/")).collect();
        if names.len() == 1 { names.pop_first() } else { None }
    }

    fn parse(listing: &str) -> Branches {
        let mut branches = Branches::default();
        for line in listing.lines() {
            match line.split(' ').collect::<Vec<_>>()[..] {
                [_, "origin/HEAD", target] => branches.default = Some(target.to_owned()),
                [commit, name, _] => {
                    branches.tips.insert(name.to_owned(), commit.to_owned());
                }
                _ => {}
            }
        }
        branches
    }
}

impl Git {
    pub fn branches(&self) -> Result<Branches> {
        let format = "--format=%(objectname) %(refname:lstrip=2) %(symref:lstrip=3)";
        let listing = self.run(["for-each-ref", format, "refs/heads", "refs/remotes/origin"])?;
        Ok(Branches::parse(&listing))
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
    /// It fails if they share no history. Of several forks, it takes the one that Git prefers.
    pub fn paths_since_fork(&self, base: &str, tip: &str) -> Result<BTreeSet<String>> {
        let names = "diff --name-only -z --no-renames --no-relative --no-ext-diff --no-textconv \
                     --ignore-submodules=none";
        let mut command = self.command(names.split_whitespace());
        let paths = self.output(command.arg(format!("{base}...{tip}")).arg("--"))?.text()?;
        Ok(paths.split_terminator('\0').map(str::to_owned).collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The bases among branches of these names, where `origin/HEAD>x` points to `x`.
    fn bases(names: &str, configured: Option<&str>) -> Vec<String> {
        let mut listing = String::new();
        for name in names.split(' ') {
            let (name, target) = name.split_once('>').unwrap_or((name, ""));
            listing += &format!("c0ffee {name} {target}\n");
        }
        Branches::parse(&listing).bases(configured).into_iter().map(|tip| tip.name).collect()
    }

    #[test]
    fn the_base_is_origins_default_then_a_usual_name_then_the_only_branch() {
        assert_eq!(bases("main origin/next origin/HEAD>next", None), ["origin/next"]);
        assert_eq!(bases("fix dev origin/dev", None), ["dev", "origin/dev"]);
        assert_eq!(bases("dev main", None), ["main"]);
        assert_eq!(bases("stable origin/stable", None), ["stable", "origin/stable"]);
    }

    #[test]
    fn no_base_is_guessed() {
        assert!(bases("stable fix", None).is_empty());
        assert!(bases("main fix", Some("next")).is_empty());
    }
}
