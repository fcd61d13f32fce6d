//! The lease manager. A row of `leases` exists for as long as its holder may still write.

use rusqlite::Params;
use serde_json::json;
use wakeline_host::Process;

use super::{
    EndCause, LapseCause, LeaseLapsed, LeaseResumed, PeerState, Place, WakeBegan, WakeEnded,
};
use crate::kernel::Db;
use crate::kernel::prelude::*;
use crate::packs::{self, PackChoice};
use crate::peers::{self, GROUP};

pub const DEFAULT_TTL: Span = Span::minutes(15);

#[derive(Clone, Debug)]
pub struct Lease {
    pub peer: Id,
    pub wake: Seq,
    pub fence: i64,
    pub ttl: Span,
    pub expires_at: Time,
    /// The id and start of the process that it is tied to.
    pub process: Option<(u32, String)>,
    /// Its lapse is on the trail, and its holder may still resume.
    pub lapsed: bool,
}

/// What a new holder asks for.
#[derive(Default)]
pub struct Terms {
    pub ttl: Option<Span>,
    /// Its death frees the lease at once.
    pub process: Option<Process>,
    pub repository: Option<Id>,
    pub place: Place,
    pub pack: PackChoice,
}

impl Lease {
    /// When and why it stopped holding, if it has.
    pub fn overdue(&self, reader: &Reader) -> Option<(Time, LapseCause)> {
        let (app, now) = (reader.call.app, reader.call.app.now());
        let exited = self.process.as_ref().is_some_and(|(pid, started)| {
            app.host().process(*pid).is_none_or(|process| process.started != *started)
        });
        let cause = if exited { LapseCause::ProcessExited } else { LapseCause::Expired };
        (exited || self.expires_at <= now).then_some((self.expires_at.min(now), cause))
    }

    pub fn is_live(&self, reader: &Reader) -> bool {
        !self.lapsed && self.overdue(reader).is_none()
    }

    pub(super) fn of(db: &Db, peer: &Id) -> Result<Option<Lease>> {
        Ok(select(db, "peer = ?1", [peer])?.pop())
    }

    /// The lease that the peer, or one linked with it, holds or may resume.
    pub fn of_group(db: &Db, peer: &Id) -> Result<Option<Lease>> {
        Ok(select(db, &format!("peer IN {GROUP}"), [peer])?.pop())
    }
}

fn select(db: &Db, condition: &str, params: impl Params) -> Result<Vec<Lease>> {
    type Row = (Id, Seq, i64, i64, Time, Option<u32>, Option<String>, bool);
    let rows: Vec<Row> = db.rows(&format!("SELECT * FROM leases WHERE {condition}"), params)?;
    let lease = |(peer, wake, fence, ttl, expires_at, pid, started, lapsed): Row| Lease {
        peer,
        wake,
        fence,
        ttl: Span::millis(ttl.unsigned_abs()),
        expires_at,
        process: pid.zip(started),
        lapsed,
    };
    Ok(rows.into_iter().map(lease).collect())
}

/// The leases whose lapse is not on the trail.
pub(super) fn running(db: &Db) -> Result<Vec<Lease>> {
    select(db, "NOT lapsed", [])
}

/// The live lease of the peer or of one linked with it.
pub fn primary(reader: &Reader, peer: &Id) -> Result<Option<Lease>> {
    Ok(Lease::of_group(reader, peer)?.filter(|lease| lease.is_live(reader)))
}

/// Begins a wake under a new fence, unless the peer has a primary.
pub fn grant(writer: &Writer, peer: &Id, terms: Terms) -> Result<Lease> {
    if let Some(held) = Lease::of_group(writer, peer)?.filter(|lease| !lease.lapsed) {
        return Err(held_by(writer, &held)?);
    }
    writer.execute(&format!("DELETE FROM leases WHERE peer IN {GROUP}"), [peer])?;
    let fence = 1 + writer
        .count(&format!("SELECT max(fence) FROM view.fences WHERE peer IN {GROUP}"), [peer])?;
    let wake = writer.append(Draft::new(
        peer,
        WakeBegan { fence, repository: terms.repository, pack: packs::bind(writer, &terms.pack)? },
        terms.place,
    ))?;
    let ttl = terms.ttl.unwrap_or(DEFAULT_TTL);
    let expires_at = writer.now() + ttl;
    let process = terms.process.map(|process| (process.pid, process.started));
    let (pid, started) = process.clone().unzip();
    let row = (peer, wake, fence, ttl.as_millis(), expires_at, pid, started);
    writer.execute("INSERT INTO leases VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, 0)", row)?;
    Ok(Lease { peer: peer.clone(), wake, fence, ttl, expires_at, process, lapsed: false })
}

