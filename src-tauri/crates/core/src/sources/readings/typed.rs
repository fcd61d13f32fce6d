//! From a source as someone typed it to one that can be read from any folder.

use std::path::Path;

use super::Check;
use crate::kernel::prelude::*;
use crate::record::claims::Source;
use crate::team::peers;

/// Paths are made absolute now, since the claim will be read from other folders. A check runs in `worktree`
/// unless the config names its folder.
pub fn parse_source(call: &Call, typed: &str, worktree: Option<&Path>) -> Result<Source> {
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
            let worktree = match worktree {
                Some(root) => root.to_owned(),
                None => absolute(".")?,
            };
            Check::named(call, name)?.source(call, name, &worktree)
        }
        ("lease", peer) => {
            Source::Lease { peer: call.read(|reader| peers::resolve(reader, peer))? }
        }
        _ => return Err(malformed()),
    })
}

fn both_given((left, right): &(&str, &str)) -> bool {
    !left.is_empty() && !right.is_empty()
}

/// Splits `REPO#REF`. Either may itself hold a `#`, so the longest start that is a folder is the repository.
fn in_repository(typed: &str) -> Option<(&str, &str)> {
    let mut longest = None;
    for (at, _) in typed.rmatch_indices('#') {
        let split = (&typed[..at], &typed[at + 1..]);
        if !both_given(&split) {
            continue;
        }
        if wakeline_host::expand_home(split.0.as_ref()).is_dir() {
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
        assert_eq!(in_repository(".#fix#12"), Some((".", "fix#12")));
        assert_eq!(in_repository("no-such#folder#main"), Some(("no-such#folder", "main")));
        assert_eq!(in_repository(".#"), None);
    }
}
