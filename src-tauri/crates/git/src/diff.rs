//! What changed between two commits, file by file, for a person to read.

use std::ffi::OsString;
use std::process::Command;

use wakeline_host::os_string;

use crate::{Git, Result};

/// A larger file is taken for binary, so that Git does not compare it line by line.
pub(crate) const LARGE_FILE: &str = "core.bigFileThreshold=8m";
/// Git's own comparison, with none of the programs for diffs that a repository may configure.
pub(crate) const PLAIN: [&str; 4] =
    ["--find-renames", "--no-ext-diff", "--no-textconv", "--submodule=short"];

/// Two resolved commits. `from` is None for a commit that has no parent.
#[derive(Clone, Debug)]
pub struct Range {
    pub from: Option<String>,
    pub to: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ChangedFile {
    pub path: OsString,
    pub renamed_from: Option<OsString>,
    /// None for a binary or very large file.
    pub lines: Option<LineCounts>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LineCounts {
    pub added: u64,
    pub removed: u64,
}

/// A unified diff, in whole lines.
pub struct Diff {
    pub text: String,
    pub is_cut: bool,
}

impl Git {
    /// What the resolved commit changes, beside its first parent.
    pub fn range_of(&self, commit: &str) -> Result<Range> {
        let parents = self.run(["rev-parse", &format!("{commit}^@")])?;
        Ok(Range { from: parents.lines().next().map(str::to_owned), to: commit.to_owned() })
    }

    /// What `tip` has changed since it forked from `base`. Both are resolved.
    pub fn range_since_fork(&self, base: &str, tip: &str) -> Result<Range> {
        Ok(Range { from: Some(self.run(["merge-base", base, tip])?), to: tip.to_owned() })
    }

    pub fn changed_files(&self, range: &Range) -> Result<Vec<ChangedFile>> {
        let records = self.records(&mut self.comparison(range, &["--numstat", "-z"]))?;
        Ok(parse_counts(&records))
    }

    /// At most `limit` bytes of one file's diff.
    pub fn diff(&self, range: &Range, file: &ChangedFile, limit: usize) -> Result<Diff> {
        let mut command = self.comparison(range, &["--patch"]);
        command.arg(&file.path).args(&file.renamed_from);
        Ok(Diff::of(self.first_bytes(&mut command, limit + 1)?, limit))
    }

    /// It compares stored objects, so no filter runs.
    fn comparison(&self, range: &Range, options: &[&str]) -> Command {
        let mut command = self.plumbing(["-c", LARGE_FILE, "diff-tree", "-r", "--root"]);
        command.args(["--no-commit-id", "--ignore-submodules=none"]).args(PLAIN).args(options);
        command.args(&range.from).arg(&range.to).arg("--");
        command
    }
}

impl Diff {
    /// From one file's patch, of which at most `limit` bytes are kept.
    pub(crate) fn of(mut patch: Vec<u8>, limit: usize) -> Diff {
        let is_cut = patch.len() > limit;
        if is_cut {
            let last_line_end = patch[..limit].iter().rposition(|&byte| byte == b'\n');
            patch.truncate(last_line_end.unwrap_or(0));
        }
        Diff { text: without_names(&String::from_utf8_lossy(&patch)), is_cut }
    }
}

/// A record is `ADDED REMOVED PATH`, with tabs between. A rename has its two paths in the next two.
pub(crate) fn parse_counts(records: &[Vec<u8>]) -> Vec<ChangedFile> {
    let number = |field: &[u8]| String::from_utf8_lossy(field).parse::<u64>().ok();
    let mut files = Vec::new();
    let mut records = records.iter();
    while let Some(record) = records.next() {
        let fields: Vec<&[u8]> = record.splitn(3, |&byte| byte == b'\t').collect();
        let [added, removed, path] = fields[..] else { continue };
        let lines = match (number(added), number(removed)) {
            (Some(added), Some(removed)) => Some(LineCounts { added, removed }),
            _ => None,
        };
        if !path.is_empty() {
            files.push(ChangedFile { path: os_string(path), renamed_from: None, lines });
        } else if let (Some(from), Some(to)) = (records.next(), records.next()) {
            let renamed_from = Some(os_string(from));
            files.push(ChangedFile { path: os_string(to), renamed_from, lines });
        }
    }
    files
}

/// Drops the header's lines that only name the file. Those about its mode stay.
fn without_names(patch: &str) -> String {
    const NAMING: [&str; 6] = ["diff ", "index ", "--- ", "+++ ", "similarity ", "rename "];
    let mut kept = Vec::new();
    let mut is_header = true;
    for line in patch.split_terminator('\n') {
        if line.starts_with("diff ") {
            is_header = true;
        } else if line.starts_with("@@") {
            is_header = false;
        }
        if !is_header || !NAMING.iter().any(|start| line.starts_with(start)) {
            kept.push(line);
        }
    }
    kept.join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_changed_line_that_looks_like_a_header_is_kept() {
        let patch = "diff --git a/x b/x\nnew file mode 100755\n--- /dev/null\n+++ b/x\n@@ -1 +1 @@\n--- a\n+++ b\n";
        assert_eq!(without_names(patch), "new file mode 100755\n@@ -1 +1 @@\n--- a\n+++ b");
    }
}
