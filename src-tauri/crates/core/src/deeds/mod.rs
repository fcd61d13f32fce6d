//! What peers did and wrote down: commits, recorded deeds, notes, commitments, habits and stalls.

mod directions;
mod events;
mod list;
mod pledges;
mod recall;
mod record;
mod retry_keys;
mod sums;
mod tally;
mod view;

pub use directions::{DirectionsMapped, UNATTRIBUTED};
pub use events::{
    Committed, DeedCommitted, DeedSuperseded, RecordAdded, RecordKind, Recorded, commit_key,
    text_of,
};
pub use list::{Deed, DeedList, ListDeeds, recent};
pub use pledges::{Pledge, RecordRetired, Retire, open_pledges};
pub use record::{Record, Written, expect_same};
pub use retry_keys::first_with_key;
pub use tally::{Direction, WEEK, WHOLE, count, measure, sparkline, week_of, window_of};
pub use view::{is_credited, of_commit, repository_of};

use crate::drift::Marker;
use crate::kernel::prelude::*;
use crate::self_view::{Section, quote};

pub struct Deeds;

impl Concept for Deeds {
    fn operations(&self) -> Vec<OperationInfo> {
        operations![Record, Retire, ListDeeds]
    }

    fn kinds(&self) -> Vec<KindInfo> {
        kinds![DeedCommitted, DeedSuperseded, RecordAdded, RecordRetired, DirectionsMapped]
    }

    fn settings(&self) -> Vec<SettingInfo> {
        vec![SettingInfo::of::<directions::Mapping>()]
    }

    fn tables(&self) -> &'static str {
        view::TABLES
    }

    fn fold(&self, fold: &Fold, event: &Event) -> Result<()> {
        view::fold(fold, event)
    }

    fn fold_batch(&self, fold: &Fold, events: &[Event]) -> Result<()> {
        retry_keys::settle(fold, events)?;
        sums::write(fold)
    }

    fn forget(&self, fold: &Fold, event: &Event) -> Result<()> {
        view::forget(fold, event)
    }

    fn follow_config(&self, call: &Call) -> Result<()> {
        directions::follow_config(call)
    }

    fn open_work(&self, reader: &Reader, peer: &Id) -> Result<Vec<String>> {
        let commitments = open_pledges(reader, peer, RecordKind::Commitment)?;
        commitments.iter().map(|pledge| Ok(quote(&text_of(&reader.event(pledge.seq)?)?))).collect()
    }

    fn markers(&self, reader: &Reader, peer: &Id) -> Result<Vec<Marker>> {
        pledges::markers(reader, peer)
    }

    fn recall(&self, reader: &Reader, peer: &Id) -> Result<Vec<Section>> {
        recall::sections(reader, peer)
    }
}
