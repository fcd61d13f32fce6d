//! Writes the weekly sums. A batch of records mostly adds to a few rows, so each is written once.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use super::RecordKind;
use super::tally::{Direction, Row, week_of};
use crate::kernel::is_misdated;
use crate::kernel::prelude::*;
use crate::team::peers;

/// What the batch has added so far.
#[derive(Default)]
struct Sums {
    presence: BTreeMap<(PeerId, Option<RepositoryId>), Presence>,
    counts: BTreeMap<CountKey, i64>,
    motion: BTreeMap<MotionKey, Measure>,
}

/// When a peer was first and last at work in a repository.
struct Presence {
    first: Time,
    last: Option<Time>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct CountKey {
    peer: PeerId,
    kind: RecordKind,
    week: i64,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct MotionKey {
    peer: PeerId,
    week: i64,
    direction: Direction,
}

#[derive(Default)]
struct Measure {
    motion: i64,
    stall: i64,
}

fn pending(fold: &Fold) -> Rc<RefCell<Sums>> {
    fold.scratch()
}

/// The record shows that its peer was at work, whether it counts or not.
pub fn note_presence(fold: &Fold, row: &Row, recorded_at: Time) {
    let pending = pending(fold);
    let mut sums = pending.borrow_mut();
    let place = (row.peer.clone(), row.repository.clone());
    let presence = sums.presence.entry(place).or_insert(Presence { first: Time::MAX, last: None });
    if is_misdated(row.at, recorded_at) {
        presence.first = presence.first.min(recorded_at);
    } else {
        presence.first = presence.first.min(row.at);
        presence.last = presence.last.max(Some(row.at));
    }
}

/// Adds a record to the sums, or with a `sign` of -1 takes it out.
pub fn add(fold: &Fold, row: &Row, sign: i64) {
    let pending = pending(fold);
    let mut sums = pending.borrow_mut();
    let week = week_of(row.at);
    let key = CountKey { peer: row.peer.clone(), kind: row.kind, week };
    *sums.counts.entry(key).or_default() += sign;
    for share in row.shares() {
        let key = MotionKey { peer: row.peer.clone(), week, direction: share.direction };
        let measure = sums.motion.entry(key).or_default();
        measure.motion += share.motion * sign;
        measure.stall += share.stall * sign;
    }
}

pub fn write(fold: &Fold) -> Result<()> {
    let sums = pending(fold).take();
    for ((peer, repository), presence) in sums.presence {
        peers::was_present(fold, &peer, presence.first)?;
        if let Some(last) = presence.last {
            peers::was_active(fold, &peer, last)?;
        }
        if let Some(repository) = repository {
            peers::worked_in(fold, &peer, &repository, presence.first)?;
        }
    }
    for (key, count) in sums.counts {
        if count != 0 {
            add_count(fold, &key, count)?;
        }
    }
    for (key, measure) in sums.motion {
        add_motion(fold, &key, measure)?;
    }
    Ok(())
}

fn add_motion(fold: &Fold, key: &MotionKey, measure: Measure) -> Result<()> {
    let MotionKey { peer, week, direction } = key;
    let Measure { motion, stall } = measure;
    let upsert = "INSERT INTO view.motion (peer, week, repository, direction, v, s)
                  VALUES (?1, ?2, coalesce(?3, ''), ?4, ?5, ?6)
                  ON CONFLICT DO UPDATE SET v = v + ?5, s = s + ?6";
    fold.execute(upsert, (peer, week, &direction.repository, &direction.name, motion, stall))?;
    if motion <= 0 && stall <= 0 {
        let empty = "DELETE FROM view.motion WHERE peer = ?1 AND week = ?2 AND v = 0 AND s = 0";
        fold.execute(empty, (peer, week))?;
    }
    Ok(())
}

/// `running` counts up to and including its week.
fn add_count(fold: &Fold, key: &CountKey, count: i64) -> Result<()> {
    let CountKey { peer, kind, week } = key;
    let upsert = "
        INSERT INTO view.weeks (peer, kind, week, count, running) VALUES (?1, ?2, ?3, ?4, coalesce(
            (SELECT running FROM view.weeks WHERE peer = ?1 AND kind = ?2 AND week < ?3 ORDER BY week DESC LIMIT 1), 0))
        ON CONFLICT DO UPDATE SET count = count + ?4";
    fold.execute(upsert, (peer, kind, week, count))?;
    let later =
        "UPDATE view.weeks SET running = running + ?4 WHERE peer = ?1 AND kind = ?2 AND week >= ?3";
    fold.execute(later, (peer, kind, week, count))?;
    if count < 0 {
        let empty =
            "DELETE FROM view.weeks WHERE peer = ?1 AND kind = ?2 AND week = ?3 AND count = 0";
        fold.execute(empty, (peer, kind, week))?;
    }
    Ok(())
}
