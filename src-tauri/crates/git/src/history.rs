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
        let to_come: VecDeque<String> = ids.iter().filter(|id| seen.insert(*id)).cloned().collect();
        let shallow = std::fs::read_to_string(self.common_dir.join("shallow")).unwrap_or_default();
        Ok(Commits {
            repository: self.clone(),
            to_come,
            treeless: HashSet::new(),
            with_paths: None,
            without_paths: None,
            shallow_edge: shallow.lines().map(str::to_owned).collect(),
        })
    }
}

pub struct Commits {
    repository: Repository,
    to_come: VecDeque<String>,
    /// Those that come without paths. Finding them takes as long as reading all, so it waits until one is met.
    treeless: HashSet<String>,
    with_paths: Option<Stream>,
    without_paths: Option<Stream>,
    shallow_edge: HashSet<String>,
}

impl Commits {
    fn start_streams(&mut self) -> Result<()> {
        let ids = self.to_come.iter().map(String::as_str);
        let (without, with): (Vec<&str>, Vec<&str>) =
            ids.partition(|id| self.treeless.contains(*id));
        let git = &self.repository.git;
        self.with_paths = Stream::start(git.command(WITH_PATHS.split(' ')), &with)?;
        self.without_paths = Stream::start(git.command(WITHOUT_PATHS.split(' ')), &without)?;
        Ok(())
    }

    fn read_first(&mut self) -> Result<Commit> {
        if self.with_paths.is_none() && self.without_paths.is_none() {
            self.start_streams()?;
        }
        let is_treeless = self.treeless.contains(&self.to_come[0]);
        let stream = if is_treeless { &mut self.without_paths } else { &mut self.with_paths };
        stream.as_mut().expect("each commit to come has its stream").read_commit()
    }

    /// Git stops at a tree that a partial clone lacks. This goes on without the paths of such commits.
    fn read_past_missing_trees(&mut self, failure: Error) -> Result<Commit> {
        let ids: Vec<&str> = self.to_come.iter().map(String::as_str).collect();
        self.treeless = self.repository.commits_lacking_trees(&ids)?;
        if self.treeless.is_empty() {
            return Err(failure);
        }
        self.start_streams()?;
        self.read_first()
    }
}

impl Iterator for Commits {
    type Item = Result<Commit>;

    fn next(&mut self) -> Option<Result<Commit>> {
        if self.to_come.is_empty() {
            return None;
        }
        let mut read = match self.read_first() {
            Err(failure) if self.treeless.is_empty() => self.read_past_missing_trees(failure),
            read => read,
        };
        self.to_come.pop_front();
        match &mut read {
            Ok(commit) if self.shallow_edge.contains(&commit.id) => commit.paths.clear(),
            Ok(_) => {}
            Err(_) => self.to_come.clear(),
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