fn held_by(reader: &Reader, lease: &Lease) -> Result<Error> {
    let Lease { wake, fence, expires_at, .. } = lease;
    let (name, since) = (peers::who(reader, &lease.peer)?.name, reader.event(*wake)?.at);
    let pid = lease.process.as_ref().map(|(pid, _)| *pid);
    let process = pid.map(|pid| format!(" in process {pid}")).unwrap_or_default();
    Ok(Code::LeaseHeld
        .because(format!("{name:?} has been awake since {since}{process}, under fence {fence}, until {expires_at}"))
        .hint("Wait for that wake to end, or end it with `wakeline wake end PEER --reason TEXT`.")
        .details(json!({"wake": wake, "fence": fence, "since": since, "expiresAt": expires_at, "pid": pid})))
}

/// Checks a fence inside a write. A lapsed holder with no successor resumes.
pub fn hold(writer: &Writer, peer: &Id, fence: i64) -> Result<Lease> {
    let lease = Lease::of(writer, peer)?.filter(|lease| lease.fence == fence).ok_or_else(|| {
        let error = Code::Fenced.because(format!(
            "the wake with fence {fence} is over: it ended, or another took over"
        ));
        error.hint("Nothing was written. A new wake gives a new token.")
    })?;
    if !lease.lapsed {
        return Ok(lease);
    }
    writer.append(
        Draft::new(peer, LeaseResumed { wake: lease.wake, fence }, Empty {}).by(peer.clone()),
    )?;
    renew(writer, Lease { lapsed: false, ..lease })
}

/// Starts the TTL of a held lease again. This is no event.
pub fn renew(writer: &Writer, lease: Lease) -> Result<Lease> {
    let expires_at = writer.now() + lease.ttl;
    let update = "UPDATE leases SET expires_at = ?2, ttl = ?3, lapsed = 0 WHERE peer = ?1";
    writer.execute(update, (&lease.peer, expires_at, lease.ttl.as_millis()))?;
    Ok(Lease { expires_at, ..lease })
}

/// Ends a wake for good.
pub fn end(writer: &Writer, lease: &Lease, cause: EndCause, reason: &str) -> Result<Seq> {
    writer.execute("DELETE FROM leases WHERE peer = ?1", [&lease.peer])?;
    let ended = WakeEnded { wake: lease.wake, fence: lease.fence, cause };
    writer.append(Draft::new(&lease.peer, ended, Text { text: reason.into() }))
}

/// Ends this wake for good, lapsed or not, unless it has ended or has a successor.
pub fn end_wake(writer: &Writer, wake: Seq, cause: EndCause) -> Result<()> {
    let Entry { subject: peer, refs: WakeBegan { fence, .. }, .. } = writer.entry(wake)?;
    let latest = super::latest_wake(writer, &peer)?;
    if latest.is_some_and(|latest| latest.seq == wake && latest.state != PeerState::Dormant) {
        writer.execute("DELETE FROM leases WHERE wake = ?1", [wake])?;
        writer.append(Draft::new(
            &peer,
            WakeEnded { wake, fence, cause },
            Text { text: String::new() },
        ))?;
    }
    Ok(())
}

/// Ties a wake's lease to a process, whose death frees it at once.
pub fn tie(writer: &Writer, wake: Seq, process: Option<Process>) -> Result<()> {
    let (pid, started) = process.map(|process| (process.pid, process.started)).unzip();
    writer.execute(
        "UPDATE leases SET pid = ?2, started = ?3 WHERE wake = ?1",
        (wake, pid, started),
    )?;
    Ok(())
}

pub(super) fn lapse_overdue(writer: &Writer) -> Result<()> {
    for lease in running(writer)? {
        let Some((at, cause)) = lease.overdue(writer) else { continue };
        match cause {
            LapseCause::Expired => {
                writer.execute("UPDATE leases SET lapsed = 1 WHERE peer = ?1", [&lease.peer])?
            }
            LapseCause::ProcessExited => {
                writer.execute("DELETE FROM leases WHERE peer = ?1", [&lease.peer])?
            }
        };
        // After the clock went back, the lapse must still follow the grant.
        let granted_at =
            writer.value("SELECT max(at) FROM view.wakes WHERE peer = ?1", [&lease.peer])?;
        let lapsed = LeaseLapsed { wake: lease.wake, fence: lease.fence, cause };
        writer.append(
            Draft::new(&lease.peer, lapsed, Empty {})
                .at(granted_at.max(Some(at)))
                .by(Id::wakeline()),
        )?;
    }
    Ok(())
}

/// After a link, only the live or else the latest holder of the group may go on.
pub(super) fn keep_one_holder(writer: &Writer, peer: &Id) -> Result<()> {
    let others = format!(
        "SELECT peer FROM leases WHERE peer IN {GROUP} ORDER BY lapsed, wake DESC LIMIT -1 OFFSET 1"
    );
    writer.execute(&format!("DELETE FROM leases WHERE peer IN ({others})"), [peer])?;
    Ok(())
}
