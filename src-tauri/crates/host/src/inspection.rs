//! What can be learnt of another process of this user. Each answer is empty where it cannot be read.

pub use platform::{age_of, command_line, folder_of, process_ids};

/// A variable that the process was started with, unless it is unset or blank.
pub fn variable_of(pid: u32, name: &str) -> Option<String> {
    let prefix = format!("{name}=");
    let environment = platform::environment(pid);
    let value = environment.iter().find_map(|entry| entry.strip_prefix(&prefix))?;
    if value.trim().is_empty() { None } else { Some(value.to_owned()) }
}

#[cfg(target_os = "linux")]
mod platform {
    use std::fs;
    use std::path::PathBuf;
    use std::time::Duration;

    /// `/proc` counts time in hundredths of a second.
    const TICK_MS: u64 = 10;

    pub fn process_ids() -> Vec<u32> {
        let Ok(entries) = fs::read_dir("/proc") else { return Vec::new() };
        entries.flatten().filter_map(|entry| entry.file_name().to_str()?.parse().ok()).collect()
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
        let process = crate::process::find(pid)?;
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
mod platform {
    use std::ffi::OsString;
    use std::path::{Path, PathBuf};
    use std::time::Duration;

    use sysinfo::{Pid, Process, ProcessRefreshKind, ProcessesToUpdate, System};

    pub fn process_ids() -> Vec<u32> {
        let mut system = System::new();
        let wanted = ProcessRefreshKind::nothing();
        system.refresh_processes_specifics(ProcessesToUpdate::All, true, wanted);
        system.processes().keys().map(|pid| pid.as_u32()).collect()
    }

    pub fn command_line(pid: u32) -> Vec<String> {
        read(pid, |process| words(process.cmd())).unwrap_or_default()
    }

    pub fn environment(pid: u32) -> Vec<String> {
        read(pid, |process| words(process.environ())).unwrap_or_default()
    }

    pub fn folder_of(pid: u32) -> Option<PathBuf> {
        read(pid, |process| process.cwd().map(Path::to_owned))?
    }

    /// How long it has been running.
    pub fn age_of(pid: u32) -> Option<Duration> {
        read(pid, |process| Duration::from_secs(process.run_time()))
    }

    fn read<T>(pid: u32, field: impl FnOnce(&Process) -> T) -> Option<T> {
        let mut system = System::new();
        let pid = Pid::from_u32(pid);
        let wanted = ProcessRefreshKind::everything();
        system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), true, wanted);
        system.process(pid).map(field)
    }

    fn words(list: &[OsString]) -> Vec<String> {
        list.iter().map(|word| word.to_string_lossy().into_owned()).collect()
    }
}
