use std::sync::LazyLock;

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

/// Both are empty where there is no `/proc`.
static BOOT: LazyLock<String> = LazyLock::new(|| {
    std::fs::read_to_string("/proc/sys/kernel/random/boot_id").unwrap_or_default().trim().to_owned()
});
static NAMESPACE: LazyLock<String> = LazyLock::new(|| {
    let link = std::fs::read_link("/proc/self/ns/pid").unwrap_or_default();
    link.to_string_lossy().chars().filter(char::is_ascii_digit).collect()
});

/// Whether a process with this start was seen from another namespace, where ids mean other processes.
pub fn is_out_of_sight(started: &str) -> bool {
    let parts: Vec<&str> = started.split(':').collect();
    matches!(parts[..], [boot, namespace, _] if boot == *BOOT && namespace != *NAMESPACE)
}

#[cfg(target_os = "linux")]
pub(crate) fn command_line(pid: u32) -> Vec<String> {
    let words = std::fs::read(format!("/proc/{pid}/cmdline")).unwrap_or_default();
    String::from_utf8_lossy(&words).split_terminator('\0').map(str::to_owned).collect()
}

#[cfg(not(target_os = "linux"))]
pub(crate) fn command_line(pid: u32) -> Vec<String> {
    use sysinfo::{Pid, ProcessRefreshKind, ProcessesToUpdate, System, UpdateKind};
    let (mut system, pid) = (System::new(), Pid::from_u32(pid));
    let wanted = ProcessRefreshKind::nothing().with_cmd(UpdateKind::Always);
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), true, wanted);
    let words = system.process(pid).map(|process| process.cmd()).unwrap_or_default();
    words.iter().map(|word| word.to_string_lossy().into_owned()).collect()
}

#[cfg(target_os = "linux")]
pub(crate) fn find(pid: u32) -> Option<Process> {
    let stat = std::fs::read(format!("/proc/{pid}/stat")).ok()?;
    let stat = String::from_utf8_lossy(&stat);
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
pub(crate) fn find(pid: u32) -> Option<Process> {
    use sysinfo::{Pid, ProcessStatus, ProcessesToUpdate, System};
    let mut system = System::new();
    system.refresh_processes(ProcessesToUpdate::Some(&[Pid::from_u32(pid)]), true);
    let process = system
        .process(Pid::from_u32(pid))
        .filter(|process| process.status() != ProcessStatus::Zombie)?;
    Some(Process {
        pid,
        started: process.start_time().to_string(),
        parent: process.parent().map_or(0, Pid::as_u32),
        name: process.name().to_string_lossy().into_owned(),
    })
}
