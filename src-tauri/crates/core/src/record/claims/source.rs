//! What a claim can rest on.

use std::fmt;
use std::path::PathBuf;

use super::{ClaimClass, ClaimState, Reading};
use crate::kernel::prelude::*;

/// The last three are only for the claims that Wakeline makes itself.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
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
        }
    }
}

impl Source {
    /// Why a claim lapses when this source has gone from one fingerprint to another.
    pub fn describe_change(&self, before: &str, after: &str) -> String {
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
            Source::Check { name, .. } if first_differs => {
                format!("{name} ran on {before:.7}, and HEAD has moved")
            }
            Source::Check { name, .. } => format!("files were edited since {name} ran"),
            Source::Lease { .. } => {
                format!("the wake with fence {before} no longer holds the lease")
            }
            Source::Status { .. } | Source::Overlap { .. } => "the work tree changed".into(),
        }
    }
}

/// What a reading, or the lack of one, makes of a claim.
pub fn judge(class: ClaimClass, read: Option<(&Source, &Reading)>) -> ClaimState {
    match (class, read) {
        (ClaimClass::Note, None) => ClaimState::Fresh,
        (_, None | Some((_, Reading { fingerprint: None, .. }))) => ClaimState::Unverified,
        (_, Some((_, Reading { contradicts: true, .. }))) => ClaimState::Stale,
        (_, Some((Source::Merge { .. } | Source::Check { .. }, _))) => ClaimState::Fresh,
        (ClaimClass::MergeEligibility, _) => ClaimState::Unverified,
        _ => ClaimState::Fresh,
    }
}
