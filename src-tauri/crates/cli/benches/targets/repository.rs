//! Scratch repositories for agents to work in.

use std::path::{Path, PathBuf};
use std::process::Command;

use crate::seed;
use crate::stopwatch::run;

fn git(dir: &Path, line: &str) {
    let mut command = Command::new("git");
    command.args(["-c", "user.name=Ada", "-c", "user.email=ada@example.com"]);
    run(command.args(line.split(' ')).current_dir(dir).env("GIT_CONFIG_GLOBAL", "/dev/null"));
}

pub fn commit(tree: &Path, file: &str) {
    std::fs::write(tree.join(file), file).unwrap();
    git(tree, "add --all");
    git(tree, "commit --quiet --message Work");
}

/// Empties `folder`, and makes a repository with one commit in it.
pub fn create(folder: &Path) -> PathBuf {
    let main = folder.join("shop");
    seed::remove(folder);
    std::fs::create_dir_all(&main).unwrap();
    git(&main, "init --quiet --initial-branch=main");
    commit(&main, "start");
    main
}

/// A work tree beside `main`, on a branch of the same name.
pub fn add_tree(main: &Path, name: &str) -> PathBuf {
    git(main, &format!("worktree add --quiet -b {name} ../{name}"));
    main.with_file_name(name)
}
