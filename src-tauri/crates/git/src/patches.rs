//! What commits add and remove, line by line.

use crate::program::input;
use crate::{Error, Git, Repository, Result};

/// A line that a commit adds or removes. The id of its contents stands for a binary or very large file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Edit<'a> {
    /// Names the file, the same way in every commit.
    pub file: &'a str,
    pub line: &'a str,
    pub added: bool,
}

/// The patches of several commits.
pub struct Patches(String);

impl Git {
    /// The patches of resolved non-merge commits. A commit whose files a partial clone lacks has none.
    pub fn patches(&self, commits: &[String]) -> Result<Patches> {
        match self.whole_patches(commits) {
            Err(Error::Failed(_)) if Repository::find(self.clone())?.is_partial() => {}
            read => return read,
        }
        // Git stops at the first object that it lacks, so each commit is asked for alone.
        let mut readable = Vec::new();
        for commit in commits.chunks(1) {
            match self.whole_patches(commit) {
                Err(Error::Failed(_)) => {}
                read => readable.push(read?.0),
            }
        }
        Ok(Patches(readable.join("\n")))
    }

    fn whole_patches(&self, commits: &[String]) -> Result<Patches> {
        let lines: String = commits.iter().flat_map(|commit| [commit.as_str(), "\n"]).collect();
        let wanted = input(lines.as_bytes())?;
        let options = "-c core.bigFileThreshold=1m -c core.quotePath=true \
                       diff-tree --stdin -r --root --patch --unified=0 --full-index --no-renames";
        Ok(Patches(self.output(self.command(options.split_whitespace()).stdin(wanted))?.text()?))
    }
}

impl Patches {
    /// Calls `each` with the commit and the edit, for every edit.
    pub fn for_each<'a>(&'a self, mut each: impl FnMut(&'a str, Edit<'a>)) {
        let (mut commit, mut file, mut contents, mut in_hunk) = ("", "", ("", ""), false);
        // Without context, every line of a file starts with a sign, so none is mistaken for a header.
        for line in self.0.split('\n') {
            if let Some(text) = line.strip_prefix(['+', '-']).filter(|_| in_hunk) {
                each(commit, Edit { file, line: text, added: line.starts_with('+') });
            } else if let Some(names) = line.strip_prefix("diff --git ") {
                (file, in_hunk) = (names, false);
            } else if let Some(ids) = line.strip_prefix("index ") {
                contents =
                    ids.split(' ').next().and_then(|ids| ids.split_once("..")).unwrap_or_default();
            } else if line.starts_with("@@") {
                in_hunk = true;
            } else if line.starts_with("Binary files ") {
                let sides = [(contents.0, false), (contents.1, true)];
                for (id, added) in
                    sides.into_iter().filter(|(id, _)| id.contains(|digit| digit != '0'))
                {
                    each(commit, Edit { file, line: id, added });
                }
            } else if !line.is_empty() && line.bytes().all(|byte| byte.is_ascii_hexdigit()) {
                commit = line;
            }
        }
    }
}
