//! The trail itself: reading it, proving it, and rebuilding what is derived from it.

mod log;
mod proof;
mod status;

pub use log::{EventView, Log, LogData, ShowEvent};
pub use proof::{Rebuild, Rebuilt, Verified, Verify};
pub use status::{Status, StatusData};

use crate::kernel::prelude::*;

/// How many events share a row of `view.blocks`.
const BLOCK: Seq = 256;

/// The first event. Its random id makes each home's chain its own.
#[derive(Serialize, Deserialize)]
pub struct HomeCreated {
    pub home: Id,
}

impl Kind for HomeCreated {
    const NAME: &str = "home.created";
    type Body = Empty;

    fn tell(_: &Entry<Self>, _: &Reader) -> Result<Told> {
        Told::new("began its trail", "")
    }
}

pub struct History;

impl Concept for History {
    fn operations(&self) -> Vec<OperationInfo> {
        operations![Log, ShowEvent, Verify, Rebuild, Status]
    }

    fn kinds(&self) -> Vec<KindInfo> {
        kinds![HomeCreated]
    }

    /// The earliest `at` in each block of events, so that a look at the past skips later blocks.
    fn tables(&self) -> &'static str {
        "CREATE TABLE view.blocks (block INTEGER PRIMARY KEY, earliest INTEGER NOT NULL);"
    }

    fn fold_batch(&self, fold: &Fold, events: &[Event]) -> Result<()> {
        let dated =
            events.iter().filter(|event| event.kind != HomeCreated::NAME).collect::<Vec<_>>();
        for block in dated.chunk_by(|a, b| a.seq / BLOCK == b.seq / BLOCK) {
            fold.execute(
                "INSERT INTO view.blocks VALUES (?1, ?2) ON CONFLICT DO UPDATE SET earliest = ?2 WHERE earliest > ?2",
                (block[0].seq / BLOCK, block.iter().map(|event| event.at).min()),
            )?;
        }
        Ok(())
    }
}
