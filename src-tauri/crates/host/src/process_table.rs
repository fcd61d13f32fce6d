//! Processes on macOS and Windows, which have no `/proc`.
//!
//! Each question lists every process, so one about many is asked once.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use sysinfo::{Pid, ProcessRefreshKind, ProcessStatus, ProcessesToUpdate, System, UpdateKind};

use crate::{Process, real_path};

pub fn find(pid: u32) -> Option<Process> {
    read(pid, ProcessRefreshKind::nothing(), running)
}

pub fn children_of(pid: u32) -> Vec<Process> {
    let mut processes = read_all(ProcessRefreshKind::nothing(), running);
    processes.retain(|process| process.parent == pid);
    processes
}

/// Every process's id, with its command line.
pub fn command_lines() -> Vec<(u32, Vec<String>)> {
    let wanted = ProcessRefreshKind::nothing().with_cmd(UpdateKind::Always);
    read_all(wanted, |process| Some((process.pid().as_u32(), words(process.cmd()))))
}

pub fn command_line(pid: u32) -> Vec<String> {
    let wanted = ProcessRefreshKind::nothing().with_cmd(UpdateKind::Always);
    read(pid, wanted, |process| Some(words(process.cmd()))).unwrap_or_default()
}

pub fn environment(pid: u32) -> Vec<String> {
    let wanted = ProcessRefreshKind::nothing().with_environ(UpdateKind::Always);
    read(pid, wanted, |process| Some(words(process.environ()))).unwrap_or_default()
}

/// Windows keeps it as it was typed, in any letter case.
pub fn folder_of(pid: u32) -> Option<PathBuf> {
    let wanted = ProcessRefreshKind::nothing().with_cwd(UpdateKind::Always);
    read(pid, wanted, |process| real_path(process.cwd()?).ok())
}

/// How long it has been running.
pub fn age_of(pid: u32) -> Option<Duration> {
    let wanted = ProcessRefreshKind::nothing();
    read(pid, wanted, |process| Some(Duration::from_secs(process.run_time())))
}

fn running(process: &sysinfo::Process) -> Option<Process> {
    if process.status() == ProcessStatus::Zombie {
        return None;
    }
    Some(Process {
        pid: process.pid().as_u32(),
        started: process.start_time().to_string(),
        parent: process.parent().map_or(0, Pid::as_u32),
        name: process.name().to_string_lossy().into_owned(),
    })
}

fn read_all<T>(
    wanted: ProcessRefreshKind,
    field: impl Fn(&sysinfo::Process) -> Option<T>,
) -> Vec<T> {
    let Some(system) = table(ProcessesToUpdate::All, wanted) else { return Vec::new() };
    system.processes().values().filter_map(field).collect()
}

fn read<T>(
    pid: u32,
    wanted: ProcessRefreshKind,
    field: impl FnOnce(&sysinfo::Process) -> Option<T>,
) -> Option<T> {
    let pid = Pid::from_u32(pid);
    let system = table(ProcessesToUpdate::Some(&[pid]), wanted)?;
    field(system.process(pid)?)
}

fn table(processes: ProcessesToUpdate, wanted: ProcessRefreshKind) -> Option<System> {
    let mut system = System::new().ok()?;
    system.refresh_processes_specifics(processes, true, wanted);
    Some(system)
}

fn words(list: &[OsString]) -> Vec<String> {
    list.iter().map(|word| word.to_string_lossy().into_owned()).collect()
}
