//! Decides whether a commit holds work that is on record already.

use super::credited::CreditedCommit;
use super::runs::Maker;
use crate::record::deeds::{Committed, PatchFingerprint};

/// Every subset of this many credited commits is tried. Beyond that, only unbroken runs are.
const COMBINED: usize = 14;
/// A shorter subject could occur in any message.
const TELLING_SUBJECT: usize = 12;

/// A commit in question.
#[derive(Clone, Copy)]
pub struct Candidate<'a> {
    pub body: &'a Committed,
    pub fingerprint: &'a PatchFingerprint,
}

/// How surely a commit is a changed form of an earlier one, from least to most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Likeness {
    /// It changes the same files in much the same way.
    Akin,
    /// It has the author date, which an amend or a rebase keeps, and a file in common.
    SameDate,
    /// It has the author date and the subject.
    Copy,
}

fn subject(body: &Committed) -> &str {
    body.message.lines().next().unwrap_or_default()
}

impl Candidate<'_> {
    /// The credited commits, oldest first, that together make exactly this change. Empty if none do, or if
    /// several peers' commits would each do.
    pub fn made_of(self, credited_commits: &[CreditedCommit]) -> Vec<CreditedCommit> {
        let sum = self.fingerprint.sum;
        let alone: Vec<&CreditedCommit> =
            credited_commits.iter().filter(|credited| credited.fingerprint.sum == sum).collect();
        if let Some(&copied) = alone.iter().find(|credited| self.is_copy_of(credited)) {
            return vec![copied.clone()];
        }
        if sum == 0 || alone.iter().any(|credited| credited.peer != alone[0].peer) {
            return Vec::new();
        }
        let open: Vec<&CreditedCommit> =
            credited_commits.iter().filter(|credited| self.may_hold(credited)).collect();
        let mut touching = Vec::new();
        let mut longest = Vec::new();
        for (index, first) in open.iter().enumerate() {
            if self.shares_a_path(first) {
                touching.push(*first);
                let own = open[index..].iter().copied().filter(|next| next.peer == first.peer);
                longest = longer(longest, run(own, sum));
            }
        }
        let combined = subset(&touching[touching.len().saturating_sub(COMBINED)..], sum);
        longer(longest, combined).into_iter().cloned().collect()
    }

    /// The unmerged credited commits that it may hold in a changed form.
    pub fn resembles(self, credited_commits: &[CreditedCommit]) -> Vec<CreditedCommit> {
        let mut resembling = Vec::new();
        for credited in credited_commits {
            let subject = subject(&credited.body);
            let names_it = self.body.message.contains(&credited.commit)
                || (subject.len() >= TELLING_SUBJECT && self.body.message.contains(subject));
            if self.may_hold(credited)
                && self.shares_a_path(credited)
                && (names_it || credited.fingerprint.is_mostly_in(self.fingerprint))
            {
                resembling.push(credited.clone());
            }
        }
        resembling
    }

    /// Which of the commits that a reset took off its branch it makes again. The reflog does not say
    /// whether the reset kept their changes, so their files and lines have to. The files alone will do
    /// only for the work of one of its own `makers`.
    pub fn redoes(
        self,
        undone: &[CreditedCommit],
        follows_reset: bool,
        makers: &[Maker],
    ) -> Vec<CreditedCommit> {
        let same = self.made_of(undone);
        if !same.is_empty() {
            return same;
        }
        let is_own = matches!(undone, [only] if makers.iter().any(|maker| maker.peer == only.peer));
        let takes_all_up =
            follows_reset && (is_own || undone.iter().any(|old| self.is_akin_to(old)));
        let is_redone =
            |old: &&CreditedCommit| self.is_akin_to(old) || (takes_all_up && self.covers(old));
        undone.iter().filter(is_redone).cloned().collect()
    }

    /// For a commit that met a conflict or an edit. It keeps its author date, and a squash keeps its files.
    pub fn likeness_in_rebase(self, old: &CreditedCommit, squashed: bool) -> Option<Likeness> {
        match self.likeness(old) {
            Some(Likeness::Akin) | None if squashed && self.shares_a_path(old) => {
                Some(Likeness::Akin)
            }
            Some(Likeness::Akin) => None,
            likeness => likeness,
        }
    }

    pub fn likeness(self, old: &CreditedCommit) -> Option<Likeness> {
        let is_same_date = self.fingerprint.authored_at == old.fingerprint.authored_at;
        if self.is_copy_of(old) {
            Some(Likeness::Copy)
        } else if is_same_date && self.shares_a_path(old) {
            Some(Likeness::SameDate)
        } else if self.is_akin_to(old) {
            Some(Likeness::Akin)
        } else {
            None
        }
    }

    /// Whether it has the author date and subject of `credited`, as a rebase leaves them.
    pub fn is_copy_of(self, credited: &CreditedCommit) -> bool {
        self.fingerprint.authored_at == credited.fingerprint.authored_at
            && subject(self.body) == subject(&credited.body)
    }

    fn is_akin_to(self, old: &CreditedCommit) -> bool {
        let is_same_subject = subject(self.body) == subject(&old.body);
        self.shares_a_path(old)
            && (is_same_subject || old.fingerprint.is_mostly_in(self.fingerprint))
    }

    fn may_hold(self, credited: &CreditedCommit) -> bool {
        !credited.landed && credited.fingerprint.authored_at <= self.fingerprint.committed_at
    }

    fn shares_a_path(self, credited: &CreditedCommit) -> bool {
        credited.body.paths.iter().any(|path| self.body.paths.contains(path))
    }

    fn covers(self, credited: &CreditedCommit) -> bool {
        self.shares_a_path(credited)
            && credited.body.paths.iter().all(|path| self.body.paths.contains(path))
    }
}

