//! What a claim can rest on.

use std::fmt;
use std::path::{Path, PathBuf};

use super::{Check, ClaimClass, ClaimState, Reading};
use crate::kernel::prelude::*;
use crate::peers;

/// The last three are only for the claims that Wakeline makes itself.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "lowercase")]
pub enum Source {
    Git { repository: PathBuf, revision: String },
    Merge { repository: PathBuf, base: String, branch: String },
    File { path: PathBuf },
    Check { name: String, dir: PathBuf },
    Lease { peer: Id },
    Branch { repository: PathBuf, base: String, branch: String },
    Status { worktree: PathBuf },
    Overlap { with: Id },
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
    /// Paths are made absolute now, since the claim will be read from other folders. A check runs in `worktree`
    /// unless the config names its folder.
    pub fn parse(call: &Call, typed: &str, worktree: Option<&Path>) -> Result<Source> {
        let forms = "git:REPO#REF, merge:REPO#BASE..BRANCH, file:PATH, check:NAME or lease:PEER";
        let malformed = || Code::Invalid.because(format!("a source has the form {forms}"));
        // A shell leaves `~` alone after the colon.
        let absolute = |path: &str| {
            std::path::absolute(wakeline_host::expand_home(path.as_ref())).map_err(|_| malformed())
        };
        let typed = text::prose("the source", typed)?;
        Ok(match typed.split_once(':').ok_or_else(malformed)? {
            ("git", rest) => {
                let (repository, revision) = in_repository(rest).ok_or_else(malformed)?;
                Source::Git { repository: absolute(repository)?, revision: revision.into() }
            }
            ("merge", rest) => {
                let (repository, range) = in_repository(rest).ok_or_else(malformed)?;
                let ends = range.split_once("...").or_else(|| range.split_once(".."));
                let (base, branch) = ends.filter(both_given).ok_or_else(malformed)?;
                Source::Merge {
                    repository: absolute(repository)?,
                    base: base.into(),
                    branch: branch.into(),
                }
            }
            ("file", path) => Source::File { path: absolute(path)? },
            ("check", name) => {
                let worktree = worktree.map_or_else(|| absolute("."), |root| Ok(root.into()))?;
                Check::named(call, name)?.source(call, name, &worktree)
            }
            ("lease", peer) => {
                Source::Lease { peer: call.read(|reader| peers::resolve(reader, peer))? }
            }
            _ => return Err(malformed()),
        })
    }

    /// Why a claim lapses when this source has gone from one fingerprint to another.
    pub(super) fn describe_change(&self, before: &str, after: &str) -> String {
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

fn both_given((left, right): &(&str, &str)) -> bool {
    !left.is_empty() && !right.is_empty()
}

/// Splits `REPO#REF`. Either may itself hold a `#`, so the longest start that is a folder is the repository.
fn in_repository(typed: &str) -> Option<(&str, &str)> {
    let splits = || {
        typed.rmatch_indices('#').map(|(at, _)| (&typed[..at], &typed[at + 1..])).filter(both_given)
    };
    splits()
        .find(|(folder, _)| wakeline_host::expand_home(folder.as_ref()).is_dir())
        .or_else(|| splits().next())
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
