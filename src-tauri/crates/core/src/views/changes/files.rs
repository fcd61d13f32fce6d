//! The changed files, with as much of their diffs as one answer may hold.

use wakeline_git::{ChangedFile, Git, Range};

use crate::kernel::prelude::*;

pub const FILES_LISTED: usize = 500;
const FILES_SHOWN: usize = 50;
/// The most bytes of diff for one file among others, and for a whole answer.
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

pub struct Files {
    pub listed: Vec<FileChange>,
    pub omitted: usize,
}

pub fn read(git: &Git, range: &Range, only: Option<&str>) -> Result<Files> {
    let mut changed = git.changed_files(range)?;
    let mut file_bytes = FILE_BYTES;
    if let Some(path) = only {
        changed.retain(|file| file.path.to_string_lossy() == path);
        if changed.is_empty() {
            return Err(Code::NotFound.because(format!("{path:?} is not among the changed files")));
        }
        file_bytes = ALL_BYTES;
    }

    let mut files =
        Files { listed: Vec::new(), omitted: changed.len().saturating_sub(FILES_LISTED) };
    let mut bytes_left = ALL_BYTES;
    for (index, file) in changed.iter().take(FILES_LISTED).enumerate() {
        let mut change = without_diff(file);
        if index < FILES_SHOWN && bytes_left >= file_bytes {
            let diff = git.diff(range, file, file_bytes)?;
            bytes_left = bytes_left.saturating_sub(diff.text.len());
            change.cut = diff.is_cut;
            change.diff = Some(diff.text);
        }
        files.listed.push(change);
    }
    Ok(files)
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