/// For each new commit, the old ones that it replaces: those that make exactly its change, or else
/// those that are most like it. `likeness` is given the index of a new commit.
pub fn pair_up(
    mut old: Vec<CreditedCommit>,
    new: &[Candidate],
    likeness: impl Fn(usize, &CreditedCommit) -> Option<Likeness>,
) -> Vec<Vec<CreditedCommit>> {
    let mut parts = Vec::new();
    let mut changed = Vec::new();
    for (index, commit) in new.iter().enumerate() {
        let same = commit.made_of(&old);
        old.retain(|credited| same.iter().all(|taken| taken.carrier != credited.carrier));
        if same.is_empty() {
            changed.push(index);
        }
        parts.push(same);
    }
    for credited in old {
        // Among equals, the earliest that has no part yet.
        let mut best = None;
        for &index in changed.iter().rev() {
            let Some(likeness) = likeness(index, &credited) else { continue };
            let rank = (likeness, parts[index].is_empty());
            if best.is_none_or(|(best_rank, _)| rank >= best_rank) {
                best = Some((rank, index));
            }
        }
        if let Some((_, index)) = best {
            parts[index].push(credited);
        }
    }
    parts
}

fn longer<T>(first: Vec<T>, second: Vec<T>) -> Vec<T> {
    if first.len() > second.len() { first } else { second }
}

/// The longest start of `credited_commits` that adds up to `sum`.
fn run<'w>(
    credited_commits: impl Iterator<Item = &'w CreditedCommit>,
    sum: u64,
) -> Vec<&'w CreditedCommit> {
    let mut taken = Vec::new();
    let mut total = 0u64;
    let mut length = 0;
    for credited in credited_commits {
        taken.push(credited);
        total = total.wrapping_add(credited.fingerprint.sum);
        if total == sum {
            length = taken.len();
        }
    }
    taken.truncate(length);
    taken
}

