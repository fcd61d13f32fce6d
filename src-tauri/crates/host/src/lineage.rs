//! Which process started which.

use crate::spelling::program_name;
use crate::{Host, Process, command_line};

/// Guards against a loop, which a reused id can make while the chain is being read.
const DEPTH_LIMIT: usize = 64;

const SHELLS: [&str; 11] =
    ["sh", "ash", "bash", "dash", "ksh", "zsh", "fish", "nu", "cmd", "powershell", "pwsh"];
const LAUNCHERS: [&str; 7] = ["env", "timeout", "nice", "nohup", "sudo", "direnv", "mise"];
/// With these, `cmd` and PowerShell stay open after their command, as an editor's terminal does.
const STAYS_OPEN: [&str; 2] = ["/k", "-noexit"];

/// The parent of `pid`, its parent, and so on.
pub fn ancestors(host: &dyn Host, pid: u32) -> impl Iterator<Item = Process> {
    let parent_of = |child: &Process| {
        let parent = host.process(child.parent)?;
        // Windows goes on naming a parent that has exited, whose id another process may have by now.
        let is_stranger = cfg!(windows) && started_later(&parent.started, &child.started);
        if is_stranger { None } else { Some(parent) }
    };
    std::iter::successors(host.process(pid), parent_of).skip(1).take(DEPTH_LIMIT)
}

/// On Windows a start is a count of seconds.
fn started_later(one: &str, other: &str) -> bool {
    match (one.parse::<u64>(), other.parse::<u64>()) {
        (Ok(one), Ok(other)) => one > other,
        _ => false,
    }
}

/// The program that had `pid` run, past the shells and launchers that it did so through.
///
/// There is none if that program has gone: the system's first process only inherits orphans.
pub fn starter(host: &dyn Host, pid: u32) -> Option<Process> {
    let starter = ancestors(host, pid)
        .find(|process| !is_go_between(&process.name, &command_line(process.pid)))?;
    let inherits = matches!(starter.name.as_str(), "init" | "systemd" | "launchd");
    if inherits { None } else { Some(starter) }
}

/// A shell that was given no command is a person's terminal, and outlives what it runs.
fn is_go_between(name: &str, command: &[String]) -> bool {
    // A script runs under its own name, so the interpreter is the first word.
    let Some((program, arguments)) = command.split_first() else {
        // The system keeps its command line back. A hook's shell would end at once, and its run with it.
        return SHELLS.contains(&program_name(name).as_str());
    };
    let program = program_name(program);
    if LAUNCHERS.contains(&program.as_str()) {
        return true;
    }
    let has_command = arguments.iter().any(|argument| !argument.starts_with('-'));
    let stays_open = arguments.iter().any(|word| STAYS_OPEN.contains(&&*word.to_lowercase()));
    SHELLS.contains(&program.as_str()) && has_command && !stays_open
}

#[cfg(test)]
mod tests {
    use super::*;

    fn goes_between(words: &str) -> bool {
        is_go_between("", &words.split('|').map(str::to_owned).collect::<Vec<_>>())
    }

    #[test]
    fn a_shell_with_a_command_goes_between_on_every_system() {
        assert!(goes_between("/bin/sh|-c|wakeline hook codex"));
        assert!(goes_between(r"C:\Windows\System32\CMD.EXE|/d|/s|/c|wakeline hook codex"));
        assert!(goes_between(r"C:\Program Files\Git\bin\bash.exe|-c|wakeline hook codex"));
        assert!(goes_between("pwsh.exe|-NoProfile|-Command|wakeline hook gemini"));
    }

    #[test]
    fn a_terminal_or_an_agent_does_not() {
        assert!(!goes_between("/bin/zsh|-l"));
        assert!(!goes_between(r"cmd.exe|/K|C:\tools\setup.bat"));
        assert!(!goes_between("powershell.exe|-NoExit|-Command|. integration.ps1"));
        assert!(!goes_between(r"C:\Program Files\nodejs\node.exe|gemini.js"));
    }

    #[test]
    fn a_shell_whose_command_line_cannot_be_read_goes_between() {
        assert!(is_go_between("cmd.exe", &[]));
        assert!(!is_go_between("node.exe", &[]));
    }

    #[test]
    fn starts_are_compared_as_numbers() {
        assert!(started_later("1000", "999"));
        assert!(!started_later("999", "1000"));
        assert!(!started_later("1000", "1000"));
    }
}
