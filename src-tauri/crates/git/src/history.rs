//! Commits with their messages and paths, read as a stream.

use std::collections::{HashSet, VecDeque};
use std::fs::File;
use std::io::{BufRead, BufReader};
use std::process::{Child, ChildStdout, Command, Stdio};

use crate::program::{input, read_back, scratch_file};
use crate::{Error, Repository, Result};

const FORMAT: &str =
    "--format=%x00%H%x00%at%x00%ct%x00%aN%x00%aE%x00%an%x00%ae%x00%cN%x00%cE%x00%B";
/// Unlike `git log`, it answers before it has read every id, and follows no user's config.
const WITH_PATHS: &str = "diff-tree --always -r --root --name-only --no-renames";
/// It reads no tree.
const WITHOUT_PATHS: &str = "log --no-walk=unsorted";

#[derive(Clone, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub struct Signature {
    pub name: String,
    pub email: String,
}

#[derive(Clone, Debug)]
pub struct Commit {
    pub id: String,
    /// The author date, in seconds since 1970.
    pub authored_at: i64,
    /// The committer date, which an amend or a rebase renews.
    pub committed_at: i64,
    /// After `.mailmap`.
    pub author: Signature,
    /// The author before `.mailmap`, which may be or bear a tool's mark.
    pub written_author: Signature,
    /// After `.mailmap`.
    pub committer: Signature,
    pub message: String,
    /// Empty where Git cannot tell what changed: at the edge of a shallow clone, or for lack of a tree.
    pub paths: Vec<String>,
}

impl Repository {
    /// The non-merge commits that lead to a resolved commit, oldest first.
    pub fn history(&self, tip: &str) -> Result<Vec<String>> {
        let ids =
            self.git.run(["rev-list", "--no-merges", "--reverse", "--date-order", tip, "--"])?;
        Ok(ids.lines().map(str::to_owned).collect())
    }

    /// Streams the commits with these full ids, each once and in the given order.
    pub fn commits(&self, ids: &[String]) -> Result<Commits> {
        let mut seen = HashSet::new();
        let distinct: Vec<&str> =
            ids.iter().map(String::as_str).filter(|id| seen.insert(*id)).collect();
        let treeless = self.commits_lacking_trees(&distinct)?;
        let (without, with): (Vec<&str>, Vec<&str>) =
            distinct.iter().partition(|id| treeless.contains(**id));
        let shallow = std::fs::read_to_string(self.common_dir.join("shallow")).unwrap_or_default();
        Ok(Commits {
            have_paths: distinct.iter().map(|id| !treeless.contains(*id)).collect(),
            with_paths: Stream::start(self.git.command(WITH_PATHS.split(' ')), &with)?,
            without_paths: Stream::start(self.git.command(WITHOUT_PATHS.split(' ')), &without)?,
            shallow_edge: shallow.lines().map(str::to_owned).collect(),
        })
    }
}

pub struct Commits {
    /// For each commit that is still to come, which of the two streams has it.
    have_paths: VecDeque<bool>,
    with_paths: Option<Stream>,
    without_paths: Option<Stream>,
    shallow_edge: HashSet<String>,
}

impl Iterator for Commits {
    type Item = Result<Commit>;

    fn next(&mut self) -> Option<Result<Commit>> {
        let has_paths = self.have_paths.pop_front()?;
        let stream = if has_paths { &mut self.with_paths } else { &mut self.without_paths };
        let mut read = stream.as_mut()?.read_commit();
        match &mut read {
            Ok(commit) if self.shallow_edge.contains(&commit.id) => commit.paths.clear(),
            Ok(_) => {}
            Err(_) => self.have_paths.clear(),
        }
        Some(read)
    }
}

/// The output of one run of Git: fields end in NUL, and an empty field starts each commit.
struct Stream {
    child: Child,
    stdout: BufReader<ChildStdout>,
    stderr: File,
}

impl Stream {
    /// None if there is no commit to read.
    fn start(mut command: Command, ids: &[&str]) -> Result<Option<Stream>> {
        if ids.is_empty() {
            return Ok(None);
        }
        let wanted = input(format!("{}\n", ids.join("\n")).as_bytes())?;
        let stderr = scratch_file()?;
        command.args(["--stdin", "-z", "--no-notes", "--encoding=UTF-8", FORMAT]);
        // Or else git writes to the pipe once for each commit.
        command.env("GIT_FLUSH", "0");
        let mut child =
            command.stdin(wanted).stdout(Stdio::piped()).stderr(stderr.try_clone()?).spawn()?;
        let stdout = BufReader::new(child.stdout.take().expect("standard output is piped"));
        let mut stream = Stream { child, stdout, stderr };
        stream.field()?;
        Ok(Some(stream))
    }

    /// The next field, or `None` once git has ended well. So a commit that was cut short is never returned.
    fn field(&mut self) -> Result<Option<String>> {
        let mut bytes = Vec::new();
        self.stdout.read_until(0, &mut bytes)?;
        if bytes.pop() == Some(0) {
            return Ok(Some(String::from_utf8_lossy(&bytes).into_owned()));
        }
        if self.child.wait()?.success() {
            Ok(None)
        } else {
            Err(Error::failed(&read_back(&self.stderr)?))
        }
    }

    fn read_commit(&mut self) -> Result<Commit> {
        // Git passes over an id that it cannot find, and says nothing.
        let Some(id) = self.field()? else {
            return Err(Error::Failed("a commit is missing from the repository".into()));
        };
        let mut next = || self.field().map(Option::unwrap_or_default);
        // Git prints nothing for a date that it cannot parse.
        let authored_at = next()?.parse().unwrap_or_default();
        let committed_at = next()?.parse().unwrap_or_default();
        let author = Signature { name: next()?, email: next()? };
        let written_author = Signature { name: next()?, email: next()? };
        let committer = Signature { name: next()?, email: next()? };
        let message = next()?;
        let mut paths = Vec::new();
        while let Some(mut path) = self.field()?.filter(|path| !path.is_empty()) {
            // A line break parts the message from the first path.
            if paths.is_empty() && path.starts_with('\n') {
                path.remove(0);
            }
            paths.push(path);
        }
        Ok(Commit {
            id,
            authored_at,
            committed_at,
            author,
            written_author,
            committer,
            message,
            paths,
        })
    }
}

impl Drop for Stream {
    fn drop(&mut self) {
        let _already_ended = self.child.kill();
        let _status = self.child.wait();
    }
}
