//! Sandboxes and containers, which on Linux number their processes in a namespace of their own.
//! A sandbox of macOS keeps the numbers, and hides every process that is outside it.

use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use crate::process;

/// The kernel gives the machine's first namespace this number.
const OUTERMOST: &str = "4026531836";

/// Both are empty where there is no `/proc`.
pub(crate) static BOOT: LazyLock<String> = LazyLock::new(|| {
    fs::read_to_string("/proc/sys/kernel/random/boot_id").unwrap_or_default().trim().to_owned()
});
pub(crate) static NAMESPACE: LazyLock<String> = LazyLock::new(|| namespace_of("self"));

pub(crate) fn process_ids() -> Vec<u32> {
    let Ok(entries) = fs::read_dir("/proc") else { return Vec::new() };
    entries.flatten().filter_map(|entry| entry.file_name().to_str()?.parse().ok()).collect()
}

/// Anywhere else on macOS, even launchd can be seen.
fn is_in_mac_sandbox() -> bool {
    cfg!(target_os = "macos") && process::find(1).is_none()
}

fn namespace_of(process: &str) -> String {
    let link = fs::read_link(format!("/proc/{process}/ns/pid")).unwrap_or_default();
    link.to_string_lossy().chars().filter(char::is_ascii_digit).collect()
}

/// Whether this process is in a sandbox or a container, so that others may be unable to see it.
pub fn is_contained() -> bool {
    !NAMESPACE.is_empty() && *NAMESPACE != OUTERMOST
}

/// The namespace that a process with this start was seen from, unless it is this process's own.
fn other_namespace(started: &str) -> Option<&str> {
    let parts: Vec<&str> = started.split(':').collect();
    match parts[..] {
        [boot, namespace, _] if boot == *BOOT && namespace != *NAMESPACE => Some(namespace),
        _ => None,
    }
}

/// Each container has its own. None on a system that has no containers, where it may change with the network.
pub fn host_name() -> Option<String> {
    Some(fs::read_to_string("/proc/sys/kernel/hostname").ok()?.trim().to_owned())
}

/// Whether a process with this start may run, though it cannot be found from here.
pub fn is_out_of_sight(started: &str) -> bool {
    other_namespace(started).is_some() || is_in_mac_sandbox()
}

/// Whether this process is in a sandbox that the process with this start may have made.
/// That is so unless the other is beside this one, or in a container within this one's namespace.
pub fn may_be_sandboxed_by(started: &str) -> bool {
    if is_in_mac_sandbox() {
        return true;
    }
    let Some(theirs) = other_namespace(started) else { return false };
    if !is_contained() {
        return false;
    }
    // A sandbox may keep the `/proc` of the namespace around it, which lists what it cannot reach.
    let own_id = std::process::id().to_string();
    let has_own_proc = fs::read_link("/proc/self").is_ok_and(|link| link == Path::new(&own_id));
    !has_own_proc || !process_ids().iter().any(|pid| namespace_of(&pid.to_string()) == theirs)
}
