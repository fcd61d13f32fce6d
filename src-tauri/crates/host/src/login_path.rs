//! The `PATH` of the user's own shell, for a window that macOS started from the Finder or the Dock.
//!
//! Such a program gets the system's folders alone. A check would then fail for want of `npm` or
//! `cargo`, and be recorded as failed.

use std::io::{self, Read, Seek};
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::time::{Duration, Instant};

use crate::programs::detached;
use crate::{variable, wait_unless};

/// What launchd gives the programs that it starts.
const BARE_PATH: &str = "/usr/bin:/bin:/usr/sbin:/sbin";
/// How long the shell's own start-up files may take.
const PATIENCE: Duration = Duration::from_secs(5);
/// Those files may print anything before it.
const MARK: &str = "wakeline-path:";

/// Runs this program anew in the same process, with that `PATH`. It returns if there is no need.
pub fn restart_with_login_path() -> io::Result<()> {
    if !cfg!(target_os = "macos") || variable("PATH").as_deref() != Some(BARE_PATH) {
        return Ok(());
    }
    let shell = variable("SHELL").unwrap_or_else(|| "/bin/zsh".to_owned());
    let path = login_path(Command::new(shell), PATIENCE)?;
    if path == BARE_PATH {
        return Ok(());
    }
    let mut again = Command::new(std::env::current_exe()?);
    Err(again.args(std::env::args_os().skip(1)).env("PATH", path).exec())
}

fn login_path(mut shell: Command, patience: Duration) -> io::Result<String> {
    // A file, since a program that those files leave running would hold a pipe open.
    let mut printed = tempfile::tempfile()?;
    // `printenv`, since fish would print its list of folders with spaces.
    shell.args(["-l", "-i", "-c", &format!("printf {MARK}; printenv PATH")]);
    let mut child = detached(&mut shell).stdout(printed.try_clone()?).spawn()?;
    let deadline = Instant::now() + patience;
    if wait_unless(&mut child, || Instant::now() >= deadline)?.is_none() {
        child.kill()?;
        child.wait()?;
    }
    let mut bytes = Vec::new();
    printed.rewind()?;
    printed.read_to_end(&mut bytes)?;
    let text = String::from_utf8_lossy(&bytes);
    let path = text.rsplit_once(MARK).and_then(|(_, rest)| rest.split_once('\n'));
    match path {
        Some((path, _)) => Ok(path.to_owned()),
        None => Err(io::Error::other("the shell did not tell its PATH")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn with_profile(profile: &str, patience: Duration) -> io::Result<String> {
        // It takes no options, as a truly interactive one would want the terminal of the tests.
        let mut shell = Command::new("sh");
        shell.args(["-c", &format!(r#"{profile}; eval "$4""#), "shell"]);
        login_path(shell, patience)
    }

    #[test]
    fn it_is_the_path_that_the_profile_sets_whatever_that_prints() {
        let profile = "printf 'Good morning'; export PATH='/opt/my tools/bin:/usr/bin'";
        let path = with_profile(profile, Duration::from_secs(60)).unwrap();
        assert_eq!(path, "/opt/my tools/bin:/usr/bin");
    }

    #[test]
    fn a_profile_that_never_ends_gives_none() {
        assert!(with_profile("exec sleep 600", Duration::from_millis(50)).is_err());
    }
}
