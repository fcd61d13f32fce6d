//! The process behind a lease, and whether it still runs.

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

use wakeline_host::{Host, Process, Witness};

use crate::kernel::prelude::*;

/// Begins the start of a process on another machine, before the id of that machine's key.
const ELSEWHERE: &str = "elsewhere ";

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

/// Whether a process still runs.
#[derive(Clone, Copy, PartialEq)]
pub enum Life {
    Running,
    Exited,
    /// It is on another machine, or in another sandbox or container with no witness there.
    Unknown,
}

impl ProcessId {
    /// How a server knows this process of the machine that has this key. It equals none of the server's own.
    pub fn under_key(&self, key: &str) -> ProcessId {
        ProcessId { pid: self.pid, started: format!("{ELSEWHERE}{key} {}", self.started) }
    }

    pub fn is_under_key(&self, key: &str) -> bool {
        self.started.strip_prefix(ELSEWHERE).and_then(|rest| rest.split(' ').next()) == Some(key)
    }

    /// For SQL's `GLOB`, on a column that holds `started`.
    pub fn pattern_elsewhere() -> String {
        format!("{ELSEWHERE}*")
    }

    pub fn is_elsewhere(&self) -> bool {
        self.started.starts_with(ELSEWHERE)
    }

    /// Whether it can be seen from here, and is running.
    pub fn is_in_sight(&self, host: &dyn Host) -> bool {
        !self.is_elsewhere()
            && host.process(self.pid).is_some_and(|process| process.started == self.started)
    }

    /// The file whose lock shows outside its container that it runs.
    pub fn witness_file(&self, home: &Path) -> PathBuf {
        Witness::file(&home.join("locks").join("processes"), self.pid, &self.started)
    }

    /// A call asks this of every holder several times, so it keeps the first answer.
    pub fn life(&self, reader: &Reader) -> Life {
        if self.is_elsewhere() {
            return Life::Unknown;
        }
        let lives = reader.call_scratch::<RefCell<HashMap<ProcessId, Life>>>();
        if let Some(&known) = lives.borrow().get(self) {
            return known;
        }
        let life = self.look(reader);
        lives.borrow_mut().insert(self.clone(), life);
        life
    }

    pub fn has_exited(&self, reader: &Reader) -> bool {
        self.life(reader) == Life::Exited
    }

    fn look(&self, reader: &Reader) -> Life {
        if self.is_in_sight(reader.host()) {
            return Life::Running;
        }
        if !wakeline_host::is_out_of_sight(&self.started) {
            return Life::Exited;
        }
        match Witness::is_present(&self.witness_file(reader.home())) {
            Some(true) => Life::Running,
            Some(false) => Life::Exited,
            None => Life::Unknown,
        }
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
