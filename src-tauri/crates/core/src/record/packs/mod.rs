//! Identity packs: the values that a wake's work is checked against. A pack binds to a wake, never to a peer.

mod binding;
mod catalogue;
mod choice;
mod journal;
mod report;
mod review;
mod shortfall;
mod trial;
mod work;

pub use binding::{WakePack, bind, is_unratified, pack_of, wake_pack};
pub use catalogue::{CheckPack, ListPacks, PackList, PackView};
pub use choice::{PackChoice, PackFolder};
pub use journal::PackKept;
pub use report::{WakeResult, result_of, scores_by};
pub use review::{PromotePack, RatifyPack};
pub use shortfall::ShownShortfall;
pub use trial::{ComparePacks, PackComparison, ScoreWork, Trial};
pub use work::keep_measured_facts;

pub use wakeline_packs::{Entry as FoundPack, Measurements, Origin, Score};

use crate::kernel::prelude::*;

pub struct Packs;

impl Concept for Packs {
    fn operations(&self) -> Vec<OperationInfo> {
        operations![ListPacks, CheckPack, RatifyPack, PromotePack, ScoreWork, ComparePacks]
    }

    fn kinds(&self) -> Vec<KindInfo> {
        kinds![journal::PackKept, journal::PackDecided, report::WakeScored]
    }

    fn settings(&self) -> Vec<SettingInfo> {
        vec![SettingInfo::of::<choice::PackSettings>()]
    }

    fn views(&self) -> &'static str {
        "CREATE TABLE view.pack_versions (seq INTEGER PRIMARY KEY, digest TEXT NOT NULL, id TEXT);
         CREATE TABLE view.pack_acts (seq INTEGER PRIMARY KEY, version INTEGER NOT NULL, act TEXT NOT NULL);
         CREATE TABLE view.unratified_wakes (peer TEXT, fence INTEGER, PRIMARY KEY (peer, fence)) WITHOUT ROWID;
         CREATE TABLE view.wake_scores (wake INTEGER PRIMARY KEY, seq INTEGER NOT NULL);
         CREATE TABLE view.measured_facts (wake INTEGER PRIMARY KEY, seq INTEGER NOT NULL, pieces TEXT NOT NULL);"
    }

    fn fold(&self, fold: &Fold, event: &Event) -> Result<()> {
        journal::fold(fold, event)?;
        binding::fold(fold, event)?;
        report::fold(fold, event)
    }

    fn forget(&self, fold: &Fold, event: &Event) -> Result<()> {
        journal::forget(fold, event)
    }

    fn react(&self, writer: &Writer, event: &Event) -> Result<()> {
        report::score_at_end(writer, event)
    }

    fn react_batch(&self, writer: &Writer, events: &[Event]) -> Result<()> {
        report::score_late_work(writer, events)
    }
}
