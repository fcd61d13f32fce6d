//! What can be learnt of another process of this user. Each answer is empty where it cannot be read.

pub use platform::{age_of, children_of, command_line, command_lines, folder_of};

/// A variable that the process was started with, unless it is unset or blank.
pub fn variable_of(pid: u32, name: &str) -> Option<String> {
    // Windows reads a name in any case.
    let is_wanted = |own: &str| own == name || (cfg!(windows) && own.eq_ignore_ascii_case(name));
    let environment = platform::environment(pid);
    let mut variables = environment.iter().filter_map(|entry| entry.split_once('='));
    let (_, value) = variables.find(|(own, _)| is_wanted(own))?;
    if value.trim().is_empty() { None } else { Some(value.to_owned()) }
}

#[cfg(target_os = "linux")]
mod platform {
    use std::fs;
    use std::path::PathBuf;
    use std::time::Duration;

    use crate::namespaces::process_ids;
    use crate::{Process, process};

    /// `/proc` counts time in hundredths of a second.
    const TICK_MS: u64 = 10;

    pub fn children_of(pid: u32) -> Vec<Process> {
        let all = process_ids().into_iter().filter_map(process::find);
        all.filter(|process| process.parent == pid).collect()
    }

    /// Every process's id, with its command line.
    pub fn command_lines() -> Vec<(u32, Vec<String>)> {
        process_ids().into_iter().map(|pid| (pid, command_line(pid))).collect()
    }

    pub fn command_line(pid: u32) -> Vec<String> {
        words(pid, "cmdline")
    }

    pub fn environment(pid: u32) -> Vec<String> {
        words(pid, "environ")
    }

    pub fn folder_of(pid: u32) -> Option<PathBuf> {
        fs::read_link(format!("/proc/{pid}/cwd")).ok()
    }

    /// How long it has been running.
    pub fn age_of(pid: u32) -> Option<Duration> {
        let process = process::find(pid)?;
        let start_ticks: u64 = process.started.rsplit(':').next()?.parse().ok()?;
        let uptime = fs::read_to_string("/proc/uptime").ok()?;
        let uptime = Duration::try_from_secs_f64(uptime.split(' ').next()?.parse().ok()?).ok()?;
        Some(uptime.saturating_sub(Duration::from_millis(start_ticks * TICK_MS)))
    }

    fn words(pid: u32, file: &str) -> Vec<String> {
        let bytes = fs::read(format!("/proc/{pid}/{file}")).unwrap_or_default();
        String::from_utf8_lossy(&bytes).split_terminator('\0').map(str::to_owned).collect()
    }
}

#[cfg(not(target_os = "linux"))]
use crate::process_table as platform;
