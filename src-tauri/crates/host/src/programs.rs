//! Finding and starting programs.

use std::env::consts::EXE_EXTENSION;
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::real_path;

const CLI: &str = "wakeline";

/// Process creation flags. Without the first, each program that the window runs would flash a console.
#[cfg(windows)]
const CREATE_NO_WINDOW: u32 = 0x0800_0000;
#[cfg(windows)]
const CREATE_NEW_PROCESS_GROUP: u32 = 0x0000_0200;

/// The executable that a path names, or that a bare name stands for on the `PATH`.
pub fn find_program(program: &Path) -> Option<PathBuf> {
    which::which(program).ok()
}

/// How another program starts this installation's CLI: by its bare name if that leads to it.
pub fn cli_program() -> Option<PathBuf> {
    let on_path = find_program(Path::new(CLI)).and_then(|found| real_path(&found).ok());
    let own = std::env::current_exe()
        .ok()
        .map(|own| own.with_file_name(CLI).with_added_extension(EXE_EXTENSION));
    match own.and_then(|own| real_path(&own).ok()) {
        Some(own) if Some(&own) != on_path.as_ref() => Some(own),
        _ => on_path.map(|_| CLI.into()),
    }
}

/// A command that opens no console of its own.
pub fn command(program: &str) -> Command {
    #[cfg_attr(not(windows), expect(unused_mut))]
    let mut command = Command::new(program);
    #[cfg(windows)]
    std::os::windows::process::CommandExt::creation_flags(&mut command, CREATE_NO_WINDOW);
    command
}

/// Starts a program that holds none of this one's streams, and outlives its process group.
pub fn spawn_detached(command: &mut Command) -> io::Result<()> {
    detached(command).spawn()?;
    Ok(())
}

/// Like [`spawn_detached`], with `input` on its standard input, where other users cannot see it.
pub fn spawn_detached_with(command: &mut Command, input: &[u8]) -> io::Result<()> {
    let mut child = detached(command).stdin(Stdio::piped()).spawn()?;
    io::Write::write_all(&mut child.stdin.take().expect("it was piped"), input)
}

pub(crate) fn detached(command: &mut Command) -> &mut Command {
    set_apart(command);
    command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null())
}

#[cfg(unix)]
fn set_apart(command: &mut Command) {
    std::os::unix::process::CommandExt::process_group(command, 0);
}

/// Windows hands a child every handle that is marked for it, even one that the child's own streams
/// replace. An agent reads its hook's output to the end, so it would wait for that child too.
#[cfg(windows)]
fn set_apart(command: &mut Command) {
    use std::os::windows::io::AsRawHandle;
    use std::os::windows::process::CommandExt;

    use windows_sys::Win32::Foundation::{HANDLE_FLAG_INHERIT, SetHandleInformation};

    command.creation_flags(CREATE_NO_WINDOW | CREATE_NEW_PROCESS_GROUP);
    let streams =
        [io::stdin().as_raw_handle(), io::stdout().as_raw_handle(), io::stderr().as_raw_handle()];
    for stream in streams {
        // SAFETY: it touches no memory, and only fails for a stream that this process lacks.
        // A child that is meant to share a stream still does, since Rust gives it a copy.
        #[expect(unsafe_code, reason = "`CommandExt::inherit_handles` is not stable")]
        unsafe {
            SetHandleInformation(stream, HANDLE_FLAG_INHERIT, 0);
        }
    }
}
