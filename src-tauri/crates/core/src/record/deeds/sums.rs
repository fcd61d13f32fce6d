//! Writes the weekly sums. A batch of records mostly adds to a few rows, so each is written once.

use std::cell::RefCell;
use std::collections::BTreeMap;

use super::RecordKind;
use super::tally::{Direction, Row, week_of};
use crate::kernel::prelude::*;
use crate::team::peers;

/// What the batch has added so far.
#[derive(Default)]
struct Sums {
    /// By repository, when each peer was first and last at work.
    presence: BTreeMap<(PeerId, Option<RepositoryId>), (Time, Time)>,
    counts: BTreeMap<(PeerId, RecordKind, i64), i64>,
    motion: BTreeMap<(PeerId, i64, Direction), (i64, i64)>,
}

fn pending<T>(fold: &Fold, change: impl FnOnce(&mut Sums) -> T) -> T {
    change(&mut fold.scratch::<RefCell<Sums>>().borrow_mut())
}

/// The record shows that its peer was at work, whether it counts or not.
pub fn note_presence(fold: &Fold, row: &Row) {
    pending(fold, |sums| {
        let place = (row.peer.clone(), row.repository.clone());
        let (first, last) = sums.presence.entry(place).or_insert((row.at, row.at));
        (*first, *last) = (row.at.min(*first), row.at.max(*last));
    })
}

/// Adds a record to the sums, or with a `sign` of -1 takes it out.
pub fn add(fold: &Fold, row: &Row, sign: i64) {
    let week = week_of(row.at);
    pending(fold, |sums| {
        *sums.counts.entry((row.peer.clone(), row.kind, week)).or_default() += sign;
        for (direction, v, s) in row.shares() {
            let cell = sums.motion.entry((row.peer.clone(), week, direction)).or_default();
            *cell = (cell.0 + v * sign, cell.1 + s * sign);
        }
    })
}

pub fn write(fold: &Fold) -> Result<()> {
    let Sums { presence, counts, motion } = pending(fold, std::mem::take);
    for ((peer, repository), (first, last)) in presence {
        peers::was_present(fold, &peer, first)?;
        peers::was_active(fold, &peer, last)?;
        if let Some(repository) = repository {
            peers::worked_in(fold, &peer, &repository, first)?;
        }
    }
    for ((peer, kind, week), count) in counts.into_iter().filter(|(_, count)| *count != 0) {
        add_count(fold, (&peer, kind, week), count)?;
    }
    for ((peer, week, Direction { name, repository }), (v, s)) in motion {
        fold.execute(
            "INSERT INTO view.motion (peer, week, repository, direction, v, s) VALUES (?1, ?2, coalesce(?3, ''), ?4, ?5, ?6)
             ON CONFLICT DO UPDATE SET v = v + ?5, s = s + ?6",
            (&peer, week, repository, name, v, s),
        )?;
        if v <= 0 && s <= 0 {
            let empty = "DELETE FROM view.motion WHERE peer = ?1 AND week = ?2 AND v = 0 AND s = 0";
            fold.execute(empty, (&peer, week))?;
        }
    }
    Ok(())
}

/// `running` counts up to and including its week.
fn add_count(
    fold: &Fold,
    (peer, kind, week): (&PeerId, RecordKind, i64),
    count: i64,
) -> Result<()> {
    fold.execute(
        "INSERT INTO view.weeks (peer, kind, week, count, running) VALUES (?1, ?2, ?3, ?4, coalesce(
             (SELECT running FROM view.weeks WHERE peer = ?1 AND kind = ?2 AND week < ?3 ORDER BY week DESC LIMIT 1), 0))
         ON CONFLICT DO UPDATE SET count = count + ?4",
        (peer, kind, week, count),
    )?;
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
