//! The reflog of a work tree's `HEAD`: the only record of which commits were made in that tree.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};

use crate::{Repository, Result};

/// Enough of the log's end to hold its last line.
const TAIL_BYTES: u64 = 16 * 1024;

/// One move of `HEAD`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Move {
    /// Where it moved to.
    pub commit: String,
    /// In seconds since 1970.
    pub at: i64,
    pub message: String,
}

impl Move {
    fn new(commit: &str, at: &str, message: &str) -> Option<Move> {
        Some(Move { commit: commit.to_owned(), at: at.parse().ok()?, message: message.to_owned() })
    }

    /// Such as `commit (amend)` or `pull --rebase (start)`.
    fn action(&self) -> &str {
        self.message.split(": ").next().unwrap_or_default().trim_end_matches(':')
    }

    fn is(&self, stage: &str) -> bool {
        self.action().ends_with(&format!("({stage})"))
    }
}

/// What moves of `HEAD` did to commits. Pulls, merges, resets and cherry-picks make no new work, and are no step.
#[derive(Debug, PartialEq, Eq)]
pub enum Step<'a> {
    Made(&'a str),
    Amended { old: &'a str, new: &'a str },
    Rebased { before: &'a str, onto: &'a str, after: &'a str, squashed: bool },
}

/// The steps in `moves`, oldest first, each with the index of its last move.
pub fn steps(moves: &[Move]) -> Vec<(usize, Step<'_>)> {
    let mut steps = Vec::new();
    // The start of the rebase under way, and how many steps came before it.
    let mut rebase = None;
    for (index, moved) in moves.iter().enumerate() {
        let new = moved.commit.as_str();
        match moved.action() {
            "commit" | "commit (initial)" | "revert" => steps.push((index, Step::Made(new))),
            "commit (amend)" if index > 0 => {
                steps.push((index, Step::Amended { old: &moves[index - 1].commit, new }))
            }
            _ if moved.is("start") && index > 0 => rebase = Some((index, steps.len())),
            _ if moved.is("abort") => {
                steps.truncate(rebase.take().map_or(steps.len(), |(_, earlier)| earlier))
            }
            _ if moved.is("finish") => {
                let Some((start, earlier)) = rebase.take() else { continue };
                let squashed =
                    moves[start..index].iter().any(|step| step.is("squash") || step.is("fixup"));
                let (before, onto) = (&moves[start - 1].commit, &moves[start].commit);
                // A commit by hand during a rebase is new work only if the rebase does not account for it.
                steps
                    .insert(earlier, (index, Step::Rebased { before, onto, after: new, squashed }));
            }
            _ => {}
        }
    }
    steps
}

impl Repository {
    /// The last move of `HEAD`. It runs no program, so it is quick enough for a hook.
    /// There is none where Git keeps no reflog, or keeps it in a reftable.
    pub fn last_move(&self) -> Option<Move> {
        wakeline_host::expect_no_transaction("a reflog");
        let mut log = File::open(self.git_dir.join("logs/HEAD")).ok()?;
        log.seek(SeekFrom::Start(log.metadata().ok()?.len().saturating_sub(TAIL_BYTES))).ok()?;
        let mut tail = Vec::new();
        log.read_to_end(&mut tail).ok()?;
        let tail = String::from_utf8_lossy(&tail);
        // `OLD NEW NAME <ADDRESS> TIME ZONE`, then a tab and a message if there is one.
        let line = tail.lines().next_back()?;
        let (fields, message) = line.split_once('\t').unwrap_or((line, ""));
        Move::new(fields.split(' ').nth(1)?, fields.rsplit(' ').nth(1)?, message)
    }

    /// The latest moves of this work tree's `HEAD`, oldest first, short of a rebase that is under way.
    pub fn moves(&self, limit: usize) -> Result<Vec<Move>> {
        if self.git.head()?.is_none() {
            return Ok(Vec::new());
        }
        let options =
            "log --walk-reflogs --no-show-signature --date=unix --format=%H%x00%gd%x00%gs";
        let mut command = self.git.command(options.split(' '));
        let log = self
            .git
            .output(command.arg(format!("--max-count={limit}")).args(["HEAD", "--"]))?
            .text()?;
        let parse = |line: &str| {
            let [commit, selector, message] = line.splitn(3, '\0').collect::<Vec<_>>()[..] else {
                return None;
            };
            Move::new(commit, selector.strip_suffix('}')?.rsplit('{').next()?, message)
        };
        let mut moves: Vec<Move> = log.lines().rev().filter_map(parse).collect();
        if ["rebase-merge", "rebase-apply/rebasing"]
            .iter()
            .any(|state| self.git_dir.join(state).exists())
        {
            moves
                .truncate(moves.iter().rposition(|moved| moved.is("start")).unwrap_or(moves.len()));
        }
        Ok(moves)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn log(lines: &[(&str, &str)]) -> Vec<Move> {
        lines.iter().map(|(commit, message)| Move::new(commit, "0", message).unwrap()).collect()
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
        assert_eq!(
            steps(&moves),
            [(2, Step::Made("c")), (3, Step::Amended { old: "c", new: "d" })]
        );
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
        let rebased = Step::Rebased { before: "a", onto: "m", after: "c", squashed: true };
        assert_eq!(steps(&moves), [(7, rebased), (5, Step::Made("b"))]);
    }
}
