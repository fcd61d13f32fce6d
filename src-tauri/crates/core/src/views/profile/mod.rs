//! Fitting the window to its operator, in a way that can be cited and replayed.

mod catalogue;
mod conformance;
mod edit;
mod events;
mod journal;
mod layout;
mod resolve;
mod show;
mod view;

pub use catalogue::Catalogue;
pub use conformance::{Conformance, Coverage};
pub use edit::{ClearProfile, ResetProfile, SetProfile};
pub use events::{FlagLapsed, ProfileReset, ProfileResolved, ProfileStated, ResolvedOn};
pub use journal::{OpenProfile, ReplayProfile, Replayed};
pub use layout::{Choice, Layout, Screen};
pub use resolve::{Preference, Profile};
pub use show::{
    CheckConformance, ExportProfile, ProfileExported, ProfileView, ShowCatalogue, ShowProfile,
};

use crate::kernel::prelude::*;

/// An observed flag whose time is up.
struct DueFlag {
    operator: OperatorId,
    flag: String,
    due_at: Time,
}
from_row!(DueFlag { operator, flag, due_at });

pub struct Profiles;

impl Concept for Profiles {
    fn operations(&self) -> Vec<OperationInfo> {
        operations![
            ShowProfile,
            SetProfile,
            ClearProfile,
            ResetProfile,
            ExportProfile,
            OpenProfile,
            ReplayProfile,
            ShowCatalogue,
            CheckConformance,
        ]
    }

    fn kinds(&self) -> Vec<KindInfo> {
        kinds![ProfileStated, ProfileReset, ProfileResolved, FlagLapsed]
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

    fn next_due(&self, reader: &Reader) -> Result<Option<Time>> {
        reader.value("SELECT min(due_at) FROM view.flag_expiries", [])
    }

    fn lapse(&self, writer: &Writer) -> Result<()> {
        let due = "SELECT operator, flag, due_at FROM view.flag_expiries WHERE due_at <= ?1 ORDER BY due_at";
        for DueFlag { operator, flag, due_at } in writer.rows(due, [writer.now()])? {
            let lapsed = FlagLapsed { flag, catalogue: Catalogue::current().version };
            writer.append(Draft::new(&operator, lapsed, Empty {}).at(due_at).by(Id::wakeline()))?;
        }
        Ok(())
    }
}
