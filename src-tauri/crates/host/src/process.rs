//! A process, by its id and its start.

#[cfg(target_os = "linux")]
use crate::namespaces::{BOOT, NAMESPACE};

/// A running process. Ids are reused, so `started` is part of its identity.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Process {
    pub pid: u32,
    /// Opaque, and the same for as long as the process lives, whatever the clock does.
    pub started: String,
    pub parent: u32,
    /// The program's short name.
    pub name: String,
}

#[cfg(target_os = "linux")]
const PF_EXITING: u32 = 4;

#[cfg(target_os = "linux")]
pub(crate) fn find(pid: u32) -> Option<Process> {
    use std::io::Read;

    // In one read, since this is asked of every agent at once. The fields that count come early.
    let mut stat = [0; 1024];
    let length = std::fs::File::open(format!("/proc/{pid}/stat")).ok()?.read(&mut stat).ok()?;
    let stat = String::from_utf8_lossy(&stat[..length]);
    // The name is in brackets and may itself hold brackets and spaces; see proc_pid_stat(5).
    let (name, fields) = stat.split_once('(')?.1.rsplit_once(')')?;
    let fields: Vec<&str> = fields.split_whitespace().collect();
    let (state, parent, start_ticks) = (*fields.first()?, fields.get(1)?, fields.get(19)?);
    // A killed process closes its files while it is exiting, then lingers as a zombie.
    if matches!(state, "Z" | "X") || fields.get(6)?.parse::<u32>().ok()? & PF_EXITING != 0 {
        return None;
    }
    let started = format!("{}:{}:{start_ticks}", *BOOT, *NAMESPACE);
    Some(Process { pid, started, parent: parent.parse().ok()?, name: name.to_owned() })
}

#[cfg(not(target_os = "linux"))]
pub(crate) use crate::process_table::find;
