//! Recognises a piece of work in another commit.

use std::collections::{BTreeSet, HashMap};

use sha2::{Digest, Sha256};
use wakeline_git::{Edit, Patches};

use crate::kernel::prelude::*;

/// How many of its added lines a fingerprint remembers.
const SAMPLED_LINES: usize = 16;

/// What a commit changed, in a form that survives a rebase and adds up over a squash.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct PatchFingerprint {
    /// The hashes of its added lines minus those of its removed lines. So the sum of a squash is the
    /// sum of its commits' sums, wherever in their files the lines end up.
    /// It is zero if each file is left with the same lines.
    pub sum: u64,
    /// The lowest hashes of its added lines, which are a fair sample of them.
    lines: BTreeSet<u32>,
    /// In seconds since 1970. An amend or a rebase keeps the first and renews the second.
    pub authored_at: i64,
    pub committed_at: i64,
}

impl PatchFingerprint {
    /// The fingerprint of each commit that changes a line, with every added line and without dates.
    pub fn of_each(patches: &Patches) -> HashMap<&str, PatchFingerprint> {
        let mut fingerprints = HashMap::<&str, PatchFingerprint>::new();
        patches.for_each(|commit, edit| fingerprints.entry(commit).or_default().add(edit));
        fingerprints
    }

    pub fn add(&mut self, Edit { file, line, added }: Edit) {
        let digest =
            Sha256::new().chain_update(file).chain_update("\n").chain_update(line).finalize();
        let hash = u64::from_be_bytes(std::array::from_fn(|index| digest[index]));
        self.sum = self.sum.wrapping_add(if added { hash } else { hash.wrapping_neg() });
        if added && line.contains(char::is_alphanumeric) {
            self.lines.insert(hash as u32);
        }
    }

    /// Small enough to store.
    pub fn sampled(&self) -> PatchFingerprint {
        PatchFingerprint {
            lines: self.lines.iter().copied().take(SAMPLED_LINES).collect(),
            ..*self
        }
    }

    /// Whether `whole` adds at least half of the lines that this adds.
    pub fn is_mostly_in(&self, whole: &PatchFingerprint) -> bool {
        !self.lines.is_empty()
            && 2 * self.lines.intersection(&whole.lines).count() >= self.lines.len()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each edit is a line after `+` or `-`.
    fn of(file: &str, edits: &[&str]) -> PatchFingerprint {
        let mut fingerprint = PatchFingerprint::default();
        for edit in edits {
            fingerprint.add(Edit { file, line: &edit[1..], added: edit.starts_with('+') });
        }
        fingerprint
    }

    #[test]
    fn a_squash_has_the_sum_of_its_commits() {
        let first = of("f", &["+a", "+b"]);
        let second = of("f", &["-a", "+c"]);
        assert_eq!(first.sum.wrapping_add(second.sum), of("f", &["+c", "+b"]).sum);
    }

    #[test]
    fn a_line_counts_for_its_file_but_not_for_its_place_there() {
        assert_eq!(of("f", &["-a", "+a"]).sum, 0);
        assert_ne!(of("f", &["+a"]).sum, of("g", &["+a"]).sum);
    }

    #[test]
    fn work_is_mostly_in_a_commit_that_adds_half_of_its_lines() {
        let whole = of("f", &["+a", "+x", "+}"]);
        assert!(of("f", &["+a", "+b"]).is_mostly_in(&whole));
        assert!(!of("f", &["+a", "+b", "+c"]).is_mostly_in(&whole));
        assert!(!of("f", &["+}"]).is_mostly_in(&whole), "punctuation is no evidence");
    }
}
