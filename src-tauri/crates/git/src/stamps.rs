//! Tells whether a repository has changed, from its files alone.

use std::fs;
use std::path::Path;
use std::time::{Duration, UNIX_EPOCH};

use crate::Repository;

/// Two changes this close together may leave a file with one time, by how finely its file system counts.
const FINE_TICK: Duration = Duration::from_millis(50);
const COARSE_TICK: Duration = Duration::from_secs(2);

impl Repository {
    /// Differs whenever [`Repository::moves`] does.
    pub fn reflog_stamp(&self) -> String {
        wakeline_host::expect_no_transaction("a reflog");
        let mut stamp = self.is_rebasing().to_string();
        add_size_and_time(&self.git_dir.join("logs/HEAD"), &mut stamp);
        add_contents(&self.git_dir.join("reftable/tables.list"), &mut stamp);
        stamp
    }

    /// Differs whenever a branch, a tag or the `HEAD` of any work tree does.
    pub fn refs_stamp(&self) -> String {
        wakeline_host::expect_no_transaction("a repository's refs");
        let mut stamp = String::new();
        add_size_and_time(&self.common_dir.join("packed-refs"), &mut stamp);
        for refs in ["refs/heads", "refs/remotes", "refs/tags"] {
            add_contents(&self.common_dir.join(refs), &mut stamp);
        }
        let mut git_dirs = vec![self.common_dir.clone()];
        git_dirs.extend(entries(&self.common_dir.join("worktrees")));
        for git_dir in git_dirs {
            add_contents(&git_dir.join("HEAD"), &mut stamp);
            add_contents(&git_dir.join("reftable/tables.list"), &mut stamp);
        }
        stamp
    }

    /// Differs whenever a branch or a tag does, or a work tree comes or goes. It opens no ref: Git moves
    /// one by replacing its file, which shows in the time of the folder. None just after a change.
    pub fn ref_folders_stamp(&self) -> Option<String> {
        wakeline_host::expect_no_transaction("a repository's refs");
        let mut stamp = String::new();
        for name in ["packed-refs", "reftable", "worktrees"] {
            stamp += &settled_time(&self.common_dir.join(name))?;
        }
        let mut folders = vec![self.common_dir.join("refs")];
        while let Some(folder) = folders.pop() {
            stamp += &settled_time(&folder)?;
            for entry in fs::read_dir(&folder).ok()?.flatten() {
                if entry.file_type().ok()?.is_dir() {
                    folders.push(entry.path());
                }
            }
        }
        Some(stamp)
    }
}

/// When a file or folder last changed. None while a further change could leave that the same.
fn settled_time(path: &Path) -> Option<String> {
    let Ok(metadata) = path.metadata() else { return Some(" absent".into()) };
    let changed = metadata.modified().ok()?;
    let since_1970 = changed.duration_since(UNIX_EPOCH).ok()?;
    let tick = if since_1970.subsec_nanos() == 0 { COARSE_TICK } else { FINE_TICK };
    if changed.elapsed().ok()? > tick { Some(format!(" {since_1970:?}")) } else { None }
}

/// What a folder holds, by name. Nothing if it is no folder.
pub(crate) fn entries(folder: &Path) -> Vec<std::path::PathBuf> {
    let Ok(listing) = fs::read_dir(folder) else { return Vec::new() };
    let mut entries: Vec<_> = listing.flatten().map(|entry| entry.path()).collect();
    entries.sort();
    entries
}

fn add_size_and_time(file: &Path, stamp: &mut String) {
    if let Ok(metadata) = file.metadata() {
        stamp.push_str(&format!(" {} {:?}", metadata.len(), metadata.modified().ok()));
    }
}

/// Adds a file, or every file below a folder.
fn add_contents(path: &Path, stamp: &mut String) {
    if let Ok(contents) = fs::read_to_string(path) {
        stamp.push_str(&format!(" {} {contents}", path.display()));
        return;
    }
    for entry in entries(path) {
        add_contents(&entry, stamp);
    }
}
