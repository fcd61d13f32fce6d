//! The reflog of a work tree's `HEAD`: the only record of which commits were made in that tree.
//!
//! It is read from its file, which is quick enough for a hook. Only a reftable takes a run of Git.

use std::fs::{self, File};
use std::io::{ErrorKind, Read, Seek, SeekFrom};

use crate::{Error, Repository, Result};

/// Enough of the log's end to hold its last line.
const TAIL_BYTES: u64 = 16 * 1024;

/// One move of `HEAD`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Move {
    /// Where it moved to.
    pub commit: String,
    /// In seconds since 1970.
    pub at: i64,
    /// The address of whoever moved it.
    pub email: String,
    pub message: String,
    /// Its place in the log, which tells equal moves apart. It changes when Git expires older ones.
    pub number: usize,
}

impl Move {
    /// Reads `OLD NEW NAME <ADDRESS> TIME ZONE`, then a tab and a message if there is one.
    fn parse(number: usize, line: &str) -> Option<Move> {
        let (fields, message) = line.split_once('\t').unwrap_or((line, ""));
        let (_, address) = fields.split_once('<')?;
        let (email, time) = address.split_once('>')?;
        Some(Move {
            commit: fields.split(' ').nth(1)?.to_owned(),
            at: time.split_whitespace().next()?.parse().ok()?,
            email: email.to_owned(),
            message: message.to_owned(),
            number,
        })
    }

    /// Reads a line of `git log --walk-reflogs`, in the format that [`Repository::moves`] asks for.
    fn parse_printed(number: usize, line: &str) -> Option<Move> {
        let mut fields = line.splitn(4, '\0');
        let commit = fields.next()?.to_owned();
        let (_, time) = fields.next()?.strip_suffix('}')?.rsplit_once('{')?;
        let email = fields.next()?.to_owned();
        let message = fields.next()?.to_owned();
        Some(Move { commit, at: time.parse().ok()?, email, message, number })
    }

    /// Such as `commit (amend)` or `pull --rebase (start)`.
    pub(crate) fn action(&self) -> &str {
        self.message.split(": ").next().unwrap_or_default().trim_end_matches(':')
    }

    /// What follows the action. For a commit, that is its subject.
    pub fn subject(&self) -> &str {
        self.message.split_once(": ").map_or("", |(_, subject)| subject)
    }

    /// Whether it is this stage of a rebase.
    pub(crate) fn is(&self, stage: &str) -> bool {
        self.action().ends_with(&format!("({stage})"))
    }
}

impl Repository {
    /// The last move of `HEAD`, without its number. There is none where Git keeps no reflog, or
    /// keeps it in a reftable.
    pub fn last_move(&self) -> Option<Move> {
        wakeline_host::expect_no_transaction("a reflog");
        let mut log = File::open(self.git_dir.join("logs/HEAD")).ok()?;
        log.seek(SeekFrom::Start(log.metadata().ok()?.len().saturating_sub(TAIL_BYTES))).ok()?;
        let mut tail = Vec::new();
        log.read_to_end(&mut tail).ok()?;
        Move::parse(0, String::from_utf8_lossy(&tail).lines().next_back()?)
    }

    /// The latest moves of this work tree's `HEAD`, oldest first, short of a rebase that is under way.
    pub fn moves(&self, limit: usize) -> Result<Vec<Move>> {
        wakeline_host::expect_no_transaction("a reflog");
        let mut moves = if self.git_dir.join("reftable").exists() {
            self.moves_in_reftable(limit)?
        } else {
            self.moves_in_file(limit)?
        };
        if self.is_rebasing()
            && let Some(start) = moves.iter().rposition(|moved| moved.is("start"))
        {
            moves.truncate(start);
        }
        Ok(moves)
    }

    pub(crate) fn is_rebasing(&self) -> bool {
        self.git_dir.join("rebase-merge").exists()
            || self.git_dir.join("rebase-apply/rebasing").exists()
    }

    fn moves_in_file(&self, limit: usize) -> Result<Vec<Move>> {
        let path = self.git_dir.join("logs/HEAD");
        let log = match fs::read(&path) {
            Ok(log) => log,
            Err(cause) if cause.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
            Err(cause) => return Err(Error::File { path: path.display().to_string(), cause }),
        };
        let log = String::from_utf8_lossy(&log);
        let older = log.lines().count().saturating_sub(limit);
        let mut moves = Vec::new();
        for (number, line) in log.lines().enumerate().skip(older) {
            moves.extend(Move::parse(number, line));
        }
        Ok(moves)
    }

    fn moves_in_reftable(&self, limit: usize) -> Result<Vec<Move>> {
        if self.git.head()?.is_none() {
            return Ok(Vec::new());
        }
        let options =
            "log --walk-reflogs --no-show-signature --date=unix --format=%H%x00%gd%x00%ge%x00%gs";
        let mut command = self.git.command(options.split(' '));
        command.arg(format!("--max-count={limit}")).args(["HEAD", "--"]);
        let log = self.git.output(&mut command)?.text()?;
        let mut moves = Vec::new();
        for (number, line) in log.lines().rev().enumerate() {
            moves.extend(Move::parse_printed(number, line));
        }
        Ok(moves)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_move_reads_the_same_from_the_file_and_from_git() {
        let line = "aa bb Ada King <ada@example.com> 1700000000 +0100\tcommit: Fix: <it>";
        let moved = Move::parse(3, line).unwrap();
        assert_eq!((moved.action(), moved.subject()), ("commit", "Fix: <it>"));
        let printed = "bb\0HEAD@{1700000000}\0ada@example.com\0commit: Fix: <it>";
        assert_eq!(Move::parse_printed(3, printed), Some(moved));
    }
}
