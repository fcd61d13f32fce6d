//! Runs a command line through the system's shell.

use std::io;
use std::path::Path;
use std::process::{Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use crate::programs::detached;
use crate::wait_unless;

/// Whether other programs hand a command line to `sh`. On Windows it may be PowerShell, `cmd` or Git's Bash.
pub const HAS_POSIX_SHELL: bool = cfg!(unix);

pub enum ShellOutcome {
    Exited(ExitStatus),
    TimedOut,
    Cancelled,
}

/// Runs a command line in `dir` and discards its output. At the time limit, once it is cancelled,
/// or if this process ends first, it and its children are killed.
pub fn run_shell(
    line: &str,
    dir: &Path,
    limit: Duration,
    is_cancelled: impl Fn() -> bool,
) -> io::Result<ShellOutcome> {
    crate::expect_no_transaction("a shell");
    let mut child =
        detached(&mut shell(line)).current_dir(dir).env_remove("WAKELINE_TOKEN").spawn()?;
    let pid = child.id();
    // The guard strikes when its input closes, which even a killed process does.
    let kill_tree = if cfg!(windows) {
        format!("set /p _= & taskkill /F /T /PID {pid}")
    } else {
        format!("read _; kill -s KILL -- -{pid}")
    };
    let mut guard = detached(&mut shell(&kill_tree)).stdin(Stdio::piped()).spawn()?;
    let started = Instant::now();
    let status = wait_unless(&mut child, || started.elapsed() >= limit || is_cancelled())?;
    if status.is_some() {
        guard.kill()?;
    }
    guard.wait()?;
    child.wait()?;
    Ok(match status {
        Some(status) => ShellOutcome::Exited(status),
        None if is_cancelled() => ShellOutcome::Cancelled,
        None => ShellOutcome::TimedOut,
    })
}

#[cfg(unix)]
fn shell(line: &str) -> Command {
    let mut command = Command::new("sh");
    command.args(["-c", line]);
    command
}

/// `cmd` does not undo the escaping of a plain argument. With `/S` it strips just the outer quotes.
#[cfg(windows)]
fn shell(line: &str) -> Command {
    use std::os::windows::process::CommandExt;
    let mut command = Command::new("cmd");
    command.args(["/D", "/S", "/C"]).raw_arg(format!("\"{line}\""));
    command
}
