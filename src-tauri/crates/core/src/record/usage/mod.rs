//! The tokens that each peer's runs have used. They are stored as counts, and priced when shown.

mod events;
mod prices;
mod recording;
mod view;

pub use events::{CommittedOn, Count, LinesSkipped, SessionCommitted, UsageRecorded};
pub use prices::Prices;
pub use recording::{Owner, Setup, is_inherited, note_skipped, record, session_key};
pub use view::{
    KnownSession, Tally, branch_of_logged, commits_of_session, known_session, latest_sessions,
    session_counts, skipped_lines, tallies_between, tallies_of_branch, tallies_of_sessions_since,
    tallies_since,
};

use crate::kernel::prelude::*;

pub struct Usages;

impl Concept for Usages {
    fn kinds(&self) -> Vec<KindInfo> {
        kinds![UsageRecorded, SessionCommitted, LinesSkipped]
    }

    fn settings(&self) -> Vec<SettingInfo> {
        vec![SettingInfo::of::<prices::OwnPrices>()]
    }

    fn views(&self) -> &'static str {
        view::TABLES
    }

    fn fold(&self, fold: &Fold, event: &Event) -> Result<()> {
        view::fold(fold, event)
    }

    fn forget(&self, fold: &Fold, event: &Event) -> Result<()> {
        view::forget(fold, event)
    }
}
