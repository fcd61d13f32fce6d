//! The table of each wake's activities, and of when they lapse.

use super::{Activity, ActivityLapsed, ActivityObserved, WaitReason};
use crate::kernel::prelude::*;
use crate::team::leases::{LeaseLapsed, WakeEnded};

/// `due_at` is null once an activity cannot lapse.
pub const TABLES: &str = "
    CREATE TABLE view.activities (
        wake INTEGER, seq INTEGER, at INTEGER NOT NULL, due_at INTEGER, lapse INTEGER, reason TEXT,
        is_working INTEGER NOT NULL, PRIMARY KEY (wake, seq)
    ) WITHOUT ROWID;
    CREATE INDEX view.activities_due ON view.activities (due_at) WHERE due_at NOT NULL;
";

pub fn fold(fold: &Fold, event: &Event) -> Result<()> {
    if let Some(observed) = event.decode::<ActivityObserved>()? {
        cancel_lapse(fold, observed.refs.wake)?;
        let insert = "INSERT INTO view.activities (wake, seq, at, due_at, reason, is_working)
                      VALUES (?1, ?2, ?3, ?4, ?5, ?6)";
        let is_working = observed.refs.activity == Activity::Working;
        let reason = observed.refs.wait.map(|wait| wait.reason);
        fold.execute(
            insert,
            (observed.refs.wake, event.seq, event.at, observed.expires_at(), reason, is_working),
        )?;
    } else if let Some(lapsed) = event.decode::<ActivityLapsed>()? {
        let update =
            "UPDATE view.activities SET due_at = NULL, lapse = ?3 WHERE wake = ?1 AND seq = ?2";
        fold.execute(update, (lapsed.refs.wake, lapsed.refs.observation, event.seq))?;
    } else if let Some(ended) = event.decode::<WakeEnded>()? {
        cancel_lapse(fold, ended.refs.wake)?;
    } else if let Some(lapsed) = event.decode::<LeaseLapsed>()? {
        cancel_lapse(fold, lapsed.refs.wake)?;
    }
    Ok(())
}

/// The wake's latest activity is over, so it can no longer lapse.
fn cancel_lapse(fold: &Fold, wake: WakeId) -> Result<()> {
    let update = "UPDATE view.activities SET due_at = NULL
                  WHERE wake = ?1 AND seq = (SELECT max(seq) FROM view.activities WHERE wake = ?1)";
    fold.execute(update, [wake])?;
    Ok(())
}

pub fn next_due(db: &Db) -> Result<Option<Time>> {
    db.value("SELECT min(due_at) FROM view.activities WHERE due_at NOT NULL", [])
}

/// An activity whose TTL has ended, with no lapse on the trail yet.
pub struct Overdue {
    pub wake: WakeId,
    pub seq: Seq,
    pub due_at: Time,
}
from_row!(Overdue { wake, seq, due_at });

pub fn overdue(db: &Db, now: Time) -> Result<Vec<Overdue>> {
    let due =
        "SELECT wake, seq, due_at FROM view.activities WHERE due_at <= ?1 ORDER BY due_at, seq";
    db.rows(due, [now])
}

/// The activities that have yet to lapse, and are dated after `time`.
pub fn running_after(db: &Db, time: Time) -> Result<Vec<Seq>> {
    db.values("SELECT seq FROM view.activities WHERE due_at NOT NULL AND at > ?1", [time])
}

pub fn latest(reader: &Reader, wake: WakeId) -> Result<Option<Entry<ActivityObserved>>> {
    let latest =
        "SELECT seq FROM view.activities WHERE wake = ?1 AND at <= ?2 ORDER BY seq DESC LIMIT 1";
    let seq = reader.value(latest, (wake, reader.moment))?;
    reader.optional_entry(seq)
}

/// The latest before the event `before`. A start or a clear is no turn, and is passed over.
pub fn latest_of_a_turn(
    reader: &Reader,
    wake: WakeId,
    before: Seq,
) -> Result<Option<Entry<ActivityObserved>>> {
    let latest = "SELECT seq FROM view.activities WHERE wake = ?1 AND at <= ?2 AND reason IS NOT ?3
                  AND seq < ?4 ORDER BY seq DESC LIMIT 1";
    let seq = reader.value(latest, (wake, reader.moment, WaitReason::New, before))?;
    reader.optional_entry(seq)
}

pub fn lapse_of(db: &Db, observed: &Entry<ActivityObserved>) -> Result<Option<Seq>> {
    let lapse = "SELECT lapse FROM view.activities WHERE wake = ?1 AND seq = ?2";
    db.value(lapse, (observed.refs.wake, observed.seq))
}
