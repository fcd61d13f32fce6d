//! Grants, checks, renews and ends leases, so that a peer has one primary.

use serde_json::json;

use super::expiry::running_by_clock;
use super::lease::Lapse;
use super::{
    BoundPack, EndCause, LapseCause, Lease, LeaseLapsed, LeaseResumed, PeerState, Place, ProcessId,
    WakeBegan, WakeEnded, store,
};
use crate::kernel::prelude::*;
use crate::team::peers;

const DEFAULT_TTL: Span = Span::minutes(15);

/// What a new holder asks for.
pub struct Terms {
    pub ttl: Option<Span>,
    /// Its death frees the lease at once.
    pub process: Option<ProcessId>,
    pub repository: Option<RepositoryId>,
    pub place: Place,
    pub pack: BoundPack,
}

/// The live lease of the peer or of one linked with it.
pub fn primary(reader: &Reader, peer: &PeerId) -> Result<Option<Lease>> {
    Ok(Lease::of_group(reader, peer)?.filter(|lease| lease.is_live(reader)))
}

/// Whether the peer holds a live lease under this fence.
pub fn is_live(reader: &Reader, peer: &PeerId, fence: i64) -> Result<bool> {
    let lease = Lease::of(reader, peer)?;
    Ok(lease.is_some_and(|lease| lease.fence == fence && lease.is_live(reader)))
}

/// Refuses if the peer has a primary.
pub fn expect_free(writer: &Writer, peer: &PeerId) -> Result<()> {
    match Lease::of_group(writer, peer)? {
        Some(held) if !held.lapsed => Err(held_by(writer, &held)?),
        _ => Ok(()),
    }
}

/// Begins a wake under a new fence, unless the peer has a primary.
pub fn grant(writer: &Writer, peer: &PeerId, terms: Terms) -> Result<Lease> {
    expect_free(writer, peer)?;
    let group = peers::group(writer, peer)?;
    writer
        .execute("DELETE FROM leases WHERE peer IN (SELECT value FROM json_each(?1))", [&group])?;
    // A restore sets the team's fence.
    let highest = "SELECT max(fence) FROM view.fences
                   WHERE peer IN (SELECT value FROM json_each(?1)) OR peer = ?2";
    let fence = 1 + writer.count(highest, (&group, Id::team()))?;
    let began = WakeBegan { fence, repository: terms.repository, pack: terms.pack };
    let seq = writer.append(Draft::new(peer, began, terms.place))?;
    let ttl = terms.ttl.unwrap_or(DEFAULT_TTL);
    let lease = Lease {
        peer: peer.clone(),
        wake: WakeId::of_event(seq),
        fence,
        ttl,
        expires_at: writer.now() + ttl,
        process: terms.process,
        companion: None,
        lasting: false,
        leaving: false,
        lapsed: false,
    };
    store(writer, &lease)?;
    Ok(lease)
}

/// The refusal that a second copy gets.
pub fn held_by(reader: &Reader, lease: &Lease) -> Result<Error> {
    let Lease { wake, fence, expires_at, .. } = lease;
    let name = peers::who(reader, &lease.peer)?.name;
    let since = reader.event(wake.seq())?.at;
    let pid = lease.process.as_ref().map(|process| process.pid);
    let process = match pid {
        Some(pid) => format!(" in process {pid}"),
        None => String::new(),
    };
    let cause = format!("{name:?} has been running since {since}{process}");
    let hint = "Wait for that run to end, or end it with `wakeline wake end PEER --reason TEXT`.";
    let details =
        json!({"wake": wake, "fence": fence, "since": since, "expiresAt": expires_at, "pid": pid});
    Ok(Code::LeaseHeld.because(cause).hint(hint).details(details))
}

pub fn fenced(fence: i64) -> Error {
    Code::Fenced
        .because("this run is over: it ended, or another took its place")
        .hint("Nothing was written. A new run gets a new token.")
        .details(json!({"fence": fence}))
}

