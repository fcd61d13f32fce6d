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
        *exits.borrow_mut().entry(self.clone()).or_insert_with(|| !self.is_running(reader.host()))
    }
}

/// Ties a wake's lease to a process, whose death frees it at once.
pub fn tie(writer: &Writer, wake: WakeId, process: Option<Process>) -> Result<()> {
    let (pid, started) = process.map(|process| (process.pid, process.started)).unzip();
    writer.execute(
        "UPDATE leases SET pid = ?2, started = ?3 WHERE wake = ?1",
        (wake, pid, started),
    )?;
    Ok(())
}
