//! One primary per peer. Grants and ends are events; expiry, tokens and processes are runtime state.

mod events;
mod lease;
mod manager;
mod operations;
mod restoring;
mod tie;
mod tokens;
mod wakes;

pub use events::{EndCause, LapseCause, LeaseLapsed, LeaseResumed, Place, WakeBegan, WakeEnded};
pub use lease::{Lease, store};
pub use manager::{Terms, end, end_wake, fenced, grant, held_by, hold, primary, renew};
pub use operations::{EndWake, Granted, ListWakes, Renew, Renewed, Sleep, WakeList, WakePeer};
pub use restoring::{copy_tokens, end_all, highest_fence, raise_fences};
pub use tie::{Tie, tie};
pub use tokens::{identify, issue_token};
pub use wakes::{PeerState, Stall, Wake, latest_wake, latest_wake_seq, stall, states, wake};

use crate::attention::{AttentionItem, AttentionKind};
use crate::kernel::prelude::*;
use crate::peers::{self, PeerLinked};
use crate::repositories;

/// How often a long-running process looks whether holders' processes are still there.
const PROCESS_POLL: Span = Span::millis(1000);

pub struct Leases;

impl Concept for Leases {
    fn operations(&self) -> Vec<OperationInfo> {
        operations![WakePeer, Renew, Sleep, ListWakes, EndWake]
    }

    fn kinds(&self) -> Vec<KindInfo> {
        kinds![WakeBegan, WakeEnded, LeaseLapsed, LeaseResumed]
    }

    /// `view.wakes` has a row for each change of a peer's state.
    fn tables(&self) -> &'static str {
        "CREATE TABLE IF NOT EXISTS leases (
             peer TEXT PRIMARY KEY, wake INTEGER NOT NULL, fence INTEGER NOT NULL, ttl INTEGER NOT NULL,
             expires_at INTEGER NOT NULL, pid INTEGER, started TEXT, server_pid INTEGER, server_started TEXT,
             leaving INTEGER NOT NULL, lapsed INTEGER NOT NULL
         ) WITHOUT ROWID;
         CREATE TABLE IF NOT EXISTS tokens (digest BLOB PRIMARY KEY, peer TEXT NOT NULL, fence INTEGER NOT NULL) WITHOUT ROWID;
         CREATE TABLE view.wakes (
             peer TEXT, at INTEGER, seq INTEGER, wake INTEGER NOT NULL, fence INTEGER NOT NULL, state TEXT NOT NULL,
             PRIMARY KEY (peer, at, seq)
         ) WITHOUT ROWID;
         CREATE INDEX view.wakes_by_wake ON view.wakes (wake);
         CREATE TABLE view.fences (peer TEXT PRIMARY KEY, fence INTEGER NOT NULL) WITHOUT ROWID;"
    }

    fn fold(&self, fold: &Fold, event: &Event) -> Result<()> {
        let (wake, fence, state) =
            if let Some(Entry { subject, refs, at, .. }) = event.decode::<WakeBegan>()? {
                fold.execute(
                    "INSERT OR REPLACE INTO view.fences VALUES (?1, ?2)",
                    (&subject, refs.fence),
                )?;
                refs.repository.iter().try_for_each(|repository| {
                    repositories::worked_in(fold, repository, &subject, at)
                })?;
                (event.seq, refs.fence, PeerState::Awake)
            } else if let Some(Entry { refs, .. }) = event.decode::<LeaseResumed>()? {
                (refs.wake, refs.fence, PeerState::Awake)
            } else if let Some(Entry { refs, .. }) = event.decode::<LeaseLapsed>()? {
                (refs.wake, refs.fence, PeerState::Lapsed)
            } else if let Some(Entry { refs, .. }) = event.decode::<WakeEnded>()? {
                (refs.wake, refs.fence, PeerState::Dormant)
            } else {
                return Ok(());
            };
        let row = (&event.subject, event.at, event.seq, wake, fence, state);
        fold.execute("INSERT INTO view.wakes VALUES (?1, ?2, ?3, ?4, ?5, ?6)", row)?;
        if state != PeerState::Lapsed {
            peers::was_active(fold, &event.subject, event.at)?;
        }
        Ok(())
    }

    fn react(&self, writer: &Writer, event: &Event) -> Result<()> {
        match event.decode::<PeerLinked>()? {
            Some(linked) => manager::keep_one_holder(writer, &linked.subject),
            None => Ok(()),
        }
    }

    fn next_due(&self, reader: &Reader) -> Result<Option<Time>> {
        let due = |lease: Lease| lease.overdue(reader).map_or(lease.expires_at, |(at, _)| at);
        Ok(lease::running(reader)?.into_iter().map(due).min())
    }

    fn lapse(&self, writer: &Writer) -> Result<()> {
        manager::lapse_overdue(writer)
    }

    fn tend(&self, call: &Call) -> Result<Option<Time>> {
        call.read(|reader| {
            let tied =
                reader.exists("SELECT 1 FROM leases WHERE pid NOT NULL AND NOT lapsed", [])?;
            Ok(tied.then(|| reader.now() + PROCESS_POLL))
        })
    }

    fn attention(&self, reader: &Reader) -> Result<Vec<AttentionItem>> {
        let mut items = Vec::new();
        for (peer, _) in
            states(reader)?.into_iter().filter(|(_, state)| *state == PeerState::Lapsed)
        {
            let Some(stall) = stall(reader, &peer)? else { continue };
            let more = match stall.open_work.len() - 1 {
                0 => String::new(),
                more => format!(" and {more} more"),
            };
            items.push(AttentionItem {
                kind: AttentionKind::Lapsed,
                seq: stall.seq,
                at: stall.at,
                peer: peers::who(reader, &peer)?,
                text: format!("stopped while it held {}{more}", stall.open_work[0]),
                target: Some(stall.wake.to_string()),
            });
        }
        Ok(items)
    }
}
