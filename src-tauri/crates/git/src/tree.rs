//! Files as a commit holds them, whatever the work tree holds by now.

use std::collections::BTreeMap;
use std::ffi::OsStr;

use crate::program::pipe;
use crate::{Git, Result};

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
