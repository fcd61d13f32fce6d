//! The trail itself, as people read it: the log, one event, and how much there is.

mod blocks;
mod log;
mod status;

pub use blocks::{Block, Period};
pub use log::{EventView, Log, LogData, ShowEvent};
pub use status::{Status, StatusData};

use crate::kernel::prelude::*;

pub struct History;

impl Concept for History {
    fn operations(&self) -> Vec<OperationInfo> {
        operations![Log, ShowEvent, Status]
    }

    fn views(&self) -> &'static str {
        blocks::TABLE
    }

    fn fold_batch(&self, fold: &Fold, events: &[Event]) -> Result<()> {
        blocks::fold(fold, events)
    }
}
