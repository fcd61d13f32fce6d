//! A lease, and its row of `leases`, which exists for as long as its holder may still write.

use rusqlite::{Params, Row, named_params};

use super::{LapseCause, Life, ProcessId};
use crate::kernel::Columns;
use crate::kernel::prelude::*;
use crate::team::peers;

#[derive(Clone, Debug, PartialEq)]
pub struct Lease {
    pub peer: PeerId,
    pub wake: WakeId,
    pub fence: i64,
    pub ttl: Span,
    pub expires_at: Time,
    /// The process whose death frees it.
    pub process: Option<ProcessId>,
    /// So does this one's: the MCP server of a run that sends no hooks, or the terminal UI of a
    /// run that a daemon hosts.
    pub companion: Option<ProcessId>,
    /// It does not run out while its process is known to be running.
    pub lasting: bool,
    /// The holder is done or has begun to shut down, so its exit is a sleep and no lapse.
    pub leaving: bool,
    /// Its lapse is on the trail, and its holder may still resume.
    pub lapsed: bool,
}

/// When and why a lease stopped holding.
pub struct Lapse {
    pub at: Time,
    pub cause: LapseCause,
}

impl Lease {
    /// Its lapse, if that has come, whether or not the trail says so yet.
    pub fn overdue(&self, reader: &Reader) -> Option<Lapse> {
        let has_exited = self.has_exited(reader);
        let now = reader.clock();
        if has_exited {
            Some(Lapse { at: self.expires_at.min(now), cause: LapseCause::ProcessExited })
        } else if self.expires_at <= now && !self.is_kept_alive(reader) {
            Some(Lapse { at: self.expires_at, cause: LapseCause::Expired })
        } else {
            None
        }
    }

    pub(super) fn has_exited(&self, reader: &Reader) -> bool {
        self.process.iter().chain(&self.companion).any(|process| process.has_exited(reader))
    }

    /// Whether its process vouches for it, however long that has been silent.
    pub fn is_kept_alive(&self, reader: &Reader) -> bool {
        let is_running = |process: &ProcessId| process.life(reader) == Life::Running;
        self.lasting && self.process.as_ref().is_some_and(is_running)
    }

    pub fn is_live(&self, reader: &Reader) -> bool {
        !self.lapsed && self.overdue(reader).is_none()
    }

    pub fn of(db: &Db, peer: &PeerId) -> Result<Option<Lease>> {
        Ok(select(db, "peer = ?1", [peer])?.pop())
    }

    /// The lease that the peer, or one linked with it, holds or may resume.
    pub fn of_group(db: &Db, peer: &PeerId) -> Result<Option<Lease>> {
        let group = peers::group(db, peer)?;
        Ok(select(db, "peer IN (SELECT value FROM json_each(?1))", [group])?.pop())
    }
}

impl TryFrom<&Row<'_>> for Lease {
    type Error = rusqlite::Error;

    fn try_from(row: &Row) -> rusqlite::Result<Lease> {
        let process = |pid: Option<u32>, started: Option<String>| {
            Some(ProcessId { pid: pid?, started: started? })
        };
        let mut columns = Columns::of(row);
        Ok(Lease {
            peer: columns.get("peer")?,
            wake: columns.get("wake")?,
            fence: columns.get("fence")?,
            ttl: Span::millis(columns.get::<i64>("ttl")?.unsigned_abs()),
            expires_at: columns.get("expires_at")?,
            process: process(columns.get("pid")?, columns.get("started")?),
            companion: process(columns.get("server_pid")?, columns.get("server_started")?),
            leaving: columns.get("leaving")?,
            lapsed: columns.get("lapsed")?,
            lasting: columns.get("lasting")?,
        })
    }
}

const COLUMNS: &str = "peer, wake, fence, ttl, expires_at, pid, started,
                       server_pid, server_started, leaving, lapsed, lasting";

fn select(db: &Db, condition: &str, params: impl Params) -> Result<Vec<Lease>> {
    db.rows(&format!("SELECT {COLUMNS} FROM leases WHERE {condition}"), params)
}

/// Saves a lease's runtime state.
pub fn store(writer: &Writer, lease: &Lease) -> Result<()> {
    let upsert = format!(
        "INSERT OR REPLACE INTO leases ({COLUMNS})
         VALUES (:peer, :wake, :fence, :ttl, :expires_at, :pid, :started,
                 :server_pid, :server_started, :leaving, :lapsed, :lasting)"
    );
    writer.execute(
        &upsert,
        named_params! {
            ":peer": lease.peer,
            ":wake": lease.wake,
            ":fence": lease.fence,
            ":ttl": lease.ttl.as_millis(),
            ":expires_at": lease.expires_at,
            ":pid": lease.process.as_ref().map(|process| process.pid),
            ":started": lease.process.as_ref().map(|process| &process.started),
            ":server_pid": lease.companion.as_ref().map(|process| process.pid),
            ":server_started": lease.companion.as_ref().map(|process| &process.started),
            ":leaving": lease.leaving,
            ":lapsed": lease.lapsed,
            ":lasting": lease.lasting,
        },
    )?;
    Ok(())
}

/// The running leases that may have lapsed, or whose expiry may not suit the clock. One on another
/// machine has no process to look at, and a routine call looks at none: there may be hundreds.
pub(super) fn worth_a_look(reader: &Reader) -> Result<Vec<Lease>> {
    let condition = "NOT lapsed AND (expires_at <= ?1 OR expires_at - ttl > ?2
                                     OR NOT ?3 AND (started IS NULL OR started NOT GLOB ?4 OR server_pid NOT NULL))";
    let elsewhere = ProcessId::pattern_elsewhere();
    select(
        reader,
        condition,
        (reader.clock(), reader.latest_reading(), reader.is_routine(), elsewhere),
    )
}

/// The leases whose lapse is not on the trail.
pub(super) fn running(db: &Db) -> Result<Vec<Lease>> {
    select(db, "NOT lapsed", [])
}
