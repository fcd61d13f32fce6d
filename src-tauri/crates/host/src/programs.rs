//! Finding and starting programs.

use std::env::consts::EXE_EXTENSION;
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

const CLI: &str = "wakeline";

/// The file that a path names, or that a bare name stands for on the `PATH`.
pub fn find_program(program: &Path) -> Option<PathBuf> {
    if program.components().count() > 1 {
        return program.is_file().then(|| program.to_owned());
    }
    let path = std::env::var_os("PATH")?;
    let mut files = std::env::split_paths(&path)
        .map(|dir| dir.join(program).with_added_extension(EXE_EXTENSION));
    files.find(|file| file.is_absolute() && file.is_file())
}

/// How another program starts this installation's CLI: by its bare name if that leads to it.
pub fn cli_program() -> Option<PathBuf> {
    let on_path = find_program(Path::new(CLI)).and_then(|found| found.canonicalize().ok());
    let own = std::env::current_exe()
        .ok()
        .map(|own| own.with_file_name(CLI).with_added_extension(EXE_EXTENSION));
    match own.and_then(|own| own.canonicalize().ok()) {
        Some(own) if Some(&own) != on_path.as_ref() => Some(own),
        _ => on_path.map(|_| CLI.into()),
    }
}

/// Starts a program that holds none of this one's streams, and outlives its process group.
pub fn spawn_detached(command: &mut Command) -> io::Result<()> {
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(command, 0);
    command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().map(drop)
}
