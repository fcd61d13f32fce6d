//! Decides whether a commit holds work that a peer is already credited with.

use super::works::CreditedCommit;
use crate::record::deeds::{Committed, PatchFingerprint};

/// Every subset of this many works is tried. Beyond that, only unbroken runs are.
const COMBINED: usize = 14;
/// A shorter subject could occur in any message.
const TELLING_SUBJECT: usize = 12;

/// A commit in question.
#[derive(Clone, Copy)]
pub struct Candidate<'a> {
    pub body: &'a Committed,
    pub print: &'a PatchFingerprint,
}

fn subject(body: &Committed) -> &str {
    body.message.lines().next().unwrap_or_default()
}

impl Candidate<'_> {
    pub fn shares_a_path(self, work: &CreditedCommit) -> bool {
        work.body.paths.iter().any(|path| self.body.paths.contains(path))
    }

    /// Whether it has the author date and subject of `work`, as a rebase leaves them.
    pub fn is_copy_of(self, work: &CreditedCommit) -> bool {
        self.print.authored_at == work.print.authored_at
            && subject(self.body) == subject(&work.body)
    }

    /// The works, oldest first, that together make exactly this change. Empty if none do, or if
    /// several peers' works would each do.
    pub fn made_of<'w>(self, works: &[&'w CreditedCommit]) -> Vec<&'w CreditedCommit> {
        let sum = self.print.sum;
        let alone: Vec<&CreditedCommit> =
            works.iter().copied().filter(|work| work.print.sum == sum).collect();
        if let Some(copied) = alone.iter().find(|work| self.is_copy_of(work)) {
            return vec![copied];
        }
        if sum == 0 || alone.iter().any(|work| work.peer != alone[0].peer) {
            return Vec::new();
        }
        let open = || {
            works
                .iter()
                .copied()
                .filter(|work| !work.landed && work.print.authored_at <= self.print.committed_at)
        };
        let touching: Vec<&CreditedCommit> =
            open().filter(|work| self.shares_a_path(work)).collect();
        let own_runs = touching.iter().map(|first| {
            run(
                open()
                    .filter(|work| work.peer == first.peer)
                    .skip_while(|work| work.carrier != first.carrier),
                sum,
            )
        });
        let combined = subset(&touching[touching.len().saturating_sub(COMBINED)..], sum);
        own_runs.chain([combined]).max_by_key(Vec::len).unwrap_or_default()
    }

    /// The open works that it may hold in a changed form.
    pub fn resembles<'w>(self, works: &[&'w CreditedCommit]) -> Vec<&'w CreditedCommit> {
        let names = |work: &CreditedCommit| {
            let subject = subject(&work.body);
            self.body.message.contains(&work.commit)
                || (subject.len() >= TELLING_SUBJECT && self.body.message.contains(subject))
        };
        let resembles = |work: &&CreditedCommit| {
            !work.landed
                && work.print.authored_at <= self.print.committed_at
                && self.shares_a_path(work)
                && (work.print.is_mostly_in(self.print) || names(work))
        };
        works.iter().copied().filter(resembles).collect()
    }
}

/// The longest start of `works` that adds up to `sum`.
fn run<'w>(works: impl Iterator<Item = &'w CreditedCommit>, sum: u64) -> Vec<&'w CreditedCommit> {
    let (mut taken, mut total, mut length) = (Vec::new(), 0u64, 0);
    for work in works {
        taken.push(work);
        total = total.wrapping_add(work.print.sum);
        if total == sum {
            length = taken.len();
        }
    }
    taken.truncate(length);
    taken
}

/// The largest subset of `works` that adds up to `sum`.
fn subset<'w>(works: &[&'w CreditedCommit], sum: u64) -> Vec<&'w CreditedCommit> {
    // The total of the subset whose members are the bits of the index.
    let mut totals = vec![0u64];
    for work in works {
        let with_it: Vec<u64> =
            totals.iter().map(|total| total.wrapping_add(work.print.sum)).collect();
        totals.extend(with_it);
    }
    let members = (0..totals.len())
        .filter(|members| totals[*members] == sum)
        .max_by_key(|members| members.count_ones());
    (0..works.len())
        .filter(|bit| members.unwrap_or_default() >> bit & 1 == 1)
        .map(|bit| works[bit])
        .collect()
}
