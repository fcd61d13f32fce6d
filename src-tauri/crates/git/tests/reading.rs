//! What a read makes of repositories that are unusual. `tests/cli/git.test.ts` repeats much of it with Git 2.34.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;
use wakeline_git::{Difference, Error, Git, Merge, Repository, as_text};

/// Runs a script in a new repository on `main`, where `save` commits everything.
fn prepared(script: &str) -> (TempDir, Repository) {
    let folder = TempDir::new().expect("a temporary folder");
    let start =
        "save() { git add -A; git commit -qm Work; }; git init -qb main shop; cd shop; echo a > a";
    shell(folder.path(), &format!("{start}; save\n{script}"));
    let repository = Repository::find(Git::at(folder.path().join("shop"))).expect("a repository");
    (folder, repository)
}

fn shell(dir: &Path, script: &str) {
    let mut command = Command::new("sh");
    command.args(["-ec", script]).current_dir(dir).env("HOME", dir).env("GIT_CONFIG_NOSYSTEM", "1");
    for variable in ["AUTHOR_NAME", "AUTHOR_EMAIL", "COMMITTER_NAME", "COMMITTER_EMAIL"] {
        command.env(format!("GIT_{variable}"), "ada");
    }
    let output = command.output().expect("a shell");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}

fn dirty(repository: &Repository) -> Vec<String> {
    repository.git.status().expect("a status").dirty.into_iter().collect()
}

fn merge_of_fix(repository: &Repository) -> wakeline_git::Result<Merge> {
    let git = &repository.git;
    git.trial_merge(&git.resolve("main")?, &git.resolve("fix")?)
}

#[test]
fn a_trial_merge_tells_clean_from_conflicting_and_from_already_merged() {
    let merge = |on_main: &str| {
        let fix = "git switch -qc fix; echo fix > a; save; git switch -q main";
        merge_of_fix(&prepared(&format!("{fix}; {on_main}; save")).1).unwrap()
    };
    assert_eq!(merge("echo b > b"), Merge::Clean);
    assert_eq!(merge("echo b > b; echo fix > a"), Merge::AddsNothing);
    assert_eq!(merge("echo main > a"), Merge::Conflicts(vec!["a".into()]));
}

#[test]
fn a_merge_driver_is_not_run_and_hides_no_other_conflict() {
    let (folder, repository) = prepared(
        r#"echo "it's* merge=a=b" > .gitattributes; save
           git switch -qc fix; echo fix > "it's odd"; echo fix > a; save
           git switch -q main; echo main > "it's odd"; save
           git config merge.a=b.driver "touch $PWD/../ran""#,
    );
    assert_eq!(merge_of_fix(&repository).unwrap(), Merge::NeedsDriver(vec!["it's odd".into()]));
    shell(repository.root(), "echo main > a; git commit -qam Work");
    assert_eq!(merge_of_fix(&repository).unwrap(), Merge::Conflicts(vec!["a".into()]));
    assert!(!folder.path().join("ran").exists());
}

#[test]
fn a_filtered_file_is_uncommitted_only_if_it_was_written_to() {
    // The files and the index are dated to one instant, as if they were written in one second.
    let (folder, repository) = prepared(
        r#"echo '*.big filter=upper' > .gitattributes; git config filter.upper.clean 'tr a-z A-Z'
           echo one > one.big; echo two > two.big; touch -t 202001010000 *.big; save
           touch -t 202001010000 .git/index; git config filter.upper.required true
           git config filter.upper.clean "touch $PWD/../ran""#,
    );
    assert_eq!(dirty(&repository), [""; 0]);
    fs::write(repository.root().join("two.big"), "owt\n").unwrap();
    assert_eq!(dirty(&repository), ["two.big"]);
    assert!(!folder.path().join("ran").exists());
}

#[test]
fn the_contents_reach_into_submodules_and_hidden_files_but_not_into_other_work_trees() {
    let (_folder, repository) = prepared(
        "git clone -q . ../lib; git -c protocol.file.allow=always submodule -q add ../lib; save
         git worktree add -q side; echo b > side/b; echo b > lib/b; echo b > lib/a
         git update-index --assume-unchanged a",
    );
    assert_eq!(dirty(&repository), ["lib", "side/"]);
    let head = repository.git.moved_to(repository.root().join("lib")).head().unwrap();
    let expected = [
        ("a", Difference::Unwatched),
        ("lib", Difference::Nested { head }),
        ("lib/a", Difference::Changed),
        ("lib/b", Difference::Untracked),
    ];
    let expected = expected.map(|(path, difference)| (PathBuf::from(path), difference));
    assert_eq!(repository.contents().unwrap().differences, expected);
}

#[test]
fn a_clone_without_trees_gives_every_commit_and_the_paths_that_it_can() {
    let (folder, _) = prepared(
        "echo b > b; save; git config uploadpack.allowFilter true
         git clone -q --filter=tree:0 file://$PWD ../thin; cd ../thin; echo c > c; save",
    );
    let thin = Repository::find(Git::at(folder.path().join("thin"))).unwrap();
    let commits = thin.commits(&thin.history("HEAD").unwrap()).unwrap();
    let paths: Vec<String> = commits.map(|commit| commit.unwrap().paths.join(" ")).collect();
    assert_eq!(paths, ["", "", "c"]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_folder_whose_name_is_not_utf_8_is_found_again_by_its_text() {
    let (folder, main) = prepared(r#"git worktree add -qb fix "$(printf '../caf\351\nx')""#);
    let listed = main.worktrees().unwrap().pop().unwrap();
    assert_eq!(listed.path, as_text(&folder.path().join("caf\u{fffd}\nx")));
    let tree = Repository::at_root(Git::at(listed.path)).unwrap();
    assert_eq!(tree.git.status().unwrap().branch.as_deref(), Some("fix"));
    assert!(tree.last_move().is_some());
}

#[test]
fn a_repository_that_git_will_not_open_is_not_a_plain_folder() {
    let is_refused = |dir: &Path| match Repository::find(Git::at(dir)) {
        Err(Error::NotARepository { is_refused, .. }) => is_refused,
        other => panic!("{other:?}"),
    };
    let (folder, repository) = prepared("");
    shell(repository.root(), "git config core.repositoryFormatVersion 9");
    assert!(is_refused(repository.root()));
    assert!(!is_refused(folder.path()));
    assert!(!is_refused(&folder.path().join("gone")));
}
