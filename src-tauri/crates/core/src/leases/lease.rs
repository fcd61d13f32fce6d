//! A lease, and its row of `leases`, which exists for as long as its holder may still write.

use rusqlite::Params;

use super::{LapseCause, Tie};
use crate::kernel::Db;
use crate::kernel::prelude::*;
use crate::peers::GROUP;

#[derive(Clone, Debug)]
pub struct Lease {
    pub peer: Id,
    pub wake: Seq,
    pub fence: i64,
    pub ttl: Span,
    pub expires_at: Time,
    /// The process whose death frees it.
    pub process: Option<Tie>,
    /// So does this one's: the MCP server of a run that sends no hooks.
    pub server: Option<Tie>,
    /// The holder has begun to shut down, so its exit is a sleep and no lapse.
    pub leaving: bool,
    /// Its lapse is on the trail, and its holder may still resume.
    pub lapsed: bool,
}

impl Lease {
    /// When and why it stopped holding, if it has.
    pub fn overdue(&self, reader: &Reader) -> Option<(Time, LapseCause)> {
        let (exited, now) = (self.has_exited(reader), reader.call.app.now());
        let cause = if exited { LapseCause::ProcessExited } else { LapseCause::Expired };
        (exited || self.expires_at <= now).then_some((self.expires_at.min(now), cause))
    }

    pub(super) fn has_exited(&self, reader: &Reader) -> bool {
        self.process.iter().chain(&self.server).any(|process| process.has_exited(reader.call))
    }

    pub fn is_live(&self, reader: &Reader) -> bool {
        !self.lapsed && self.overdue(reader).is_none()
    }

    pub fn of(db: &Db, peer: &Id) -> Result<Option<Lease>> {
        Ok(select(db, "peer = ?1", [peer])?.pop())
    }

    /// The lease that the peer, or one linked with it, holds or may resume.
    pub fn of_group(db: &Db, peer: &Id) -> Result<Option<Lease>> {
        Ok(select(db, &format!("peer IN {GROUP}"), [peer])?.pop())
    }
}

fn select(db: &Db, condition: &str, params: impl Params) -> Result<Vec<Lease>> {
    type Row = (
        Id,
        Seq,
        i64,
        i64,
        Time,
        Option<u32>,
        Option<String>,
        Option<u32>,
        Option<String>,
        bool,
        bool,
    );
    let rows: Vec<Row> = db.rows(&format!("SELECT * FROM leases WHERE {condition}"), params)?;
    let tie =
        |pid: Option<u32>, started: Option<String>| Some(Tie { pid: pid?, started: started? });
    let lease = |row: Row| {
        let (
            peer,
            wake,
            fence,
            ttl,
            expires_at,
            pid,
            started,
            server_pid,
            server_started,
            leaving,
            lapsed,
        ) = row;
        let (process, server) = (tie(pid, started), tie(server_pid, server_started));
        let ttl = Span::millis(ttl.unsigned_abs());
        Lease { peer, wake, fence, ttl, expires_at, process, server, leaving, lapsed }
    };
    Ok(rows.into_iter().map(lease).collect())
}

/// Saves a lease's runtime state.
pub fn store(writer: &Writer, lease: &Lease) -> Result<()> {
    let Lease { peer, wake, fence, ttl, expires_at, process, server, leaving, lapsed } = lease;
    let columns = |tie: &Option<Tie>| tie.clone().map(|tie| (tie.pid, tie.started)).unzip();
    let ((pid, started), (server_pid, server_started)) = (columns(process), columns(server));
    let row = (
        peer,
        wake,
        fence,
        ttl.as_millis(),
        expires_at,
        pid,
        started,
        server_pid,
        server_started,
        leaving,
        lapsed,
    );
    writer
        .execute("INSERT OR REPLACE INTO leases VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", row)?;
    Ok(())
}

/// The leases whose lapse is not on the trail.
pub(super) fn running(db: &Db) -> Result<Vec<Lease>> {
    select(db, "NOT lapsed", [])
}
