//! What a claim can rest on.

use std::fmt;
use std::path::PathBuf;

use super::{ClaimClass, ClaimState, Reading};
use crate::kernel::prelude::*;

/// The last four are only for the claims that Wakeline makes itself.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "lowercase")]
pub enum Source {
    Git { repository: PathBuf, revision: String },
    Merge { repository: PathBuf, base: String, branch: String },
    File { path: PathBuf },
    Check { name: String, dir: PathBuf },
    Lease { peer: PeerId },
    Branch { repository: PathBuf, base: String, branch: String },
    Status { worktree: PathBuf },
    Overlap { with: PeerId },
    // Only that machine can read it.
    Elsewhere { machine: String, source: Box<Source> },
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Source::Git { repository, revision } => {
                write!(f, "git:{}#{revision}", repository.display())
            }
            Source::Merge { repository, base, branch } => {
                write!(f, "merge:{}#{base}..{branch}", repository.display())
            }
            Source::File { path } => write!(f, "file:{}", path.display()),
            Source::Check { name, .. } => write!(f, "check:{name}"),
            Source::Lease { peer } => write!(f, "lease:{peer}"),
            Source::Branch { repository, base, branch } => {
                write!(f, "git:{}#{base}...{branch}", repository.display())
            }
            Source::Status { worktree } => write!(f, "git-status:{}", worktree.display()),
            Source::Overlap { with } => write!(f, "git-overlap:{with}"),
            Source::Elsewhere { machine, source } => write!(f, "{source} on {machine}"),
        }
    }
}

impl Source {
    /// What was read, on whichever machine. A path in it may not be this machine's.
    pub fn wherever(&self) -> &Source {
        match self {
            Source::Elsewhere { source, .. } => source,
            here => here,
        }
    }

    /// Why a claim lapses when this source has gone from one fingerprint to another.
    pub fn describe_change(&self, before: &str, after: &str) -> String {
        // A fingerprint of two parts is `base..branch`.
        let first_differs = before.split("..").next() != after.split("..").next();
        match self {
            Source::Git { revision, .. } => {
                format!("{revision} moved from {before:.7} to {after:.7}")
            }
            Source::Merge { base, branch, .. } => {
                format!("{} moved since the trial merge", if first_differs { base } else { branch })
            }
            Source::Branch { base, branch, .. } => {
                format!("{} moved", if first_differs { base } else { branch })
            }
            Source::File { .. } => "the file changed".into(),
            Source::Check { name, .. } => {
                CheckedState::parse(before).describe_change(&CheckedState::parse(after), name)
            }
            Source::Lease { .. } => {
                format!("the wake with fence {before} no longer holds the lease")
            }
            Source::Status { .. } | Source::Overlap { .. } => "the work tree changed".into(),
            Source::Elsewhere { source, .. } => source.describe_change(before, after),
        }
    }
}

/// The parts of a check's fingerprint.
pub struct CheckedState<'a> {
    /// Empty where there is no commit.
    pub head: &'a str,
    /// A digest of the files that the commit does not fix.
    pub files: &'a str,
    /// A digest of the command and its folder.
    pub command: &'a str,
}

impl fmt::Display for CheckedState<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}..{}..{}", self.head, self.files, self.command)
    }
}

impl<'a> CheckedState<'a> {
    fn parse(fingerprint: &'a str) -> CheckedState<'a> {
        let mut parts = fingerprint.split("..");
        let mut next = || parts.next().unwrap_or_default();
        CheckedState { head: next(), files: next(), command: next() }
    }

    fn describe_change(&self, after: &CheckedState, name: &str) -> String {
        if self.head != after.head && !self.head.is_empty() {
            format!("{name} ran on {:.7}, and HEAD has moved", self.head)
        } else if self.command.is_empty() {
            format!("{name} ran under an earlier Wakeline, which did not watch untracked files")
        } else if self.command != after.command {
            format!("the command or folder of {name} has changed since it ran")
        } else {
            format!("files were edited since {name} ran")
        }
    }
}

/// What a reading, or the lack of one, makes of a claim.
pub fn judge(class: ClaimClass, read: Option<(&Source, &Reading)>) -> ClaimState {
    let Some((source, reading)) = read else {
        return if class == ClaimClass::Note { ClaimState::Fresh } else { ClaimState::Unverified };
    };
    if reading.fingerprint.is_none() {
        return ClaimState::Unverified;
    }
    if reading.contradicts {
        return ClaimState::Stale;
    }
    let shows_eligibility =
        matches!(source.wherever(), Source::Merge { .. } | Source::Check { .. });
    if class == ClaimClass::MergeEligibility && !shows_eligibility {
        return ClaimState::Unverified;
    }
    ClaimState::Fresh
}

#[cfg(test)]
mod tests {
    use super::*;

    fn merge() -> Source {
        Source::Merge { repository: "repo".into(), base: "main".into(), branch: "fix".into() }
    }

    fn reading(fingerprint: Option<&str>, contradicts: bool) -> Reading {
        let fingerprint = fingerprint.map(str::to_owned);
        Reading { saw: String::new(), fingerprint, contradicts, output: None }
    }

    #[test]
    fn a_peers_word_is_enough_only_for_a_note() {
        assert_eq!(judge(ClaimClass::Note, None), ClaimState::Fresh);
        for class in [ClaimClass::MergeEligibility, ClaimClass::LaneState, ClaimClass::Lifecycle] {
            assert_eq!(judge(class, None), ClaimState::Unverified);
        }
    }

    #[test]
    fn a_source_refutes_a_claim_only_if_it_was_read() {
        let judged = |reading: Reading| judge(ClaimClass::Note, Some((&merge(), &reading)));
        assert_eq!(judged(reading(Some("a"), true)), ClaimState::Stale);
        assert_eq!(judged(reading(None, true)), ClaimState::Unverified);
    }

    #[test]
    fn merge_eligibility_takes_a_merge_or_a_check() {
        let read = reading(Some("a"), false);
        let file = Source::File { path: "notes".into() };
        let check = Source::Check { name: "tests".into(), dir: "repo".into() };
        let judged = |source: &Source| judge(ClaimClass::MergeEligibility, Some((source, &read)));
        assert_eq!(judged(&merge()), ClaimState::Fresh);
        assert_eq!(judged(&check), ClaimState::Fresh);
        assert_eq!(judged(&file), ClaimState::Unverified);
        assert_eq!(judge(ClaimClass::LaneState, Some((&file, &read))), ClaimState::Fresh);
    }

    #[test]
    fn a_change_names_the_part_that_moved() {
        assert_eq!(merge().describe_change("a..b", "c..b"), "main moved since the trial merge");
        assert_eq!(merge().describe_change("a..b", "a..c"), "fix moved since the trial merge");
        let check = Source::Check { name: "tests".into(), dir: "repo".into() };
        assert_eq!(
            check.describe_change("123456789..a", "987654321..a"),
            "tests ran on 1234567, and HEAD has moved"
        );
        assert_eq!(
            check.describe_change("1..a..x", "1..b..x"),
            "files were edited since tests ran"
        );
        assert!(check.describe_change("1..a..x", "1..a..y").starts_with("the command"));
        assert!(check.describe_change("1", "1....x").contains("an earlier Wakeline"));
    }
}
