//! Most turns move neither a branch nor its base, and the two then compare as they did. So a footprint
//! keeps the comparison without its text, and one run of Git brings the paths back.

use std::collections::{BTreeSet, HashMap};

use wakeline_git::{Merge, Repository, Tip};

use super::footprints::{Footprint, key};
use super::report::{AheadCommit, Comparison, Glance, TreeReport};
use crate::kernel::prelude::*;
use crate::sources::worktrees::TreeSession;

/// A [`Comparison`] in which each branch's name is a [`key`].
#[derive(Serialize, Deserialize)]
pub struct KeptComparison {
    /// Stands for the branch and its bases, each at its commit.
    tips: String,
    base: String,
    base_names: Vec<String>,
    is_on_base: bool,
    ahead: Vec<String>,
    behind: usize,
    adds_nothing: bool,
    was_merged_in: bool,
}

impl KeptComparison {
    /// None unless the merge was clean. A conflict names files, and what was unknown may be known next time.
    pub fn of(db: &Db, report: &TreeReport) -> Option<KeptComparison> {
        let comparison = report.comparison.as_ref().ok()?.as_ref()?;
        let adds_nothing = match comparison.merge {
            Ok(Merge::Clean) => false,
            Ok(Merge::AddsNothing) => true,
            _ => return None,
        };
        Some(KeptComparison {
            tips: tips_key(db, &report.glance),
            base: key(db, &comparison.base.name),
            base_names: comparison.base_names.iter().map(|name| key(db, name)).collect(),
            is_on_base: comparison.is_on_base,
            ahead: comparison.ahead.iter().map(|commit| commit.id.clone()).collect(),
            behind: comparison.behind,
            adds_nothing,
            was_merged_in: comparison.was_merged_in,
        })
    }

    /// Its commits have no paths yet. None if a branch has moved since.
    fn restore(&self, db: &Db, glance: &Glance) -> Option<Comparison> {
        if self.tips != tips_key(db, glance) {
            return None;
        }
        let bases = glance.bases.as_ref().ok()?;
        let base_of = |name: &String| bases.iter().find(|base| key(db, &base.name) == *name);
        let mut base_names = Vec::new();
        for name in &self.base_names {
            base_names.push(base_of(name)?.name.clone());
        }
        let without_paths = |id: &String| AheadCommit { id: id.clone(), paths: BTreeSet::new() };
        let name = glance.branch.as_deref().unwrap_or("HEAD");
        Some(Comparison {
            tip: Tip { name: name.to_owned(), commit: glance.head.clone()? },
            base: base_of(&self.base)?.clone(),
            base_names,
            is_on_base: self.is_on_base,
            ahead: self.ahead.iter().map(without_paths).collect(),
            behind: self.behind,
            merge: Ok(if self.adds_nothing { Merge::AddsNothing } else { Merge::Clean }),
            was_merged_in: self.was_merged_in,
        })
    }
}

fn tips_key(db: &Db, Glance { head, branch, bases, .. }: &Glance) -> String {
    key(db, &serde_json::to_string(&(head, branch, bases)).expect("a glance is plain data"))
}

/// The tree's last comparison, if that still holds. Only its unmerged commits have their paths.
pub fn comparison(
    call: &Call,
    session: &TreeSession,
    tree: &Repository,
    glance: &Glance,
) -> Result<Option<Comparison>> {
    let last = call.read(|reader| Footprint::last(reader, session))?;
    let Some(footprint) = last else { return Ok(None) };
    let Some(kept) = &footprint.comparison else { return Ok(None) };
    let restored = call.read(|reader| Ok(kept.restore(reader, glance)))?;
    let Some(mut comparison) = restored else { return Ok(None) };
    if !footprint.has_commits() {
        return Ok(Some(comparison));
    }
    let changed = tree.git.paths_since_fork(&comparison.base.commit, &comparison.tip.commit);
    let Ok(changed) = changed else { return Ok(None) };
    call.read(|reader| {
        let names: HashMap<String, &String> =
            changed.iter().map(|path| (key(reader, path), path)).collect();
        for commit in &mut comparison.ahead {
            for path in footprint.paths_of(&key(reader, &commit.id)) {
                let Some(&name) = names.get(path) else { return Ok(None) };
                commit.paths.insert(name.clone());
            }
        }
        Ok(Some(comparison))
    })
}
