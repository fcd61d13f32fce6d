//! The files that Git ignores. A folder of dependencies or builds can be vast, so it is only entered so far.

use std::path::{Path, PathBuf};

use wakeline_host::os_string;

use crate::{Repository, Result};

/// The most files and folders that are looked at in one folder that Git ignores whole.
const ENTRIES: usize = 2000;

#[derive(Default)]
pub(crate) struct Ignored {
    /// Those that lie among files which Git does not ignore, such as `.env`.
    pub files: Vec<PathBuf>,
    /// What the folders that it ignores whole hold. A folder among these stands for all below it.
    pub in_folders: Vec<PathBuf>,
}

impl Repository {
    pub(crate) fn ignored(&self) -> Result<Ignored> {
        let listing = "ls-files -z --others --ignored --exclude-standard --directory";
        let mut ignored = Ignored::default();
        for record in self.git.records(&mut self.git.command(listing.split(' ')))? {
            match record.strip_suffix(b"/") {
                Some(folder) => {
                    ignored.in_folders.extend(self.top_levels_of(os_string(folder).into()));
                }
                None => ignored.files.push(os_string(&record).into()),
            }
        }
        Ok(ignored)
    }

    /// The files of as many levels as fit, and the folders of the last. A level is taken whole or not
    /// at all, so that one more file does not change which others are seen.
    fn top_levels_of(&self, top: PathBuf) -> Vec<PathBuf> {
        let mut found = Vec::new();
        let mut folders = vec![top];
        let mut room = ENTRIES;
        while !folders.is_empty() {
            folders.retain(|folder| !self.has_work_tree_at(folder));
            let Some(level) = Level::below(&self.git.folder(), &folders, room) else {
                found.extend(folders);
                break;
            };
            room -= level.len();
            found.extend(level.files);
            folders = level.folders;
        }
        found
    }

    fn has_work_tree_at(&self, folder: &Path) -> bool {
        self.git.folder().join(folder).join(".git").is_file()
            && self.git.nested_at(folder).is_some_and(|tree| tree.common_dir == self.common_dir)
    }
}

/// What some folders hold directly. A link is a file.
#[derive(Default)]
struct Level {
    files: Vec<PathBuf>,
    folders: Vec<PathBuf>,
}

impl Level {
    /// None if they hold more than `room` entries.
    fn below(root: &Path, folders: &[PathBuf], room: usize) -> Option<Level> {
        let mut level = Level::default();
        for folder in folders {
            let Ok(entries) = root.join(folder).read_dir() else { continue };
            for entry in entries.flatten().filter(|entry| entry.file_name() != ".git") {
                if level.len() == room {
                    return None;
                }
                let path = folder.join(entry.file_name());
                if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                    level.folders.push(path);
                } else {
                    level.files.push(path);
                }
            }
        }
        Some(level)
    }

    fn len(&self) -> usize {
        self.files.len() + self.folders.len()
    }
}
