//! The generated commands, run by a real shell.
#![cfg(unix)]

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::{Command, Output};

use wakeline_harness::Harness::Cursor;
use wakeline_harness::Launch;

use crate::project::{Project, launch};

const PROGRAM: &str = "Zoë's \"tools\" & $HOME/wake line";

/// A project with a program that notes its arguments and repeats its input.
fn with_program() -> (Project, Launch) {
    let project = Project::with(&[(PROGRAM, "#!/bin/sh\nprintf '%s|' \"$@\" >> calls\ncat\n")]);
    fs::set_permissions(project.path(PROGRAM), fs::Permissions::from_mode(0o755)).unwrap();
    let launch = launch(project.path(PROGRAM).to_str().unwrap());
    (project, launch)
}

fn shell(project: &Project, script: &str) -> Output {
    Command::new("sh").args(["-c", script]).current_dir(project.root()).output().unwrap()
}

fn run_stop_hook(project: &Project) -> Output {
    let settings = project.json(".cursor/hooks.json");
    let command = settings["hooks"]["stop"][0]["command"].as_str().unwrap();
    shell(project, &format!("echo payload | {command}"))
}

#[test]
fn awkward_paths_and_names_reach_the_program_as_they_are() {
    let (project, launch) = with_program();
    let launch = Launch { home: Some("/家 `x`".into()), peer: Some("a; b".into()), ..launch };
    project.connect(Cursor, &launch).unwrap();
    assert_eq!(run_stop_hook(&project).stdout, b"payload\n");
    assert_eq!(project.text("calls"), "hook|cursor|--home|/家 `x`|--peer|a; b|");
}

#[test]
fn a_hook_succeeds_in_silence_where_wakeline_is_not_installed() {
    for program in ["wakeline-is-not-installed", "/no such/wakeline"] {
        let project = Project::with(&[]);
        project.connect(Cursor, &launch(program)).unwrap();
        let output = run_stop_hook(&project);
        assert!(output.status.success());
        assert_eq!((output.stdout, output.stderr), (vec![], vec![]));
    }
}
