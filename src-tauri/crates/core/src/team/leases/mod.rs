//! One primary per peer. Grants and ends are events; expiry, tokens and processes are runtime state.

mod admission;
mod events;
mod expiry;
mod lease;
mod manager;
mod onlookers;
mod process;
mod restoring;
mod tokens;
mod view;
mod wakes;

pub use admission::{admit_wake, hold_back_wakes};
pub use events::{
    BoundPack, EndCause, LapseCause, LeaseLapsed, LeaseResumed, Place, WakeBegan, WakeEnded,
};
pub use lease::{Lease, store};
pub use manager::{
    Terms, end, end_wake, expect_free, fenced, grant, held_by, hold, holder_exited, is_live,
    primary, renew,
};
pub use onlookers::{add_onlooker, count_onlookers, remove_onlooker};
pub use process::{Life, ProcessId, tie};
pub use restoring::{copy_tokens, end_all, highest_fence, raise_fences};
pub use tokens::{bearer, issue_token};
pub use wakes::{
    PeerState, Wake, had_stopped, last_woke_or_slept_at, latest_wake, latest_wake_id, newest_wakes,
    states, wake, woke_since,
};

use crate::kernel::prelude::*;
use crate::team::peers::PeerLinked;

/// How often a long-running process looks whether holders' processes are still there.
const PROCESS_POLL: Span = Span::millis(1000);

/// Homes from before the count of steps have these tables already.
const MIGRATIONS: Migrations = Migrations {
    name: "leases",
    steps: &["
        CREATE TABLE IF NOT EXISTS leases (
            peer TEXT PRIMARY KEY, wake INTEGER NOT NULL, fence INTEGER NOT NULL, ttl INTEGER NOT NULL,
            expires_at INTEGER NOT NULL, pid INTEGER, started TEXT, server_pid INTEGER, server_started TEXT,
            leaving INTEGER NOT NULL, lapsed INTEGER NOT NULL
        ) WITHOUT ROWID;
        CREATE TABLE IF NOT EXISTS tokens (digest BLOB PRIMARY KEY, peer TEXT NOT NULL, fence INTEGER NOT NULL)
            WITHOUT ROWID;
    ",
    "ALTER TABLE leases ADD COLUMN lasting INTEGER NOT NULL DEFAULT 0",
    "ALTER TABLE leases ADD COLUMN uncut_expiry INTEGER",
    "CREATE TABLE onlookers (run INTEGER PRIMARY KEY, peer TEXT NOT NULL, pid INTEGER NOT NULL, started TEXT NOT NULL)"],
};

pub struct Leases;

impl Concept for Leases {
    fn kinds(&self) -> Vec<KindInfo> {
        kinds![WakeBegan, WakeEnded, LeaseLapsed, LeaseResumed]
    }

    fn views(&self) -> &'static str {
        view::TABLES
    }

    fn migrations(&self) -> Option<Migrations> {
        Some(MIGRATIONS)
    }

    fn fold(&self, fold: &Fold, event: &Event) -> Result<()> {
        view::fold(fold, event)
    }

    fn react(&self, writer: &Writer, event: &Event) -> Result<()> {
        if event.is::<PeerLinked>() {
            manager::keep_one_holder(writer, &event.subject())?;
        }
        Ok(())
    }

    fn next_due(&self, reader: &Reader) -> Result<Option<Time>> {
        let next_expiry = "SELECT min(expires_at) FROM leases WHERE NOT lapsed";
        let mut due = Vec::from_iter(reader.value::<Time>(next_expiry, [])?);
        for lease in lease::worth_a_look(reader)? {
            match lease.overdue(reader) {
                Some(lapse) => due.push(lapse.at),
                None if expiry::outlasts_ttl(reader, &lease) => due.push(Time::MIN),
                None => {}
            }
        }
        Ok(due.into_iter().min())
    }

    fn next_poll(&self, reader: &Reader) -> Result<Option<Time>> {
        let has_process = "SELECT 1 FROM leases WHERE pid NOT NULL AND NOT lapsed";
        if reader.exists(has_process, [])? {
            Ok(Some(reader.now() + PROCESS_POLL))
        } else {
            Ok(None)
        }
    }

    fn lapse(&self, writer: &Writer) -> Result<()> {
        manager::lapse_overdue(writer)
    }
}
