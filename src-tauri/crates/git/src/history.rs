use std::collections::HashSet;
use std::fs::File;
use std::io::{BufRead, BufReader};
use std::process::{Child, ChildStdout, Stdio};

use crate::program::{input, read_back};
use crate::{Error, Repository, Result};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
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
    /// The author's name before `.mailmap`, which may bear a tool's mark.
    pub written_name: String,
    pub message: String,
    /// Empty at the edge of a shallow clone, where Git cannot tell what changed.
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
        let mut distinct = HashSet::new();
        let lines = ids.iter().filter(|id| distinct.insert(*id)).flat_map(|id| [id, "\n"]);
        let wanted = input(lines.collect::<String>().as_bytes())?;
        // Unlike `git log`, it answers before it has read every id, and follows no user's config.
        let options = "diff-tree --stdin --always -r --root -z --name-only --no-renames --no-notes \
                       --encoding=UTF-8 --format=%x00%H%x00%at%x00%ct%x00%aN%x00%aE%x00%an%x00%B";
        let stderr = crate::program::scratch_file()?;
        let mut command = self.git.command(options.split_whitespace());
        // Or else git writes to the pipe once for each commit.
        command.env("GIT_FLUSH", "0");
        let mut child =
            command.stdin(wanted).stdout(Stdio::piped()).stderr(stderr.try_clone()?).spawn()?;
        let stdout = BufReader::new(child.stdout.take().expect("standard output is piped"));
        let shallow = std::fs::read_to_string(self.common_dir.join("shallow")).unwrap_or_default();
        let mut commits = Commits {
            child,
            stdout,
            stderr,
            awaited: distinct.len(),
            shallow_edge: shallow.lines().map(str::to_owned).collect(),
        };
        commits.field()?;
        Ok(commits)
    }
}

/// The output of `git diff-tree`: fields end in NUL, and an empty field starts each commit.
pub struct Commits {
    child: Child,
    stdout: BufReader<ChildStdout>,
    stderr: File,
    /// How many are still to come. Git passes over an id that it cannot find, and says nothing.
    awaited: usize,
    shallow_edge: HashSet<String>,
}

impl Commits {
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
            Err(Error::Failed(read_back(&self.stderr)?.trim().to_owned()))
        }
    }

    fn read_commit(&mut self) -> Result<Option<Commit>> {
        let Some(id) = self.field()? else {
            return match std::mem::take(&mut self.awaited) {
                0 => Ok(None),
                _ => Err(Error::Failed("a commit is missing from the repository".into())),
            };
        };
        self.awaited = self.awaited.saturating_sub(1);
        let mut next = || self.field().map(Option::unwrap_or_default);
        // Git prints nothing for a date that it cannot parse.
        let authored_at = next()?.parse().unwrap_or_default();
        let committed_at = next()?.parse().unwrap_or_default();
        let author = Signature { name: next()?, email: next()? };
        let (written_name, message) = (next()?, next()?);
        let mut paths = Vec::new();
        while let Some(path) = self.field()?.filter(|path| !path.is_empty()) {
            paths.push(if paths.is_empty() {
                path.strip_prefix('\n').unwrap_or(&path).to_owned()
            } else {
                path
            });
        }
        if self.shallow_edge.contains(&id) {
            paths.clear();
        }
        Ok(Some(Commit { id, authored_at, committed_at, author, written_name, message, paths }))
    }
}

impl Iterator for Commits {
    type Item = Result<Commit>;
    fn next(&mut self) -> Option<Result<Commit>> {
        self.read_commit().transpose()
    }
}

impl Drop for Commits {
    fn drop(&mut self) {
        let _already_ended = self.child.kill();
        let _status = self.child.wait();
    }
}
