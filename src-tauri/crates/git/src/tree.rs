//! Files as a commit holds them, whatever the work tree holds by now.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::process::Command;

use crate::program::input;
use crate::{Error, Git, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EntryKind {
    File,
    Link,
    Submodule,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TreeEntry {
    pub kind: EntryKind,
    pub object: String,
    pub bytes: u64,
}

/// Entries by their path from the root. Folders have no entry of their own.
pub type Tree = BTreeMap<String, TreeEntry>;

impl Git {
    /// What a resolved commit holds at or below these paths.
    pub fn tree(&self, commit: &str, paths: &[impl AsRef<OsStr>]) -> Result<Tree> {
        let mut command = self.plumbing(["ls-tree", "-r", "-l", "-z", "--full-tree", commit, "--"]);
        let listing = self.output(command.args(paths))?.text()?;
        Ok(listing.split('\0').filter_map(parse_entry).collect())
    }

    pub fn read(&self, entry: &TreeEntry) -> Result<Vec<u8>> {
        pipe(&mut self.plumbing(["cat-file", "blob", &entry.object]), b"")
    }

    /// A command that runs no hook, takes paths and object ids literally, and syncs what it writes.
    pub(crate) fn plumbing(&self, args: impl IntoIterator<Item: AsRef<OsStr>>) -> Command {
        let mut command = self.command(["--literal-pathspecs", "--no-replace-objects"]);
        command.args(["-c", "core.hooksPath=/dev/null", "-c", "core.fsync=all"]).args(args);
        command
    }
}

/// Feeds a command that must succeed, and returns its exact output.
pub(crate) fn pipe(command: &mut Command, bytes: &[u8]) -> Result<Vec<u8>> {
    let output = command.stdin(input(bytes)?).output()?;
    let failed = || Error::Failed(String::from_utf8_lossy(&output.stderr).trim().to_owned());
    if output.status.success() { Ok(output.stdout) } else { Err(failed()) }
}

/// `MODE TYPE OBJECT SIZE<tab>PATH`.
fn parse_entry(line: &str) -> Option<(String, TreeEntry)> {
    let (fields, path) = line.split_once('\t')?;
    let [mode, _, object, size] = fields.split_whitespace().collect::<Vec<_>>()[..] else {
        return None;
    };
    let kind = match mode {
        "120000" => EntryKind::Link,
        "160000" => EntryKind::Submodule,
        _ => EntryKind::File,
    };
    let bytes = size.parse().unwrap_or_default();
    Some((path.to_owned(), TreeEntry { kind, object: object.to_owned(), bytes }))
}
