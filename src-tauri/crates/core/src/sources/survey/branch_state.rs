//! What a work tree holds that its base branch lacks, once the trail has said which commits landed in another form.

use std::collections::HashSet;

use wakeline_git::Merge;

use super::report::{AheadCommit, Comparison, TreeReport};
use crate::kernel::prelude::*;
use crate::record::claims::Source;
use crate::sources::credit;

pub struct BranchState<'r> {
    pub report: &'r TreeReport,
    /// Oldest first. Empty too where the report has no comparison.
    pub unmerged: Vec<&'r AheadCommit>,
    /// Whether the branch had work of its own, and all of it is on the base branch now.
    pub is_merged: bool,
}

impl<'r> BranchState<'r> {
    pub fn of(db: &Db, peer: &PeerId, report: &'r TreeReport) -> Result<BranchState<'r>> {
        let mut landed = HashSet::new();
        if let Ok(Some(Comparison { ahead, tip, .. })) = &report.comparison {
            for commit in ahead.iter().map(|commit| &commit.id).chain([&tip.commit]) {
                if credit::has_landed(db, peer, commit)? {
                    landed.insert(commit.as_str());
                }
            }
        }
        Ok(BranchState::given(report, &landed))
    }

    /// `landed` are the commits whose work is on the base branch, in them or in rewritten ones.
    pub fn given(report: &'r TreeReport, landed: &HashSet<&str>) -> BranchState<'r> {
        let mut state = BranchState { report, unmerged: Vec::new(), is_merged: false };
        let Some(comparison) = state.comparison() else { return state };
        // On the base branch itself, all work has landed, and the question is whether it was pushed.
        let has_landed = |commit: &str| !comparison.is_on_base && landed.contains(commit);
        if comparison.merge != Ok(Merge::AddsNothing) {
            state.unmerged.extend(comparison.ahead.iter().filter(|commit| !has_landed(&commit.id)));
        }
        let had_work = !comparison.ahead.is_empty()
            || comparison.was_merged_in
            || has_landed(&comparison.tip.commit);
        state.is_merged = had_work && state.unmerged.is_empty() && !comparison.is_on_base;
        state
    }

    pub fn comparison(&self) -> Option<&'r Comparison> {
        self.report.comparison.as_ref().ok()?.as_ref()
    }

    /// Whether its work is merged, and nothing is uncommitted.
    pub fn is_done(&self) -> bool {
        self.is_merged && self.report.glance.dirty.as_ref().is_ok_and(|dirty| dirty.is_empty())
    }

    /// Whether a peer's own claim on this source is about the very merge that has now been made.
    pub fn settles(&self, source: &Source) -> bool {
        let Source::Merge { repository, base, branch } = source else { return false };
        let Some(comparison) = self.comparison() else { return false };
        self.is_merged
            && self.report.own_folders.contains(repository)
            && self.report.glance.branch.as_deref() == Some(short_name(branch))
            && comparison.base_names.iter().any(|name| name == short_name(base))
    }
}

fn short_name(name: &str) -> &str {
    name.trim_start_matches("refs/heads/").trim_start_matches("refs/remotes/")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn state<'r>(report: &'r TreeReport, landed: &[&'static str]) -> BranchState<'r> {
        BranchState::given(report, &landed.iter().copied().collect())
    }

    #[test]
    fn a_branch_is_merged_once_all_of_its_work_has_landed_in_any_form() {
        let mut report = TreeReport::example(&["one:a", "two:b"], 1);
        assert_eq!(state(&report, &["one"]).unmerged.len(), 1);
        assert!(!state(&report, &["one"]).is_merged);
        assert!(state(&report, &["one", "two"]).is_merged);
        report.compared().merge = Ok(Merge::AddsNothing);
        assert!(state(&report, &[]).is_merged);
    }

    #[test]
    fn a_branch_that_never_had_work_is_not_merged() {
        let report = TreeReport::example(&[], 3);
        assert!(!state(&report, &[]).is_merged);
        assert!(state(&report, &["fix-tip"]).is_merged);
    }

    #[test]
    fn work_on_the_base_branch_is_unmerged_until_it_is_pushed() {
        let mut report = TreeReport::example(&["one:a"], 0);
        report.compared().is_on_base = true;
        assert_eq!(state(&report, &["one"]).unmerged.len(), 1);
    }

    #[test]
    fn a_merge_settles_only_claims_on_its_repository_base_and_branch() {
        let report = TreeReport::example(&["one:a"], 1);
        let settles = |repository: &str, base: &str, branch: &str| {
            let (base, branch) = (base.into(), branch.into());
            let source = Source::Merge { repository: repository.into(), base, branch };
            state(&report, &["one"]).settles(&source)
        };
        assert!(settles("shop", "main", "fix"));
        assert!(settles("shop", "refs/heads/main", "refs/heads/fix"));
        assert!(!settles("other", "main", "fix"));
        assert!(!settles("shop", "release", "fix"));
        assert!(!settles("shop", "origin/main", "fix"));
    }
}
