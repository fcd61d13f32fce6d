//! Starts the `git` program, and collects what it prints.

use std::ffi::OsStr;
use std::fs::File;
use std::io::{Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use wakeline_host::wait_unless;

use crate::folders::on_disk;
use crate::{Error, Result};

/// Inside a Git hook these are set, and would point every command at the hook's repository.
const INHERITED_LOCATIONS: [&str; 7] = [
    "GIT_CONFIG",
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_COMMON_DIR",
    "GIT_OBJECT_DIRECTORY",
    "GIT_PREFIX",
];

/// These outrank a repository's own settings. Those that it names freely are in `drivers`.
const SETTINGS: [&str; 3] = [
    // Empty, because before 2.36 `false` would name a program.
    "core.fsmonitor=",
    "log.showSignature=false",
    // That setting guards against a bare repository's programs, and none is run.
    "safe.bareRepository=all",
];

const ENVIRONMENT: [(&str, &str); 5] = [
    // So the index is never written, which would run a hook.
    ("GIT_OPTIONAL_LOCKS", "0"),
    ("GIT_TERMINAL_PROMPT", "0"),
    ("GIT_NO_LAZY_FETCH", "1"),
    // An older Git does start a lazy fetch, which then has no transport.
    ("GIT_ALLOW_PROTOCOL", "none"),
    // Some failures are told apart by their words.
    ("LC_ALL", "C"),
];

/// How long a read of a few bytes may take, where the caller set no deadline.
const BOUNDED_READ: Duration = Duration::from_secs(60);

/// The `git` program, run in one folder.
#[derive(Clone, Debug)]
pub struct Git {
    /// As it is stored and shown. See [`Git::folder`].
    pub dir: PathBuf,
    /// A command still running then is killed.
    pub deadline: Option<Instant>,
}

pub struct Output {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Output {
    /// Standard output without its last newline, if the command succeeded.
    pub fn text(self) -> Result<String> {
        match self.code {
            Some(0) => Ok(self.stdout.strip_suffix('\n').unwrap_or(&self.stdout).to_owned()),
            _ => Err(Error::failed(&self.stderr)),
        }
    }
}

impl Git {
    pub fn at(dir: impl Into<PathBuf>) -> Git {
        Git { dir: dir.into(), deadline: None }
    }

    pub fn until(self, deadline: Instant) -> Git {
        Git { deadline: Some(deadline), ..self }
    }

    /// The same deadline in another folder.
    pub fn moved_to(&self, dir: impl Into<PathBuf>) -> Git {
        Git { dir: dir.into(), deadline: self.deadline }
    }

    /// Its folder as the file system spells it, which differs from `dir` if the name is not UTF-8.
    pub fn folder(&self) -> PathBuf {
        on_disk(&self.dir)
    }

    /// A command that takes no optional lock, asks no question and reaches no network.
    pub fn command(&self, args: impl IntoIterator<Item: AsRef<OsStr>>) -> Command {
        wakeline_host::expect_no_transaction("Git");
        let mut command = wakeline_host::command("git");
        command.arg("-C").arg(self.folder()).arg("--no-pager");
        for setting in SETTINGS {
            command.args(["-c", setting]);
        }
        command.args(args).envs(ENVIRONMENT).stdin(Stdio::null());
        for variable in INHERITED_LOCATIONS {
            command.env_remove(variable);
        }
        command
    }

    /// A command that runs no hook, takes paths and object ids literally, and syncs what it writes.
    pub(crate) fn plumbing(&self, args: impl IntoIterator<Item: AsRef<OsStr>>) -> Command {
        let mut command = self.command(["--literal-pathspecs", "--no-replace-objects"]);
        command.args(["-c", "core.hooksPath=/dev/null", "-c", "core.fsync=all"]).args(args);
        command
    }

    /// Runs a command to its end, whatever its exit status.
    pub fn output(&self, command: &mut Command) -> Result<Output> {
        let output = self.finish(command)?;
        Ok(Output {
            code: output.status.code(),
            stdout: String::from_utf8_lossy(&output.stdout).into_owned(),
            stderr: String::from_utf8_lossy(&output.stderr).into_owned(),
        })
    }

    /// Runs a command that must succeed, and returns the exact bytes of each record that ends in NUL.
    pub(crate) fn records(&self, command: &mut Command) -> Result<Vec<Vec<u8>>> {
        let output = self.finish(command)?;
        if !output.status.success() {
            return Err(Error::failed(&String::from_utf8_lossy(&output.stderr)));
        }
        let records = output.stdout.split(|&byte| byte == 0).filter(|record| !record.is_empty());
        Ok(records.map(<[u8]>::to_vec).collect())
    }

    /// The start of what a command that must succeed prints. Git stops when its pipe is closed.
    pub(crate) fn first_bytes(&self, command: &mut Command, limit: usize) -> Result<Vec<u8>> {
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
        let deadline = self.deadline.unwrap_or_else(|| Instant::now() + BOUNDED_READ);
        let output = output_until(&mut child, deadline, limit as u64)?;
        if !output.status.success() && output.stdout.len() < limit {
            return Err(Error::failed(&String::from_utf8_lossy(&output.stderr)));
        }
        Ok(output.stdout)
    }

    fn finish(&self, command: &mut Command) -> Result<std::process::Output> {
        // Pipes and not files, so that Git can be read while the temporary folder takes no write.
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
        match self.deadline {
            Some(deadline) => output_until(&mut child, deadline, u64::MAX),
            None => Ok(child.wait_with_output()?),
        }
    }

    /// Runs a command that must succeed, and returns its output.
    pub fn run(&self, args: impl IntoIterator<Item: AsRef<OsStr>>) -> Result<String> {
        self.output(&mut self.command(args))?.text()
    }
}

/// Git's pipes close when it exits, so waiting for them learns of that at once.
fn output_until(child: &mut Child, deadline: Instant, limit: u64) -> Result<std::process::Output> {
    let stdout = read_in_background(child.stdout.take().expect("its output is piped").take(limit));
    let stderr = read_in_background(child.stderr.take().expect("its errors are piped"));
    let time_left = || deadline.saturating_duration_since(Instant::now());
    if let Ok(stdout) = stdout.recv_timeout(time_left())
        && let Ok(stderr) = stderr.recv_timeout(time_left())
        && let Some(status) = wait_unless(child, || time_left().is_zero())?
    {
        return Ok(std::process::Output { status, stdout: stdout?, stderr: stderr? });
    }
    child.kill()?;
    child.wait()?;
    Err(Error::TimedOut)
}

/// Each pipe has a thread of its own, since a full one would block Git.
fn read_in_background(mut pipe: impl Read + Send + 'static) -> Receiver<std::io::Result<Vec<u8>>> {
    let (sender, receiver) = channel();
    std::thread::spawn(move || {
        let mut bytes = Vec::new();
        let read = pipe.read_to_end(&mut bytes);
        sender.send(read.map(|_| bytes))
    });
    receiver
}

/// Feeds a command that must succeed, and returns its exact output. No deadline applies.
pub(crate) fn pipe(command: &mut Command, bytes: &[u8]) -> Result<Vec<u8>> {
    let output = command.stdin(input(bytes)?).output()?;
    let failed = || Error::Failed(String::from_utf8_lossy(&output.stderr).trim().to_owned());
    if output.status.success() { Ok(output.stdout) } else { Err(failed()) }
}

/// A path that git printed, with the platform's separators, so that it is spelled as any other is.
pub(crate) fn native_path(printed: &str) -> PathBuf {
    Path::new(printed).components().collect()
}

/// Standard input that git can read at its own pace.
pub(crate) fn input(bytes: &[u8]) -> Result<File> {
    let mut file = scratch_file()?;
    file.write_all(bytes).and_then(|()| file.rewind()).map_err(in_scratch)?;
    Ok(file)
}

pub(crate) fn scratch_file() -> Result<File> {
    tempfile::tempfile().map_err(in_scratch)
}

/// A full or missing temporary folder must not read as a missing `git`.
pub(crate) fn in_scratch(cause: std::io::Error) -> Error {
    Error::File { path: format!("the temporary folder {}", std::env::temp_dir().display()), cause }
}

pub(crate) fn read_back(mut file: &File) -> Result<String> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}
