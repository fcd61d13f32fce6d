//! The process behind a lease, and whether it still runs.

use std::cell::RefCell;
use std::collections::HashMap;

use wakeline_host::{Host, Process};

use crate::kernel::prelude::*;

/// A process, told apart by its start from a later one with the same id.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct ProcessId {
    pub pid: u32,
    pub started: String,
}

impl From<Process> for ProcessId {
    fn from(Process { pid, started, .. }: Process) -> ProcessId {
        ProcessId { pid, started }
    }
}

impl ProcessId {
    /// From a sandbox or a container it cannot be seen, and counts as running until its TTL ends.
    pub fn is_running(&self, host: &dyn Host) -> bool {
        host.process(self.pid).is_some_and(|process| process.started == self.started)
            || wakeline_host::is_out_of_sight(&self.started)
    }

    /// A call asks this of every holder several times, so it keeps the first answer.
    pub fn has_exited(&self, reader: &Reader) -> bool {
        let exits = reader.call_scratch::<RefCell<HashMap<ProcessId, bool>>>();
        if let Some(&known) = exits.borrow().get(self) {
            return known;
        }
        let has_exited = !self.is_running(reader.host());
        exits.borrow_mut().insert(self.clone(), has_exited);
        has_exited
    }
}

/// Ties a wake's lease to a process, whose death frees it at once.
pub fn tie(writer: &Writer, wake: WakeId, process: Option<Process>) -> Result<()> {
    let pid = process.as_ref().map(|process| process.pid);
    let started = process.map(|process| process.started);
    writer.execute(
        "UPDATE leases SET pid = ?2, started = ?3 WHERE wake = ?1",
        (wake, pid, started),
    )?;
    Ok(())
}
