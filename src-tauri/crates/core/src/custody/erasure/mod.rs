//! Taking a peer, an operator or one event's body out of every file of the home.
//!
//! An erasure is journaled as an order and then carried out, so any process can finish one that was interrupted.

mod copies;
mod events;
mod mending;
mod mentions;
mod operations;
mod order;
mod purge;
mod quotes;
mod repeats;
mod report;
mod scope;
mod stops;
mod target;

pub use copies::{REPLACED, STAGING, copies_within, cover_copies};
pub use events::{BodiesErased, ErasureCompleted, ErasureOrdered};
pub use operations::{
    Consent, EraseEvents, EraseOperator, ErasePeer, ListErasures, ResumeErasures,
};
pub use order::{adopt, orders};
pub use purge::{Lock, READERS, finish, purge};
pub use report::{ErasureList, ErasureReport};

use crate::kernel::prelude::*;
use crate::team::tombstones;

/// How long a long-running process waits before it tries a blocked erasure again.
const RETRY: Span = Span::millis(5000);

pub struct Erasures;

impl Concept for Erasures {
    fn operations(&self) -> Vec<OperationInfo> {
        operations![ErasePeer, EraseOperator, EraseEvents, ListErasures, ResumeErasures]
    }

    fn kinds(&self) -> Vec<KindInfo> {
        kinds![ErasureOrdered, BodiesErased, ErasureCompleted]
    }

    fn views(&self) -> &'static str {
        "CREATE TABLE view.erasures (
             seq INTEGER PRIMARY KEY, id TEXT NOT NULL, bodies INTEGER NOT NULL, completed INTEGER);"
    }

    fn migrations(&self) -> Option<Migrations> {
        Some(mending::MIGRATIONS)
    }

    fn fold(&self, fold: &Fold, event: &Event) -> Result<()> {
        if let Some(Entry { seq, refs, .. }) = event.decode::<ErasureOrdered>()? {
            fold.execute(
                "INSERT INTO view.erasures (seq, id, bodies, completed) VALUES (?1, ?2, 0, NULL)",
                (seq, refs.id),
            )?;
            for key in refs.marks {
                tombstones::add(fold, &key, seq)?;
            }
        } else if let Some(Entry { refs, .. }) = event.decode::<BodiesErased>()? {
            let more =
                "UPDATE view.erasures SET bodies = bodies + ?2, completed = NULL WHERE seq = ?1";
            fold.execute(more, (refs.erasure, refs.seqs.len() as i64))?;
        } else if let Some(Entry { seq, refs, .. }) = event.decode::<ErasureCompleted>()? {
            fold.execute(
                "UPDATE view.erasures SET completed = ?2 WHERE seq = ?1",
                (refs.erasure, seq),
            )?;
        }
        Ok(())
    }

    fn catch_up(&self, call: &Call) -> Result<()> {
        if call.read(mending::outdated)?.is_empty() {
            return Ok(());
        }
        let Some(_lock) = Lock::try_take(call.app.home())? else { return Ok(()) };
        if let Some(obstacle) = finish(call, READERS)? {
            tracing::warn!(
                "an earlier erasure is not complete: {obstacle}. \
                 Clear the way, then run `wakeline erasure resume`"
            );
        }
        Ok(())
    }

    fn tend(&self, call: &Call) -> Result<Option<Time>> {
        if call.read(purge::unfinished)?.is_empty() && call.read(mending::outdated)?.is_empty() {
            return Ok(None);
        }
        // Whoever holds the lock is at it already.
        let Some(_lock) = Lock::try_take(call.app.home())? else {
            return Ok(Some(call.app.now() + RETRY));
        };
        let obstacle = finish(call, std::time::Duration::ZERO)?;
        if obstacle.is_some() {
            return Ok(Some(call.app.now() + RETRY));
        }
        Ok(None)
    }
}
