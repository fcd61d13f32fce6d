//! Finds the events of a period without reading the rest of the trail.
//! An import adds old events late, so a period is not one range of seqs.

use crate::kernel::HomeCreated;
use crate::kernel::prelude::*;

/// How many events share a row of `view.blocks`.
pub(super) const BLOCK: Seq = 256;
/// `latest` is rounded up to this, so that most appends leave their block's row alone.
const GRAIN: i64 = Span::minutes(1).as_millis();

pub(super) const TABLE: &str = "CREATE TABLE view.blocks (
    block INTEGER PRIMARY KEY, earliest INTEGER NOT NULL, latest INTEGER NOT NULL
);
CREATE INDEX view.blocks_by_time ON view.blocks (latest, earliest);";

pub(super) fn fold(fold: &Fold, events: &[Event]) -> Result<()> {
    let upsert = "INSERT INTO view.blocks (block, earliest, latest) VALUES (?1, ?2, ?3)
                  ON CONFLICT DO UPDATE SET earliest = min(earliest, ?2), latest = max(latest, ?3)
                  WHERE earliest > ?2 OR latest < ?3";
    let dated: Vec<&Event> = events.iter().filter(|event| !event.is::<HomeCreated>()).collect();
    for block in dated.chunk_by(|a, b| a.seq / BLOCK == b.seq / BLOCK) {
        let earliest = block.iter().map(|event| event.at).min();
        let latest = block.iter().map(|event| rounded_up(event.at)).max();
        fold.execute(upsert, (block[0].seq / BLOCK, earliest, latest))?;
    }
    Ok(())
}

fn rounded_up(at: Time) -> i64 {
    at.millis() + (-at.millis()).rem_euclid(GRAIN)
}

/// Both of its ends are part of it.
#[derive(Clone, Copy)]
pub struct Period {
    pub since: Time,
    pub until: Time,
}

/// Some events in a row. None of them happened outside these times.
pub struct Block {
    block: Seq,
    pub earliest: Time,
    pub latest: Time,
}
from_row!(Block { block, earliest, latest });

/// The blocks that may hold events from `?1` to `?2`, with their times cut to that period.
const OVERLAPPING: &str = "SELECT block, max(earliest, ?1) AS earliest, min(latest, ?2) AS latest
                           FROM view.blocks b WHERE b.latest >= ?1 AND b.earliest <= ?2";

impl Period {
    /// The blocks that may hold its events, in the order of the trail.
    pub fn blocks(self, db: &Db) -> Result<Vec<Block>> {
        db.rows(&format!("{OVERLAPPING} ORDER BY +block"), (self.since, self.until))
    }

    /// Those of its blocks that begin first.
    pub fn earliest_blocks(self, db: &Db, limit: usize) -> Result<Vec<Block>> {
        let earliest = format!("{OVERLAPPING} ORDER BY b.earliest, block LIMIT ?3");
        db.rows(&earliest, (self.since, self.until, limit as i64))
    }

    /// Those of its blocks that end last.
    pub fn latest_blocks(self, db: &Db, limit: usize) -> Result<Vec<Block>> {
        let latest = format!("{OVERLAPPING} ORDER BY b.latest DESC, block DESC LIMIT ?3");
        db.rows(&latest, (self.since, self.until, limit as i64))
    }
}

impl Block {
    /// Its events that the filter selects, as far as they are in its period.
    pub fn events(&self, reader: &Reader, filter: Filter) -> Result<Vec<Event>> {
        let first = self.block * BLOCK;
        let mut events = reader.events(filter.after(first - 1).before(first + BLOCK))?;
        events.retain(|event| (self.earliest..=self.latest).contains(&event.at));
        Ok(events)
    }
}
