//! What a partial clone has left on its remote. Nothing is fetched, so that cannot be read.

use std::collections::{HashMap, HashSet};

use crate::program::input;
use crate::{Repository, Result};

impl Repository {
    /// Whether it was cloned or fetched with `--filter`.
    pub fn is_partial(&self) -> bool {
        let Ok(packs) = self.common_dir.join("objects/pack").read_dir() else { return false };
        packs.flatten().any(|pack| pack.path().extension().is_some_and(|end| end == "promisor"))
    }

    /// Those of these commits that cannot be compared with their parents.
    pub(crate) fn commits_lacking_trees(&self, ids: &[&str]) -> Result<HashSet<String>> {
        if ids.is_empty() || !self.is_partial() {
            return Ok(HashSet::new());
        }
        let with_parents: String = ids.iter().map(|id| format!("{id}\n{id}^@\n")).collect();
        let options = "rev-list --stdin --no-walk --no-commit-header --format=%H%x20%T%x20%P \
                       --objects --no-object-names --filter=blob:none --missing=print";
        let mut command = self.git.command(options.split_whitespace());
        let listing = self.git.output(command.stdin(input(with_parents.as_bytes())?))?.text()?;
        Ok(lacking_trees(ids, &listing))
    }
}

/// The listing has `COMMIT TREE PARENTS` for each commit, and `?TREE` for each tree that is missing.
fn lacking_trees(ids: &[&str], listing: &str) -> HashSet<String> {
    let mut missing = HashSet::new();
    let mut trees = HashMap::new();
    let mut parents = HashMap::new();
    for line in listing.lines() {
        if let Some(tree) = line.strip_prefix('?') {
            missing.insert(tree);
        } else if let [commit, tree, rest @ ..] = &line.split_whitespace().collect::<Vec<_>>()[..] {
            trees.insert(*commit, *tree);
            parents.insert(*commit, rest.to_vec());
        }
    }
    // A missing tree below the top could be in any commit.
    let tops: HashSet<&str> = trees.values().copied().collect();
    let all_lack = !missing.is_subset(&tops);
    let lacks = |commit: &&str| trees.get(commit).is_some_and(|tree| missing.contains(tree));
    let mut lacking = HashSet::new();
    for id in ids {
        if all_lack || lacks(id) || parents.get(id).is_some_and(|all| all.iter().any(lacks)) {
            lacking.insert((*id).to_owned());
        }
    }
    lacking
}
