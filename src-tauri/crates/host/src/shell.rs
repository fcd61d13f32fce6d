use std::io;
use std::path::Path;
use std::process::{Command, ExitStatus, Stdio};
use std::time::Duration;

use wait_timeout::ChildExt;

pub enum ShellOutcome {
    Exited(ExitStatus),
    TimedOut,
}

/// Runs a command line in `dir` and discards its output. At the time limit, it and its children are killed.
pub fn run_shell(line: &str, dir: &Path, limit: Duration) -> io::Result<ShellOutcome> {
    let mut child = shell(line).current_dir(dir).env_remove("WAKELINE_TOKEN").spawn()?;
    if let Some(status) = child.wait_timeout(limit)? {
        return Ok(ShellOutcome::Exited(status));
    }
    let pid = child.id();
    let kill_tree = if cfg!(windows) {
        format!("taskkill /F /T /PID {pid}")
    } else {
        format!("kill -s KILL -- -{pid}")
    };
    shell(&kill_tree).status()?;
    child.wait()?;
    Ok(ShellOutcome::TimedOut)
}

fn shell(line: &str) -> Command {
    let (program, flag) = if cfg!(windows) { ("cmd", "/C") } else { ("sh", "-c") };
    let mut command = Command::new(program);
    command.args([flag, line]).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    command
}
