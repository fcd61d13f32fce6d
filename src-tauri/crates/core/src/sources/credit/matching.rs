//! Decides whether a commit holds work that a peer is already credited with.

use super::credited::CreditedCommit;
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

fn subject(body: &Committed) -> &str {
    body.message.lines().next().unwrap_or_default()
}

impl Candidate<'_> {
    pub fn shares_a_path(self, credited: &CreditedCommit) -> bool {
        credited.body.paths.iter().any(|path| self.body.paths.contains(path))
    }

    /// Whether it has the author date and subject of `credited`, as a rebase leaves them.
    pub fn is_copy_of(self, credited: &CreditedCommit) -> bool {
        self.fingerprint.authored_at == credited.fingerprint.authored_at
            && subject(self.body) == subject(&credited.body)
    }

    /// The credited commits, oldest first, that together make exactly this change. Empty if none do, or if
    /// several peers' commits would each do.
    pub fn made_of<'w>(self, credited_commits: &[&'w CreditedCommit]) -> Vec<&'w CreditedCommit> {
        let sum = self.fingerprint.sum;
        let alone: Vec<&CreditedCommit> = credited_commits
            .iter()
            .copied()
            .filter(|credited| credited.fingerprint.sum == sum)
            .collect();
        if let Some(copied) = alone.iter().find(|credited| self.is_copy_of(credited)) {
            return vec![copied];
        }
        if sum == 0 || alone.iter().any(|credited| credited.peer != alone[0].peer) {
            return Vec::new();
        }
        let open = || {
            credited_commits.iter().copied().filter(|credited| {
                !credited.landed
                    && credited.fingerprint.authored_at <= self.fingerprint.committed_at
            })
        };
        let touching: Vec<&CreditedCommit> =
            open().filter(|credited| self.shares_a_path(credited)).collect();
        let own_runs = touching.iter().map(|first| {
            run(
                open()
                    .filter(|credited| credited.peer == first.peer)
                    .skip_while(|credited| credited.carrier != first.carrier),
                sum,
            )
        });
        let combined = subset(&touching[touching.len().saturating_sub(COMBINED)..], sum);
        own_runs.chain([combined]).max_by_key(Vec::len).unwrap_or_default()
    }

    /// The unmerged credited commits that it may hold in a changed form.
    pub fn resembles<'w>(self, credited_commits: &[&'w CreditedCommit]) -> Vec<&'w CreditedCommit> {
        let names = |credited: &CreditedCommit| {
            let subject = subject(&credited.body);
            self.body.message.contains(&credited.commit)
                || (subject.len() >= TELLING_SUBJECT && self.body.message.contains(subject))
        };
        let resembles = |credited: &&CreditedCommit| {
            !credited.landed
                && credited.fingerprint.authored_at <= self.fingerprint.committed_at
                && self.shares_a_path(credited)
                && (credited.fingerprint.is_mostly_in(self.fingerprint) || names(credited))
        };
        credited_commits.iter().copied().filter(resembles).collect()
    }
}

/// The longest start of `credited_commits` that adds up to `sum`.
fn run<'w>(
    credited_commits: impl Iterator<Item = &'w CreditedCommit>,
    sum: u64,
) -> Vec<&'w CreditedCommit> {
    let (mut taken, mut total, mut length) = (Vec::new(), 0u64, 0);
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
    let members = (0..totals.len())
        .filter(|members| totals[*members] == sum)
        .max_by_key(|members| members.count_ones());
    (0..credited_commits.len())
        .filter(|bit| members.unwrap_or_default() >> bit & 1 == 1)
        .map(|bit| credited_commits[bit])
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::kernel::{PeerId, Seq};

    /// A commit to one file, whose change has this sum.
    fn commit(seq: Seq, peer: &str, sum: u64) -> CreditedCommit {
        let mut fingerprint = PatchFingerprint::default();
        fingerprint.sum = sum;
        let id = format!("commit-{seq}");
        let body = Committed {
            commit: id.clone(),
            message: format!("Change {seq}"),
            paths: vec!["a.rs".into()],
            engine: None,
            print: None,
        };
        let peer = PeerId::new(peer);
        CreditedCommit {
            peer,
            deeds: vec![seq],
            carrier: seq,
            commit: id,
            fingerprint,
            body,
            landed: false,
        }
    }

    fn parts_of(sum: u64, credited: &[CreditedCommit]) -> Vec<Seq> {
        let new = commit(99, "cc", sum);
        let candidate = Candidate { body: &new.body, fingerprint: &new.fingerprint };
        let credited: Vec<&CreditedCommit> = credited.iter().collect();
        candidate.made_of(&credited).iter().map(|part| part.carrier).collect()
    }

    #[test]
    fn a_squash_is_made_of_the_commits_that_add_up_to_it() {
        let credited = [commit(1, "aa", 1), commit(2, "aa", 10), commit(3, "aa", 100)];
        assert_eq!(parts_of(111, &credited), [1, 2, 3]);
        assert_eq!(parts_of(101, &credited), [1, 3]);
        assert!(parts_of(5, &credited).is_empty());
    }

    #[test]
    fn a_change_that_two_peers_made_is_credited_to_neither() {
        assert!(parts_of(7, &[commit(1, "aa", 7), commit(2, "bb", 7)]).is_empty());
    }
}
