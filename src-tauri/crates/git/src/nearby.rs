//! Finds work trees from their files alone, which is quick enough for a hook.

use std::fs;
use std::path::{Path, PathBuf};

use crate::stamps::entries;
use crate::{Git, Repository};

impl Repository {
    /// The work trees whose roots lie directly in a folder.
    pub fn within(folder: &Path) -> Vec<Repository> {
        open_each(entries(folder))
    }

    /// All work trees of this repository, and the submodules of this one.
    pub fn relatives(&self) -> Vec<Repository> {
        let mut roots = vec![self.main_folder().to_owned()];
        for git_dir in entries(&self.common_dir.join("worktrees")) {
            if let Ok(link) = fs::read_to_string(git_dir.join("gitdir")) {
                roots.extend(git_dir.join(link.trim_end()).parent().map(Path::to_owned));
            }
        }
        let modules = fs::read_to_string(self.root().join(".gitmodules")).unwrap_or_default();
        for line in modules.lines() {
            if let Some(path) = line.trim().strip_prefix("path = ") {
                roots.push(self.root().join(path));
            }
        }
        open_each(roots)
    }
}

fn open_each(roots: Vec<PathBuf>) -> Vec<Repository> {
    let mut trees = Vec::new();
    for root in roots {
        if let Ok(root) = wakeline_host::real_path(&root) {
            trees.extend(Repository::at_root(Git::at(root)));
        }
    }
    trees
}
