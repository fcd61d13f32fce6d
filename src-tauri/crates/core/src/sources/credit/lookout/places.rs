//! The work trees that a shell command may have committed in.

use std::path::{Component, Path, PathBuf};

use wakeline_git::{Git, Repository};

use super::command::{Command, Folder};

/// The trees that the command ran in or went to, from any of the folders where it may have begun.
pub fn in_reach(command: &Command, starts: &[&Path]) -> Vec<Repository> {
    let mut trees = Vec::new();
    for folder in folders(command, starts) {
        add_new(&mut trees, Repository::enclosing(&Git::at(folder)));
    }
    trees
}

/// Where a command is likely to have gone, if its text does not tell.
pub fn nearby(reached: &[Repository], start: &Path) -> Vec<Repository> {
    let mut trees = Repository::within(start);
    for tree in reached {
        add_new(&mut trees, tree.relatives());
    }
    trees
}

pub fn add_new(trees: &mut Vec<Repository>, more: impl IntoIterator<Item = Repository>) {
    for tree in more {
        if !holds(trees, &tree) {
            trees.push(tree);
        }
    }
}

pub fn holds(trees: &[Repository], tree: &Repository) -> bool {
    trees.iter().any(|known| known.root() == tree.root())
}

/// A subshell undoes its `cd`, so each folder is tried from the start too.
fn folders(command: &Command, starts: &[&Path]) -> Vec<PathBuf> {
    let mut folders = Vec::new();
    for start in starts {
        let mut current = start.to_path_buf();
        folders.push(current.clone());
        for folder in &command.folders {
            let (Folder::Entered(written) | Folder::Visited(written)) = folder;
            let next = resolve(&current, written);
            folders.push(resolve(start, written));
            folders.push(next.clone());
            if let Folder::Entered(_) = folder {
                current = next;
            }
        }
    }
    folders
}

/// As a shell does it, by the text alone. The command may have removed `base`.
fn resolve(base: &Path, written: &str) -> PathBuf {
    let mut folder = PathBuf::new();
    for component in
        base.join(wakeline_host::expand_home(&wakeline_host::written_path(written))).components()
    {
        if component == Component::ParentDir {
            folder.pop();
        } else {
            folder.push(component);
        }
    }
    folder
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_folder_follows_from_the_last_cd() {
        let command = Command::read("cd ../side && git -C lib commit && cd docs");
        let folders = folders(&command, &[Path::new("/code/shop")]);
        for expected in ["/code/shop", "/code/side", "/code/side/lib", "/code/side/docs"] {
            assert!(folders.contains(&PathBuf::from(expected)), "{expected}");
        }
    }
}
