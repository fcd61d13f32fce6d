//! Runs a command line through the system's shell.

use std::collections::VecDeque;
use std::io::{self, PipeReader, Read};
use std::path::Path;
use std::process::{Command, ExitStatus, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use crate::programs::detached;
use crate::wait_unless;

/// Whether other programs hand a command line to `sh`. On Windows it may be PowerShell, `cmd` or Git's Bash.
pub const HAS_POSIX_SHELL: bool = cfg!(unix);

/// How much of the end of a command's output is kept.
const KEPT_BYTES: usize = 64 * 1024;
/// How long a failed command's output may stay open. A child that it left running can hold it for ever.
const LAST_WORDS: Duration = Duration::from_secs(2);

pub struct ShellRun {
    pub outcome: ShellOutcome,
    /// The end of what it printed on either stream, in whole lines. Empty if it succeeded.
    pub output: String,
}

pub enum ShellOutcome {
    Exited(ExitStatus),
    TimedOut,
    Cancelled,
}

/// Runs a command line in `dir`. At the time limit, once it is cancelled,
/// or if this process ends first, it and its children are killed.
pub fn run_shell(
    line: &str,
    dir: &Path,
    limit: Duration,
    is_cancelled: impl Fn() -> bool,
) -> io::Result<ShellRun> {
    crate::expect_no_transaction("a shell");
    let (printed, printing) = io::pipe()?;
    let mut child = detached(&mut shell(line))
        .stdout(printing.try_clone()?)
        .stderr(printing)
        .current_dir(dir)
        .env_remove("WAKELINE_TOKEN")
        .spawn()?;
    let tail = Tail::of(printed);
    let pid = child.id();
    // The guard strikes when its input closes, which even a killed process does.
    let kill_tree = if cfg!(windows) {
        // By its whole path, since `cmd` would first look in the current folder.
        format!(r#"set /p _= & "%SystemRoot%\System32\taskkill.exe" /F /T /PID {pid}"#)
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
    let outcome = match status {
        Some(status) => ShellOutcome::Exited(status),
        None if is_cancelled() => ShellOutcome::Cancelled,
        None => ShellOutcome::TimedOut,
    };
    let has_succeeded = status.is_some_and(|status| status.success());
    Ok(ShellRun { outcome, output: if has_succeeded { String::new() } else { tail.finish() } })
}

/// The last bytes from a pipe, which a thread keeps reading so that the command never blocks on it.
struct Tail {
    bytes: Arc<Mutex<VecDeque<u8>>>,
    /// Disconnects when the pipe closes.
    closed: Receiver<()>,
}

impl Tail {
    fn of(mut pipe: PipeReader) -> Tail {
        let (while_open, closed) = channel();
        let tail = Tail { bytes: Arc::default(), closed };
        let shared = tail.bytes.clone();
        std::thread::spawn(move || {
            let mut chunk = [0; 8192];
            while let Ok(length @ 1..) = pipe.read(&mut chunk) {
                let mut bytes = shared.lock().unwrap_or_else(PoisonError::into_inner);
                bytes.extend(&chunk[..length]);
                let excess = bytes.len().saturating_sub(KEPT_BYTES);
                bytes.drain(..excess);
            }
            drop(while_open);
        });
        tail
    }

    fn finish(self) -> String {
        let _closed_or_late = self.closed.recv_timeout(LAST_WORDS);
        let mut bytes = self.bytes.lock().unwrap_or_else(PoisonError::into_inner);
        if bytes.len() == KEPT_BYTES {
            // The rest of a line that was cut could be the rest of a secret, with nothing to know it by.
            let first_break = bytes.iter().position(|&byte| byte == b'\n' || byte == b'\r');
            bytes.drain(..first_break.unwrap_or(KEPT_BYTES));
        }
        String::from_utf8_lossy(bytes.make_contiguous()).into_owned()
    }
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
