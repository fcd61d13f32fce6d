//! What the moves of a reflog did to commits.

use crate::Move;

/// All that jj writes to the reflog of a colocated repository, whichever command moved `HEAD`.
const JJ_MESSAGE: &str = "export from jj";
/// How many earlier places of `HEAD` are searched for the commits that jj has rewritten.
const JJ_MEMORY: usize = 50;

/// Pulls, merges, resets and cherry-picks make no new work, and are no step.
#[derive(Debug, PartialEq, Eq)]
pub struct Step<'a> {
    /// The indexes of its first and last move, which differ only for a rebase.
    pub first: usize,
    pub last: usize,
    pub kind: StepKind<'a>,
}

#[derive(Debug, PartialEq, Eq)]
pub enum StepKind<'a> {
    Made {
        commit: &'a str,
        /// Where `HEAD` stood before the latest resets on this branch.
        reset_from: Vec<&'a str>,
        /// Whether it is the first commit since those resets.
        follows_reset: bool,
    },
    Amended {
        old: &'a str,
        new: &'a str,
    },
    Rebased {
        before: &'a str,
        onto: &'a str,
        after: &'a str,
        squashed: bool,
    },
    /// jj moved `HEAD`, which it keeps at the parent of the change that is being edited.
    Exported {
        earlier: Vec<&'a str>,
        after: &'a str,
    },
}

/// The steps in `moves`, oldest first. A rebase comes before the commits that were made by hand
/// during it, which are new work only if the rebase does not account for them.
pub fn steps(moves: &[Move]) -> Vec<Step<'_>> {
    let mut steps: Vec<Step> = Vec::new();
    let mut rebase_start = None;
    let mut reset_from = Vec::new();
    let mut follows_reset = false;
    for (index, moved) in moves.iter().enumerate() {
        let new = moved.commit.as_str();
        let old = if index == 0 { new } else { moves[index - 1].commit.as_str() };
        let step = |kind| Step { first: index, last: index, kind };
        match moved.action() {
            "commit" | "commit (initial)" | "revert" => {
                // A revert undoes what it finds, and never does earlier work again.
                let reset_from =
                    if moved.action() == "revert" { Vec::new() } else { reset_from.clone() };
                steps.push(step(StepKind::Made { commit: new, reset_from, follows_reset }));
                follows_reset = false;
            }
            "commit (amend)" if old != new => steps.push(step(StepKind::Amended { old, new })),
            "reset" if old != new => {
                if !follows_reset {
                    reset_from.clear();
                }
                reset_from.push(old);
                follows_reset = true;
            }
            "checkout" => reset_from.clear(),
            JJ_MESSAGE => {
                let earlier = &moves[index.saturating_sub(JJ_MEMORY)..index];
                let earlier = earlier.iter().map(|moved| moved.commit.as_str()).collect();
                steps.push(step(StepKind::Exported { earlier, after: new }));
            }
            _ if moved.is("start") && index > 0 => rebase_start = Some(index),
            _ if moved.is("abort") => {
                if let Some(start) = rebase_start.take() {
                    steps.retain(|step| step.first < start);
                }
            }
            _ if moved.is("finish") => {
                if let Some(start) = rebase_start.take() {
                    steps.push(rebase(moves, start, index));
                }
            }
            _ => {}
        }
    }
    steps.sort_by_key(|step| step.first);
    steps
}

fn rebase(moves: &[Move], first: usize, last: usize) -> Step<'_> {
    let kind = StepKind::Rebased {
        before: &moves[first - 1].commit,
        onto: &moves[first].commit,
        after: &moves[last].commit,
        squashed: moves[first..last].iter().any(|moved| moved.is("squash") || moved.is("fixup")),
    };
    Step { first, last, kind }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn log(lines: &[(&str, &str)]) -> Vec<Move> {
        let mut moves = Vec::new();
        for (number, &(commit, message)) in lines.iter().enumerate() {
            let email = String::new();
            moves.push(Move {
                commit: commit.into(),
                at: 0,
                email,
                message: message.into(),
                number,
            });
        }
        moves
    }

    fn kinds(moves: &[Move]) -> Vec<StepKind<'_>> {
        steps(moves).into_iter().map(|step| step.kind).collect()
    }

    fn made(commit: &str) -> StepKind<'_> {
        StepKind::Made { commit, reset_from: Vec::new(), follows_reset: false }
    }

    #[test]
    fn only_commits_made_here_are_steps() {
        let moves = log(&[
            ("a", "pull: Fast-forward"),
            ("b", "cherry-pick: Fix"),
            ("c", "commit: Undo the rebase (start)"),
            ("d", "commit (amend): Fix"),
            ("e", "commit (merge): Merge"),
        ]);
        assert_eq!(kinds(&moves), [made("c"), StepKind::Amended { old: "c", new: "d" }]);
    }

    #[test]
    fn a_rebase_comes_before_the_commits_made_during_it_and_an_aborted_one_leaves_nothing() {
        let moves = log(&[
            ("a", "checkout: moving"),
            ("m", "rebase (start): checkout main"),
            ("x", "commit: Resolve"),
            ("a", "rebase (abort): returning"),
            ("m", "pull --rebase (start): checkout m"),
            ("b", "commit: Resolve"),
            ("c", "pull --rebase (fixup): Resolve"),
            ("c", "pull --rebase (finish): returning"),
        ]);
        let rebased = StepKind::Rebased { before: "a", onto: "m", after: "c", squashed: true };
        assert_eq!(kinds(&moves), [rebased, made("b")]);
        assert_eq!(steps(&moves)[0].last, 7);
    }

    #[test]
    fn commits_remember_a_reset_until_another_branch_is_checked_out() {
        let moves = log(&[
            ("b", "pull: Fast-forward"),
            ("a", "reset: moving to HEAD~"),
            ("c", "commit: One"),
            ("d", "commit: Two"),
            ("d", "checkout: moving from main to side"),
            ("e", "commit: Three"),
        ]);
        let redone =
            |commit, follows_reset| StepKind::Made { commit, reset_from: vec!["b"], follows_reset };
        assert_eq!(kinds(&moves), [redone("c", true), redone("d", false), made("e")]);
    }
}
