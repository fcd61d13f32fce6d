//! From a source as someone typed it to one that can be read from any folder.

use std::path::{Path, PathBuf};

use wakeline_git::{Git, Repository, as_text, on_disk};

use super::Check;
use crate::kernel::prelude::*;
use crate::record::claims::Source;
use crate::team::{access, peers};

/// Paths are made absolute now, since the claim will be read from other folders. `worktree` is the
/// wake's, where a check runs unless the config names its folder.
pub fn parse_source(call: &Call, typed: &str, worktree: Option<&Path>) -> Result<Source> {
    let typed = text::prose("the source", typed)?;
    if let Some(peer) = typed.strip_prefix("lease:") {
        return Ok(Source::Lease { peer: call.read(|reader| peers::resolve(reader, peer))? });
    }
    access::expect_local(call, "reading this source")?;
    let Some(name) = typed.strip_prefix("check:") else {
        return parse_place(&typed, worktree)?.ok_or_else(malformed);
    };
    let worktree = match worktree {
        Some(root) => root.to_owned(),
        None => locate(".", None).ok_or_else(malformed)?,
    };
    Ok(Check::startable(call, name)?.source(call.app.home(), name, &worktree))
}

/// A source that takes no home to read. None for a check or a lease.
pub fn parse_place(typed: &str, worktree: Option<&Path>) -> Result<Option<Source>> {
    let absolute = |path: &str| locate(path, worktree).ok_or_else(malformed);
    let is_folder = |path: &str| locate(path, worktree).is_some_and(|path| on_disk(&path).is_dir());
    Ok(Some(match typed.trim().split_once(':').ok_or_else(malformed)? {
        ("git", rest) => {
            let (repository, revision) = in_repository(rest, is_folder).ok_or_else(malformed)?;
            Source::Git { repository: absolute(repository)?, revision: revision.into() }
        }
        ("merge", rest) => {
            let (repository, range) = in_repository(rest, is_folder).ok_or_else(malformed)?;
            let ends = range.split_once("...").or_else(|| range.split_once(".."));
            let (base, branch) = ends.filter(both_given).ok_or_else(malformed)?;
            Source::Merge {
                repository: absolute(repository)?,
                base: base.into(),
                branch: branch.into(),
            }
        }
        ("file", path) => Source::File { path: absolute(path)? },
        ("check" | "lease", _) => return Ok(None),
        _ => return Err(malformed()),
    }))
}

fn malformed() -> Error {
    let forms = "git:REPO#REF, merge:REPO#BASE..BRANCH, file:PATH, check:NAME or lease:PEER";
    Code::Invalid.because(format!("a source has the form {forms}"))
}

/// A relative path starts at the caller's folder if that is in the wake's work tree. From anywhere else it
/// starts at that tree, unless it leads to something only from the caller's folder.
fn locate(typed: &str, worktree: Option<&Path>) -> Option<PathBuf> {
    // A shell leaves `~` alone after the colon.
    let path = wakeline_host::expand_home(typed.as_ref());
    if let Some(root) = worktree
        && !typed.is_empty()
        && !is_called_from(root)
        && (on_disk(&root.join(&path)).exists() || !path.exists())
    {
        return std::path::absolute(root.join(path)).ok();
    }
    Some(as_text(&std::path::absolute(path).ok()?))
}

fn is_called_from(root: &Path) -> bool {
    match Repository::enclosing(&Git::at(".")) {
        Some(here) => as_text(here.root()) == root,
        None => std::env::current_dir().is_ok_and(|here| as_text(&here).starts_with(root)),
    }
}

fn both_given((left, right): &(&str, &str)) -> bool {
    !left.is_empty() && !right.is_empty()
}

/// Splits `REPO#REF`. Either may itself hold a `#`, so the longest start that is a folder is the repository.
fn in_repository(typed: &str, is_folder: impl Fn(&str) -> bool) -> Option<(&str, &str)> {
    let mut longest = None;
    for (at, _) in typed.rmatch_indices('#') {
        let split = (&typed[..at], &typed[at + 1..]);
        if !both_given(&split) {
            continue;
        }
        if is_folder(split.0) {
            return Some(split);
        }
        longest = longest.or(Some(split));
    }
    longest
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_repository_is_the_longest_start_that_is_a_folder() {
        let in_repository = |typed| in_repository(typed, |path| path == ".");
        assert_eq!(in_repository(".#fix#12"), Some((".", "fix#12")));
        assert_eq!(in_repository("no-such#folder#main"), Some(("no-such#folder", "main")));
        assert_eq!(in_repository(".#"), None);
    }
}
