//! What Git showed, as a reading. A claim that a peer adds and one that a survey makes read alike.

use std::collections::BTreeSet;

use sha2::{Digest, Sha256};
use wakeline_git::{Merge, Tip};

use crate::kernel::prelude::*;
use crate::record::claims::Reading;

/// How many paths a claim names.
const PATHS_NAMED: usize = 5;

/// The fingerprint of two branches.
pub(super) fn range(base: &str, branch: &str) -> String {
    format!("{base}..{branch}")
}

fn at(tip: &Tip) -> String {
    format!("{} at {:.7}", tip.name, tip.commit)
}

pub fn of_branch(base: &Tip, branch: &Tip) -> Reading {
    Reading::plain(format!("{}, {}", at(branch), at(base)), range(&base.commit, &branch.commit))
}

pub fn of_merge(base: &Tip, branch: &Tip, merge: &Merge) -> Reading {
    let fingerprint = range(&base.commit, &branch.commit);
    match merge {
        Merge::Clean | Merge::AddsNothing => {
            Reading::plain(format!("{} merges cleanly into {}", at(branch), at(base)), fingerprint)
        }
        Merge::Conflicts(paths) => {
            let saw =
                format!("{} conflicts with {} in {}", at(branch), at(base), name_paths(paths));
            Reading::against(saw, fingerprint)
        }
        Merge::NeedsDriver(paths) => Reading::unknown(format!(
            "only the repository's merge driver can merge {}, and Wakeline runs none",
            name_paths(paths)
        )),
    }
}

pub fn of_status(dirty: &BTreeSet<String>) -> Reading {
    Reading::plain(name_paths(dirty), paths_digest(dirty))
}

pub fn of_overlap(paths: &BTreeSet<String>) -> Reading {
    let files = text::counted(paths.len(), "file");
    Reading::plain(
        format!("unmerged changes in both work trees touch {files}"),
        paths_digest(paths),
    )
}

/// The first few paths, and how many more there are.
pub fn name_paths<'p>(
    paths: impl IntoIterator<Item = &'p String, IntoIter: ExactSizeIterator>,
) -> String {
    let paths = paths.into_iter();
    let more = paths.len().saturating_sub(PATHS_NAMED);
    let named: Vec<String> = paths.take(PATHS_NAMED).map(|path| text::clip(path, 200)).collect();
    let named = named.join(", ");
    if more == 0 { named } else { format!("{named} and {more} more") }
}

pub fn paths_digest(paths: &BTreeSet<String>) -> String {
    let mut digest = Sha256::new();
    for path in paths {
        digest.update(path);
        digest.update([0]);
    }
    hex::encode(digest.finalize())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn paths(names: &str) -> BTreeSet<String> {
        names.split(' ').map(str::to_owned).collect()
    }

    #[test]
    fn five_paths_are_named_and_the_rest_counted() {
        assert_eq!(name_paths(&paths("a b c d e")), "a, b, c, d, e");
        assert_eq!(name_paths(&paths("a b c d e f g")), "a, b, c, d, e and 2 more");
    }

    #[test]
    fn the_digest_tells_where_one_path_ends() {
        assert_ne!(paths_digest(&paths("a bc")), paths_digest(&paths("ab c")));
    }
}
