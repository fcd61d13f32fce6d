//! The changed files, with as much of their diffs as one answer may hold.

use std::collections::BTreeSet;

use wakeline_git::{ChangedFile, Diff, Git, Range};

use crate::kernel::prelude::*;

pub const FILES_LISTED: usize = 500;
const FILES_SHOWN: usize = 50;
/// The most bytes of diff for one file among others, and for a whole list.
const FILE_BYTES: usize = 32 * 1024;
const ALL_BYTES: usize = 256 * 1024;

#[derive(Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct FileChange {
    pub path: String,
    pub renamed_from: Option<String>,
    /// Lines. Null for a binary or very large file.
    pub added: Option<u64>,
    pub removed: Option<u64>,
    /// A unified diff. Null if it was left out: ask for this file alone.
    pub diff: Option<String>,
    /// Whether the diff's end is missing.
    pub cut: bool,
}

#[derive(Default)]
pub struct Files {
    pub listed: Vec<FileChange>,
    pub omitted: usize,
}

pub fn committed(git: &Git, range: &Range, only: Option<&str>) -> Result<Files> {
    let mut changed = git.changed_files(range)?;
    changed.retain(|file| only.is_none_or(|path| file.path.to_string_lossy() == path));
    let omitted = changed.len().saturating_sub(FILES_LISTED);
    changed.truncate(FILES_LISTED);
    let listed = with_diffs(&changed, only.is_some(), |file, limit| git.diff(range, file, limit))?;
    Ok(Files { listed, omitted })
}

/// The `dirty` paths of a work tree, beside the commit `head` that it has checked out.
pub fn uncommitted(
    git: &Git,
    head: &str,
    dirty: BTreeSet<String>,
    only: Option<&str>,
) -> Result<Files> {
    let mut paths = Vec::from_iter(dirty);
    paths.retain(|path| only.is_none_or(|only| path == only));
    if paths.is_empty() {
        return Ok(Files::default());
    }
    let omitted = paths.len().saturating_sub(FILES_LISTED);
    paths.truncate(FILES_LISTED);
    let tree = git.uncommitted(head)?;
    let changed = tree.files(&paths)?;
    let listed = with_diffs(&changed, only.is_some(), |file, limit| tree.diff(file, limit))?;
    Ok(Files { listed, omitted })
}

fn with_diffs(
    changed: &[ChangedFile],
    is_alone: bool,
    diff_of: impl Fn(&ChangedFile, usize) -> wakeline_git::Result<Diff>,
) -> Result<Vec<FileChange>> {
    let file_bytes = if is_alone { ALL_BYTES } else { FILE_BYTES };
    let mut bytes_left = ALL_BYTES;
    let mut listed = Vec::new();
    for (index, file) in changed.iter().enumerate() {
        let mut change = without_diff(file);
        if index < FILES_SHOWN && bytes_left >= file_bytes {
            let diff = diff_of(file, file_bytes)?;
            bytes_left = bytes_left.saturating_sub(diff.text.len());
            change.cut = diff.is_cut;
            change.diff = Some(diff.text);
        }
        listed.push(change);
    }
    Ok(listed)
}

fn without_diff(file: &ChangedFile) -> FileChange {
    FileChange {
        path: file.path.to_string_lossy().into_owned(),
        renamed_from: file.renamed_from.as_ref().map(|path| path.to_string_lossy().into_owned()),
        added: file.lines.map(|lines| lines.added),
        removed: file.lines.map(|lines| lines.removed),
        diff: None,
        cut: false,
    }
}
