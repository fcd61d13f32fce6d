//! Which commits a repository still has, and which of them a branch leads to.

use std::collections::{HashMap, HashSet};

use crate::program::input;
use crate::{Git, Result};

/// The refs that keep a commit in use. Neither a stash nor a backup of `filter-branch` does.
#[derive(Clone, Copy)]
pub enum Holders {
    /// Local branches, tags and the `HEAD` of each work tree.
    Local,
    /// Those, remote branches, and what other tools keep.
    All,
}

/// A commit, with what its header says of its making.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Header {
    pub id: String,
    pub subject: String,
    /// The committer's address, and the committer date in seconds since 1970.
    pub committer: String,
    pub committed_at: i64,
    pub authored_at: i64,
    /// Names the change in jj, which keeps it through every rewrite.
    pub change: Option<String>,
}

impl Git {
    /// Those of these commits that the repository has, without merges.
    pub fn existing(&self, commits: &[String]) -> Result<Vec<String>> {
        self.list_from(commits, &["--no-walk=unsorted", "--no-merges"])
    }

    /// For each of these commits that the repository has, whether one of `holders` leads to it.
    pub fn reach(&self, commits: &[String], holders: Holders) -> Result<HashMap<String, bool>> {
        let mut options = vec!["--not", "--exclude=refs/stash", "--exclude=refs/original/*"];
        if let Holders::Local = holders {
            options.extend(["--exclude=refs/remotes/*", "--exclude=refs/jj/*"]);
        }
        options.push("--all");
        let unreached: HashSet<String> = self.list_from(commits, &options)?.into_iter().collect();
        let mut reach = HashMap::new();
        for commit in self.existing(commits)? {
            let is_reached = !unreached.contains(&commit);
            reach.insert(commit, is_reached);
        }
        Ok(reach)
    }

    /// Like [`Git::commits_beyond`], with their headers.
    pub fn headers_beyond(
        &self,
        excluded: &[&str],
        tips: &[&str],
        limit: usize,
    ) -> Result<Vec<Header>> {
        let limit = format!("--max-count={limit}");
        self.headers(&[&[limit.as_str()][..], tips, &["--not"], excluded].concat())
    }

    /// The commits since this second that any ref or reflog leads to, oldest first.
    pub fn headers_since(&self, seconds: i64) -> Result<Vec<Header>> {
        self.headers(&[&format!("--max-age={seconds}"), "--all", "--reflog"])
    }

    fn headers(&self, selection: &[&str]) -> Result<Vec<Header>> {
        let options = "rev-list --ignore-missing --no-merges --reverse --date-order --format=raw";
        let mut command = self.command(options.split(' '));
        let printed = self.output(command.args(selection).arg("--"))?.text()?;
        Ok(parse_headers(&printed))
    }

    fn list_from(&self, commits: &[String], options: &[&str]) -> Result<Vec<String>> {
        if commits.is_empty() {
            return Ok(Vec::new());
        }
        let mut command = self.command(["rev-list", "--ignore-missing", "--stdin"]);
        command.args(options).stdin(input(format!("{}\n", commits.join("\n")).as_bytes())?);
        Ok(self.output(&mut command)?.text()?.lines().map(str::to_owned).collect())
    }
}

/// Git indents every line of a message, so none is mistaken for a field.
fn parse_headers(printed: &str) -> Vec<Header> {
    let mut headers: Vec<Header> = Vec::new();
    for line in printed.lines() {
        if let Some(id) = line.strip_prefix("commit ") {
            headers.push(Header { id: id.to_owned(), ..Header::default() });
        }
        let Some(header) = headers.last_mut() else { continue };
        if let Some(change) = line.strip_prefix("change-id ") {
            header.change = Some(change.to_owned());
        } else if let Some(committer) = line.strip_prefix("committer ")
            && let Some((_, address)) = committer.split_once('<')
            && let Some((email, time)) = address.split_once("> ")
        {
            header.committer = email.to_owned();
            header.committed_at = time.split(' ').next().unwrap_or(time).parse().unwrap_or(0);
        } else if let Some(author) = line.strip_prefix("author ") {
            let seconds = author.rsplit(' ').nth(1).unwrap_or_default();
            header.authored_at = seconds.parse().unwrap_or(0);
        } else if let Some(text) = line.strip_prefix("    ")
            && header.subject.is_empty()
        {
            header.subject = text.to_owned();
        }
    }
    headers
}
