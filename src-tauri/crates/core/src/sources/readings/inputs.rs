//! The files that could alter a check's result, as they are at one moment.

use std::collections::BTreeMap;
use std::fs::Metadata;
use std::path::{Path, PathBuf};
use std::time::Instant;

use sha2::{Digest, Sha256};
use wakeline_git::{Difference, Git, Repository};

use super::sources::file_digest;
use crate::kernel::prelude::*;

/// A larger file goes by its size and time, since it is looked at before every read.
const HASHED_BYTES: u64 = 1024 * 1024;
/// The most files and folders that are looked at outside a repository.
const WALK_LIMIT: usize = 20_000;

#[derive(Default)]
pub(super) struct Inputs {
    /// None outside a repository, or before its first commit.
    pub head: Option<String>,
    /// Whatever that commit does not fix, by a keyed hash of its path.
    pub files: BTreeMap<String, Input>,
}

#[derive(Clone, PartialEq)]
pub(super) struct Input {
    /// A keyed hash of what it holds.
    pub state: String,
    pub difference: Difference,
}

impl Inputs {
    /// In a repository that is the whole work tree, whichever of its folders the check runs in.
    pub fn read(call: &Call, dir: &Path, deadline: Instant) -> Result<Inputs> {
        let git = Git::at(dir).until(deadline);
        let folder = wakeline_host::real_path(&git.folder()).map_err(Error::file(dir))?;
        // Every call may write there.
        let home =
            wakeline_host::real_path(call.app.home()).map_err(Error::file(call.app.home()))?;
        let mut inputs = Inputs::default();
        let mut paths = Vec::new();
        if let Some(repository) = Repository::enclosing(&git) {
            let contents = repository.contents()?;
            inputs.head = contents.head;
            for (path, difference) in contents.differences {
                paths.push((repository.root().join(path), difference));
            }
        } else {
            let files = files_below(folder.clone(), &home)?;
            paths.extend(files.into_iter().map(|path| (path, Difference::Untracked)));
        }

        let mut states = Vec::new();
        // What a sparse checkout leaves out can be most of a repository, so it is one input.
        let mut left_out: Option<Sha256> = None;
        for (path, difference) in paths {
            if Instant::now() >= deadline {
                return Err(Code::Unavailable.because("its files were not read in time"));
            }
            if path.starts_with(&home) && is_untracked(&difference) {
                continue;
            }
            let state = match &difference {
                Difference::Nested { head } => head.clone(),
                Difference::Changed => Some(state_of(&path).unwrap_or_else(|| "deleted".into())),
                Difference::Untracked | Difference::Unwatched => state_of(&path),
                // A build may leave thousands beside the sources.
                Difference::Ignored | Difference::InIgnoredFolder => {
                    metadata_of(&path).as_ref().map(outline)
                }
            };
            if let Some(state) = state {
                states.push((path, Input { state, difference }));
            } else if difference == Difference::Unwatched {
                left_out.get_or_insert_default().update(bytes_of(&path));
            }
        }
        if let Some(paths) = left_out {
            let state = hex::encode(paths.finalize());
            states.push((folder, Input { state, difference: Difference::Unwatched }));
        }
        call.read(|reader| {
            for (path, Input { state, difference }) in states {
                let key = reader.keyed("checked file", &[&hex::encode(bytes_of(&path))]);
                let input = Input { state: reader.keyed("checked state", &[&state]), difference };
                inputs.files.insert(key, input);
            }
            Ok(inputs)
        })
    }
}

pub(super) fn is_untracked(difference: &Difference) -> bool {
    matches!(difference, Difference::Untracked | Difference::Ignored | Difference::InIgnoredFolder)
}

fn bytes_of(path: &Path) -> &[u8] {
    path.as_os_str().as_encoded_bytes()
}

/// Of the file that a link leads to, since a work tree's `.env` is often a link to the main tree's.
fn metadata_of(path: &Path) -> Option<Metadata> {
    let own = path.symlink_metadata().ok()?;
    if own.is_symlink()
        && let Ok(target) = path.metadata()
        && target.is_file()
    {
        return Some(target);
    }
    Some(own)
}

/// Differs whenever the file does. None if nothing is there.
fn state_of(path: &Path) -> Option<String> {
    let metadata = metadata_of(path)?;
    if metadata.is_symlink() {
        return Some(format!("link to {}", hex::encode(bytes_of(&path.read_link().ok()?))));
    }
    if !metadata.is_file() {
        return Some("no regular file".into());
    }
    if metadata.len() <= HASHED_BYTES
        && let Ok(digest) = file_digest(path)
    {
        return Some(format!("{} {digest}", wakeline_host::is_executable(&metadata)));
    }
    Some(outline(&metadata))
}

/// What tells of a change without reading the file.
fn outline(metadata: &Metadata) -> String {
    let is_executable = wakeline_host::is_executable(metadata);
    format!("{is_executable} {} {:?}", metadata.len(), metadata.modified().ok())
}

fn files_below(top: PathBuf, home: &Path) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    let mut seen = 0;
    let mut folders = vec![top.clone()];
    while let Some(folder) = folders.pop() {
        // A folder that cannot be listed is closed to the check as well.
        let Ok(entries) = folder.read_dir() else { continue };
        for entry in entries.flatten() {
            seen += 1;
            if seen > WALK_LIMIT {
                return Err(Code::TooLarge.because(format!(
                    "{} is in no repository and holds over {WALK_LIMIT} files, too many to notice \
                     a change in. Give the check a smaller `dir`",
                    top.display()
                )));
            }
            if !entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                files.push(entry.path());
            } else if entry.path() != home {
                folders.push(entry.path());
            }
        }
    }
    Ok(files)
}
