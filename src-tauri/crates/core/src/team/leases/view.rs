//! The read models of wakes and fences.

use super::{LeaseLapsed, LeaseResumed, PeerState, WakeBegan, WakeEnded};
use crate::kernel::prelude::*;
use crate::team::peers;

/// `view.wakes` has a row for each change of a peer's state. `view.fences` has each peer's latest fence.
pub const TABLES: &str = "
    CREATE TABLE view.wakes (
        peer TEXT, at INTEGER, seq INTEGER, wake INTEGER NOT NULL, fence INTEGER NOT NULL, state TEXT NOT NULL,
        PRIMARY KEY (peer, at, seq)
    ) WITHOUT ROWID;
    CREATE INDEX view.wakes_in_order ON view.wakes (peer, seq);
    CREATE INDEX view.wakes_by_wake ON view.wakes (wake);
    CREATE TABLE view.fences (peer TEXT PRIMARY KEY, fence INTEGER NOT NULL) WITHOUT ROWID;
";

pub fn fold(fold: &Fold, event: &Event) -> Result<()> {
    if let Some(Entry { subject: peer, refs, at, seq, .. }) = event.decode::<WakeBegan>()? {
        fold.execute(
            "INSERT OR REPLACE INTO view.fences (peer, fence) VALUES (?1, ?2)",
            (&peer, refs.fence),
        )?;
        if let Some(repository) = &refs.repository {
            peers::worked_in(fold, &peer, repository, at)?;
        }
        change_state(fold, event, WakeId::of_event(seq), refs.fence, PeerState::Awake)?;
    } else if let Some(Entry { refs, .. }) = event.decode::<LeaseResumed>()? {
        change_state(fold, event, refs.wake, refs.fence, PeerState::Awake)?;
    } else if let Some(Entry { refs, .. }) = event.decode::<LeaseLapsed>()? {
        change_state(fold, event, refs.wake, refs.fence, PeerState::Lapsed)?;
    } else if let Some(Entry { refs, .. }) = event.decode::<WakeEnded>()? {
        change_state(fold, event, refs.wake, refs.fence, PeerState::Dormant)?;
    }
    Ok(())
}

fn change_state(
    fold: &Fold,
    event: &Event,
    wake: WakeId,
    fence: i64,
    state: PeerState,
) -> Result<()> {
    fold.execute(
        "INSERT INTO view.wakes (peer, at, seq, wake, fence, state) VALUES (?1, ?2, ?3, ?4, ?5, ?6)",
        (&event.subject, event.at, event.seq, wake, fence, state),
    )?;
    if state != PeerState::Lapsed {
        peers::was_active(fold, &event.subject(), event.at)?;
    }
    Ok(())
}
