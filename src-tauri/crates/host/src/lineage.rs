//! Which process started which.

use crate::{Host, Process};

/// Guards against a loop, which a reused id can make while the chain is being read.
const DEPTH_LIMIT: usize = 64;

const SHELLS: [&str; 11] =
    ["sh", "ash", "bash", "dash", "ksh", "zsh", "fish", "nu", "cmd", "powershell", "pwsh"];
const LAUNCHERS: [&str; 7] = ["env", "timeout", "nice", "nohup", "sudo", "direnv", "mise"];

/// The parent of `pid`, its parent, and so on.
pub fn ancestors(host: &dyn Host, pid: u32) -> impl Iterator<Item = Process> {
    let parent = |child: &Process| host.process(child.parent);
    std::iter::successors(host.process(pid), parent).skip(1).take(DEPTH_LIMIT)
}

/// The program that had `pid` run, past the shells and launchers that it did so through.
///
/// There is none if that program has gone: the system's first process only inherits orphans.
pub fn starter(host: &dyn Host, pid: u32) -> Option<Process> {
    let starter = ancestors(host, pid).find(|process| !is_go_between(process))?;
    let inherits = matches!(starter.name.as_str(), "init" | "systemd" | "launchd");
    (!inherits).then_some(starter)
}

/// A shell that was given no command is a person's terminal, and outlives what it runs.
fn is_go_between(process: &Process) -> bool {
    let command = crate::command_line(process.pid);
    // A script runs under its own name, so the interpreter is the first word.
    let Some((program, arguments)) = command.split_first() else { return false };
    let program = std::path::Path::new(program).file_stem().unwrap_or_default();
    let program = program.to_string_lossy().to_lowercase();
    let has_command = arguments.iter().any(|argument| !argument.starts_with('-'));
    LAUNCHERS.contains(&&*program) || (SHELLS.contains(&&*program) && has_command)
}
