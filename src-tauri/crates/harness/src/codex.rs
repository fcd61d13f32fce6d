//! Codex's processes. Its terminal UIs run their conversations in one shared daemon, which starts
//! all their hooks and MCP servers, has the first UI's environment, and outlives them.
//!
//! Nothing names the UI of a conversation, so it is inferred from its folder and its age.

use std::io;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::{Duration, Instant};

use serde_json::Value;
use wakeline_host::{age_of, command_line, command_lines, folder_of, real_path, variable_of};

use crate::sessions::{has_argument, is_program};

/// Subcommands that open no terminal UI.
const HEADLESS: [&str; 9] =
    ["app-server", "exec", "e", "review", "mcp", "mcp-server", "login", "sandbox", "queue"];
/// The word after one of these is its value, and no subcommand.
const TAKE_A_NAME: [&str; 7] = ["--cd", "-C", "--profile", "-p", "--model", "-m", "--add-dir"];
/// With these, a UI's conversation may be in another folder than the UI.
const ELSEWHERE: [&str; 5] = ["--worktree", "--cd", "-C", "resume", "fork"];

/// Whether the process is Codex in any role. It then names the conversation in each MCP call.
pub fn is_codex(pid: u32) -> bool {
    is_program(&command_line(pid), "codex")
}

/// The conversation that an MCP call's `_meta` names.
pub fn session_of_call(meta: &Value) -> Option<&str> {
    let turn = &meta["x-codex-turn-metadata"];
    meta["sessionId"].as_str().or(turn["session_id"].as_str()).or(meta["threadId"].as_str())
}

pub fn is_daemon(pid: u32) -> bool {
    let command = command_line(pid);
    is_program(&command, "codex")
        && has_argument(&command, &["app-server"])
        && has_argument(&command, &["--listen"])
}

/// Has the daemon begin a turn of one of its conversations with `prompt`, as if it were typed.
pub fn queue_prompt(daemon: u32, session: &str, prompt: &str) -> io::Result<()> {
    const PATIENCE: Duration = Duration::from_secs(10);
    wakeline_host::expect_no_transaction("Codex");
    let program = command_line(daemon).into_iter().next();
    let Some(program) = program.filter(|_| is_daemon(daemon)) else {
        return Err(io::Error::other("no daemon hosts this conversation"));
    };
    let mut command = wakeline_host::command(&program);
    command.args(["queue", &format!("--thread={session}"), &format!("--message={prompt}")]);
    // By these it finds that very daemon.
    for name in ["HOME", "CODEX_HOME"] {
        match variable_of(daemon, name) {
            Some(value) => command.env(name, value),
            None => command.env_remove(name),
        };
    }
    let mut child =
        command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
    let started = Instant::now();
    match wakeline_host::wait_unless(&mut child, || started.elapsed() > PATIENCE)? {
        Some(status) if status.success() => Ok(()),
        Some(status) => Err(io::Error::other(format!("`codex queue` ended with {status}"))),
        None => {
            child.kill()?;
            child.wait()?;
            Err(io::ErrorKind::TimedOut.into())
        }
    }
}

pub(crate) fn is_terminal(command: &[String]) -> bool {
    let is_headless = command.windows(2).any(|pair| {
        HEADLESS.contains(&pair[1].as_str()) && !TAKE_A_NAME.contains(&pair[0].as_str())
    });
    is_program(command, "codex") && !is_headless
}

/// Each folder of settings has a daemon of its own, as for a second account.
fn settings_folder(pid: u32) -> Option<PathBuf> {
    let folder = match variable_of(pid, "CODEX_HOME") {
        Some(named) => folder_of(pid).unwrap_or_default().join(named),
        None => {
            Path::new(&variable_of(pid, "HOME").or(variable_of(pid, "USERPROFILE"))?).join(".codex")
        }
    };
    Some(real_path(&folder).unwrap_or(folder))
}

/// The UIs on this daemon that may show a conversation in `dir`, the likeliest first.
pub fn terminals(daemon: u32, dir: &Path, session: Option<&str>, now_ms: i64) -> Vec<u32> {
    let dir = real_path(dir).unwrap_or_else(|_| dir.to_owned());
    let settings = settings_folder(daemon);
    let mut here = Vec::new();
    let mut elsewhere = Vec::new();
    for (pid, command) in command_lines() {
        if !is_terminal(&command) || has_argument(&command, &["--no-daemon"]) {
            continue;
        }
        if settings_folder(pid) != settings {
            continue;
        }
        if has_argument(&command, &ELSEWHERE) && folder_of(pid).as_ref() != Some(&dir) {
            elsewhere.push(pid);
        } else if folder_of(pid).as_ref() == Some(&dir) && !has_argument(&command, &["--worktree"])
        {
            here.push(pid);
        }
    }
    let mut found = if here.is_empty() { elsewhere } else { here };

    // A UI makes its conversation just after it starts: so the youngest that is older than that.
    let made_at = session.and_then(made_at_ms).unwrap_or(now_ms);
    let session_age = Duration::from_millis((now_ms - made_at).max(0).unsigned_abs());
    found.sort_by_cached_key(|&pid| {
        let age = age_of(pid).unwrap_or_default();
        (age < session_age, age)
    });
    found
}

/// A conversation's id is a UUID of version 7, which begins with the time that it was made.
fn made_at_ms(session: &str) -> Option<i64> {
    let digits = session.replace('-', "");
    if digits.get(12..13)? != "7" {
        return None;
    }
    i64::from_str_radix(digits.get(..12)?, 16).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_folder_or_profile_that_is_named_like_a_subcommand_opens_a_terminal_ui() {
        let opens_ui = |line: &str| is_terminal(&Vec::from_iter(line.split(' ').map(String::from)));
        assert!(opens_ui("codex"));
        assert!(opens_ui("codex --cd sandbox -p review"));
        assert!(!opens_ui("codex review"));
        assert!(!opens_ui("codex -p review exec go"));
    }

    #[test]
    fn only_a_version_7_id_tells_when_it_was_made() {
        assert_eq!(made_at_ms("017f22e2-79b0-7cc3-98c4-dc0c0c07398f"), Some(1_645_557_742_000));
        assert_eq!(made_at_ms("017f22e2-79b0-4cc3-98c4-dc0c0c07398f"), None);
        assert_eq!(made_at_ms("é"), None);
    }
}
