//! The claims that a branch's state calls for, but for overlaps and checks.

use super::branch_state::BranchState;
use super::report::{AHEAD_LIMIT, Comparison, TreeReport};
use crate::kernel::prelude::*;
use crate::record::claims::{Aspect, Derived, Reading, Source};
use crate::sources::readings;

/// A merged branch with nothing uncommitted calls for none.
pub fn claims_of(state: &BranchState, is_awake: bool) -> Vec<Derived> {
    let report = state.report;
    let mut claims = Vec::new();
    match &report.comparison {
        Ok(None) => {}
        Ok(Some(comparison)) if !state.unmerged.is_empty() => {
            claims.push(of_branch(state, comparison));
            claims.push(of_merge(report, comparison));
        }
        // Being behind matters only to a peer that is about to build on it.
        Ok(Some(comparison)) => {
            if comparison.behind > 0 && is_awake && !state.is_merged {
                claims.push(of_branch(state, comparison));
            }
        }
        Err(why) => claims.push(of_unknown_branch(report, why)),
    }
    claims.extend(of_uncommitted(report));
    claims
}

/// Where a branch is read. `HEAD` means something else in each work tree.
fn folder_of(report: &TreeReport) -> std::path::PathBuf {
    if report.glance.branch.is_some() { report.main_folder.clone() } else { report.root.clone() }
}

fn of_branch(state: &BranchState, comparison: &Comparison) -> Derived {
    let Comparison { tip, base, behind, .. } = comparison;
    let mut ahead = text::counted(state.unmerged.len(), "commit");
    if comparison.ahead.len() == AHEAD_LIMIT {
        ahead = format!("at least {ahead}");
    }
    let standing = match (state.unmerged.len(), *behind) {
        (0, _) => format!("{} behind {}", text::counted(*behind, "commit"), base.name),
        (_, 0) => format!("{ahead} ahead of {}", base.name),
        _ => format!("{ahead} ahead of {} and {behind} behind", base.name),
    };
    Derived {
        aspect: Aspect::Branch,
        text: format!("{} is {standing}", tip.name),
        next: "Bring it level with its base branch",
        source: Source::Branch {
            repository: folder_of(state.report),
            base: base.name.clone(),
            branch: tip.name.clone(),
        },
        reading: readings::of_branch(base, tip),
    }
}

fn of_unknown_branch(report: &TreeReport, why: &str) -> Derived {
    let branch = report.glance.branch.as_deref().unwrap_or("HEAD");
    let next = match report.glance.bases {
        Ok(_) => "Mend what Git cannot read",
        Err(_) => "The operator names the base branch, in Settings",
    };
    Derived {
        aspect: Aspect::Branch,
        text: format!("Unmerged commits on {branch}: unknown"),
        next,
        source: Source::Git { repository: folder_of(report), revision: branch.to_owned() },
        reading: Reading::unknown(why.to_owned()),
    }
}

fn of_merge(report: &TreeReport, Comparison { tip, base, merge, .. }: &Comparison) -> Derived {
    let reading = match merge {
        Ok(merge) => readings::of_merge(base, tip, merge),
        Err(why) => Reading::unreadable(why),
    };
    Derived::of_merge(folder_of(report), &base.name, &tip.name, reading)
}

fn of_uncommitted(report: &TreeReport) -> Option<Derived> {
    let source = Source::Status { worktree: report.root.clone() };
    match &report.glance.dirty {
        Ok(dirty) if dirty.is_empty() => None,
        Ok(dirty) => Some(Derived {
            aspect: Aspect::Uncommitted,
            text: text::counted(dirty.len(), "uncommitted file"),
            next: "Commit or discard them",
            source,
            reading: readings::of_status(dirty),
        }),
        Err(why) => Some(Derived {
            aspect: Aspect::Uncommitted,
            text: "Uncommitted files: unknown".into(),
            next: "Mend what Git cannot read",
            source,
            reading: Reading::unreadable(why),
        }),
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use wakeline_git::Merge;

    use super::*;

    fn texts(report: &TreeReport, is_awake: bool) -> Vec<String> {
        let claims = claims_of(&BranchState::given(report, &HashSet::new()), is_awake);
        claims.into_iter().map(|claim| claim.text).collect()
    }

    #[test]
    fn being_behind_is_told_only_to_a_peer_that_is_awake() {
        let report = TreeReport::example(&[], 2);
        assert_eq!(texts(&report, true), ["fix is 2 commits behind main"]);
        assert!(texts(&report, false).is_empty());
    }

    #[test]
    fn a_merge_is_told_by_its_result() {
        let mut report = TreeReport::example(&["one:a"], 2);
        let branch = "fix is 1 commit ahead of main and 2 behind";
        assert_eq!(texts(&report, false), [branch, "fix merges cleanly into main"]);
        report.compared().merge = Ok(Merge::Conflicts(vec!["a".into()]));
        assert_eq!(texts(&report, false), [branch, "fix conflicts with main"]);
        report.compared().merge = Err("a blob is missing".into());
        assert_eq!(texts(&report, false), [branch, "Whether fix merges into main is unknown"]);
    }

    #[test]
    fn one_unknown_fact_leaves_the_others() {
        let mut report = TreeReport::example(&[], 0);
        report.glance.dirty = Ok(["a".to_owned()].into());
        report.comparison = Err("no base branch was found".into());
        let expected = ["Unmerged commits on fix: unknown", "1 uncommitted file"];
        assert_eq!(texts(&report, false), expected);
    }

    #[test]
    fn a_report_says_the_same_after_a_trip_through_json() {
        let mut report = TreeReport::example(&["one:a"], 1);
        report.glance.dirty = Err("the index is damaged".into());
        let sent = serde_json::from_str(&serde_json::to_string(&report).unwrap()).unwrap();
        assert_eq!(texts(&sent, true), texts(&report, true));
    }
}