/// The largest subset of `credited_commits` that adds up to `sum`.
fn subset<'w>(credited_commits: &[&'w CreditedCommit], sum: u64) -> Vec<&'w CreditedCommit> {
    // The total of the subset whose members are the bits of the index.
    let mut totals = vec![0u64];
    for credited in credited_commits {
        let with_it: Vec<u64> =
            totals.iter().map(|total| total.wrapping_add(credited.fingerprint.sum)).collect();
        totals.extend(with_it);
    }
    let matching = (0..totals.len()).filter(|members| totals[*members] == sum);
    let members = matching.max_by_key(|members| members.count_ones()).unwrap_or_default();
    let mut subset = Vec::new();
    for (bit, credited) in credited_commits.iter().enumerate() {
        if members >> bit & 1 == 1 {
            subset.push(*credited);
        }
    }
    subset
}

#[cfg(test)]
mod tests {
    use wakeline_git::Edit;

    use super::*;
    use crate::kernel::{PeerId, Seq};

    /// A commit that adds these lines to one file.
    fn commit(seq: Seq, peer: &str, file: &str, lines: &[&str]) -> CreditedCommit {
        let mut fingerprint = PatchFingerprint::default();
        for line in lines {
            fingerprint.add(Edit { file, line, added: true });
        }
        fingerprint.authored_at = seq;
        fingerprint.committed_at = seq;
        let body = Committed {
            commit: format!("commit-{seq}"),
            message: format!("Change {seq}"),
            paths: vec![file.into()],
            engine: None,
            print: None,
        };
        CreditedCommit::new(PeerId::new(peer), seq, body, fingerprint)
    }

    fn seqs(parts: &[CreditedCommit]) -> Vec<Seq> {
        parts.iter().map(|part| part.carrier).collect()
    }

    #[test]
    fn a_squash_is_made_of_the_commits_that_add_up_to_it() {
        let old = [(1, "a"), (2, "b"), (3, "c")].map(|(seq, line)| commit(seq, "aa", "f", &[line]));
        let parts = |lines| seqs(&commit(9, "cc", "f", lines).candidate().made_of(&old));
        assert_eq!(parts(&["a", "b", "c"]), [1, 2, 3]);
        assert_eq!(parts(&["a", "c"]), [1, 3]);
        assert!(parts(&["a", "x"]).is_empty());
    }

    #[test]
    fn a_change_that_two_peers_made_is_credited_to_neither() {
        let old = [commit(1, "aa", "f", &["a"]), commit(2, "bb", "f", &["a"])];
        assert!(commit(9, "cc", "f", &["a"]).candidate().made_of(&old).is_empty());
    }

    #[test]
    fn after_a_reset_a_commit_redoes_the_work_that_it_takes_up() {
        let undone = [commit(1, "aa", "f", &["a"]), commit(2, "aa", "g", &["b"])];
        let makers = [Maker { peer: PeerId::new("aa"), wake: None }];
        let redone = |file, lines, undone, follows_reset| {
            seqs(&commit(9, "aa", file, lines).candidate().redoes(undone, follows_reset, &makers))
        };
        assert_eq!(redone("g", &["b", "more"], &undone, false), [2]);
        assert_eq!(redone("f", &["other"], &undone[..1], true), [1]);
        assert!(redone("f", &["other"], &undone[..1], false).is_empty());
        assert!(redone("f", &["other"], &undone, true).is_empty());
        assert!(redone("h", &["a"], &undone[..1], true).is_empty());
    }

    #[test]
    fn a_rebase_pairs_by_change_then_by_date_and_leaves_out_what_it_dropped() {
        let old = vec![
            commit(1, "aa", "f", &["a"]),
            commit(2, "aa", "f", &["b"]),
            commit(3, "aa", "f", &["c"]),
        ];
        let new = [commit(2, "aa", "f", &["resolved"]), commit(9, "aa", "f", &["a"])];
        let new = [new[0].candidate(), new[1].candidate()];
        let parts = pair_up(old, &new, |index, old| new[index].likeness_in_rebase(old, false));
        assert_eq!([seqs(&parts[0]), seqs(&parts[1])], [[2], [1]]);
    }
}
