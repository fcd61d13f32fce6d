//! The trail itself, as people read it: the log, one event, and how much there is.

mod log;
mod status;

pub use log::{EventView, Log, LogData, ShowEvent};
pub use status::{Status, StatusData};

use crate::kernel::HomeCreated;
use crate::kernel::prelude::*;

/// How many events share a row of `view.blocks`.
const BLOCK: Seq = 256;

pub struct History;

impl Concept for History {
    fn operations(&self) -> Vec<OperationInfo> {
        operations![Log, ShowEvent, Status]
    }

    /// The earliest `at` in each block of events, so that a look at the past skips later blocks.
    fn views(&self) -> &'static str {
        "CREATE TABLE view.blocks (block INTEGER PRIMARY KEY, earliest INTEGER NOT NULL);"
    }

    fn fold_batch(&self, fold: &Fold, events: &[Event]) -> Result<()> {
        let dated =
            events.iter().filter(|event| event.kind != HomeCreated::NAME).collect::<Vec<_>>();
        for block in dated.chunk_by(|a, b| a.seq / BLOCK == b.seq / BLOCK) {
            let earliest = block.iter().map(|event| event.at).min();
            let upsert = "INSERT INTO view.blocks (block, earliest) VALUES (?1, ?2)
                          ON CONFLICT DO UPDATE SET earliest = ?2 WHERE earliest > ?2";
            fold.execute(upsert, (block[0].seq / BLOCK, earliest))?;
        }
        Ok(())
    }
}