/// Checks a fence inside a write. A lapsed holder with no successor resumes, unless its process died.
pub fn hold(writer: &Writer, peer: &PeerId, fence: i64) -> Result<Lease> {
    let Some(lease) = Lease::of(writer, peer)? else { return Err(fenced(fence)) };
    if lease.fence != fence {
        return Err(fenced(fence));
    }
    if !lease.lapsed {
        return Ok(lease);
    }
    if lease.has_exited(writer) {
        return Err(fenced(fence));
    }
    let resumed = LeaseResumed { wake: lease.wake, fence };
    writer.append(Draft::new(peer, resumed, Empty {}).by(peer.clone()))?;
    renew(writer, Lease { lapsed: false, ..lease })
}

/// Starts the TTL of a held lease again. This is no event.
pub fn renew(writer: &Writer, lease: Lease) -> Result<Lease> {
    let lease = Lease { expires_at: writer.now() + lease.ttl, ..lease };
    store(writer, &lease)?;
    Ok(lease)
}

/// Ends a wake for good.
pub fn end(writer: &Writer, lease: &Lease, cause: EndCause, reason: &str) -> Result<Seq> {
    writer.execute("DELETE FROM leases WHERE peer = ?1", [&lease.peer])?;
    let ended = WakeEnded { wake: lease.wake, fence: lease.fence, cause };
    let draft = Draft::new(&lease.peer, ended, Text { text: reason.into() });
    writer.append(if cause == EndCause::Slept { draft.by(lease.peer.clone()) } else { draft })
}

/// Ends this wake for good, lapsed or not, unless it has ended or has a successor.
pub fn end_wake(writer: &Writer, wake: WakeId, cause: EndCause) -> Result<()> {
    let began = writer.entry::<WakeBegan>(wake.seq())?;
    let latest = super::latest_wake(writer, &began.subject)?;
    if latest.is_some_and(|latest| latest.id == wake && latest.state != PeerState::Dormant) {
        writer.execute("DELETE FROM leases WHERE wake = ?1", [wake])?;
        let ended = WakeEnded { wake, fence: began.refs.fence, cause };
        writer.append(Draft::new(&began.subject, ended, Text { text: String::new() }))?;
    }
    Ok(())
}

/// For a holder whose process only its own machine can see, once that says it has exited.
pub fn holder_exited(writer: &Writer, lease: Lease) -> Result<()> {
    let no_process = ProcessId { pid: 0, started: String::new() };
    store(writer, &Lease { companion: Some(no_process), ..lease })?;
    lapse_overdue(writer)
}

pub(super) fn lapse_overdue(writer: &Writer) -> Result<()> {
    for lease in running_by_clock(writer)? {
        let Some(Lapse { at, cause }) = lease.overdue(writer) else {
            if lease.expires_at <= writer.now() && lease.is_kept_alive(writer) {
                renew(writer, lease)?;
            }
            continue;
        };
        match cause {
            LapseCause::ProcessExited if lease.leaving => {
                end(writer, &lease, EndCause::Slept, "")?;
                continue;
            }
            LapseCause::Expired => {
                writer.execute("UPDATE leases SET lapsed = 1 WHERE peer = ?1", [&lease.peer])?
            }
            LapseCause::ProcessExited => {
                writer.execute("DELETE FROM leases WHERE peer = ?1", [&lease.peer])?
            }
        };
        // After the clock went back a little, the lapse must still follow the grant.
        let latest = "SELECT max(at) FROM view.wakes WHERE peer = ?1 AND at <= ?2";
        let granted_at = writer.value(latest, (&lease.peer, writer.latest_reading()))?;
        let lapsed = LeaseLapsed { wake: lease.wake, fence: lease.fence, cause };
        let at = match granted_at {
            Some(granted_at) => at.max(granted_at),
            None => at,
        };
        writer.append(Draft::new(&lease.peer, lapsed, Empty {}).at(at).by(Id::wakeline()))?;
    }
    Ok(())
}

/// After a link, only the live or else the latest holder of the group may go on.
pub(super) fn keep_one_holder(writer: &Writer, peer: &PeerId) -> Result<()> {
    let others = "DELETE FROM leases WHERE peer IN (
        SELECT peer FROM leases WHERE peer IN (SELECT value FROM json_each(?1))
        ORDER BY lapsed, wake DESC LIMIT -1 OFFSET 1)";
    writer.execute(others, [peers::group(writer, peer)?])?;
    Ok(())
}
