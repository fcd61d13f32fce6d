//! The bounded record that a peer reads at boot. It describes the past, and instructs nothing.

mod boots;
mod budget;
mod operation;
mod section;

pub use boots::{Boot, BootList, ListBoots, SelfDelivered};
pub use operation::{InputManifest, Omitted, SelfItem, SelfView, ShowSelf, compose};
pub use section::{Item, Section, Topic, quote};

use crate::kernel::prelude::*;

pub struct SelfViews;

impl Concept for SelfViews {
    fn operations(&self) -> Vec<OperationInfo> {
        operations![ShowSelf, ListBoots]
    }

    fn kinds(&self) -> Vec<KindInfo> {
        kinds![SelfDelivered]
    }

    fn tables(&self) -> &'static str {
        "CREATE TABLE view.boots (peer TEXT, at INTEGER, seq INTEGER, PRIMARY KEY (peer, at, seq)) WITHOUT ROWID;"
    }

    fn fold(&self, fold: &Fold, event: &Event) -> Result<()> {
        if event.kind == SelfDelivered::NAME {
            fold.execute(
                "INSERT INTO view.boots VALUES (?1, ?2, ?3)",
                (&event.subject, event.at, event.seq),
            )?;
        }
        Ok(())
    }
}
