//! What each run was asked, what it last said and what it plans, with no help from its agent.
//!
//! Hooks and logs bring texts, of which `keeping` stores short, masked excerpts in the `operator`
//! tier. `wording` tells a task from a follow-up. `reading` gives a card its task, and `sections`
//! gives the next run what it needs to carry on.

mod carrying;
mod consent;
mod detours;
mod events;
mod keeping;
mod past;
mod plans;
mod questions;
mod reading;
mod sections;
mod steps;
mod stopping;
mod view;
mod wording;

pub use carrying::carry;
pub use consent::{KeepText, TEXT_NOTICE, allow_text, keeps_text, would_keep_text};
pub use events::{ExcerptKept, ExcerptKind, PlanChanged, StepStatus, TaskCarried};
pub use keeping::{Keeper, excerpt};
pub use past::{PastKind, PastText, keep_past};
pub use plans::PlanStep;
pub use questions::{closing_question, is_offer};
pub use reading::{
    Excerpt, Intent, Waiting, left_unanswered, of_carried, of_peer, of_session, of_wake,
    wait_detail, waiting,
};
pub use steps::{Doing, doing};
pub use stopping::{has_open_task, was_passed_over};

use crate::contract::{Contributor, Section};
use crate::kernel::prelude::*;

pub struct Intents;

impl Concept for Intents {
    fn kinds(&self) -> Vec<KindInfo> {
        kinds![ExcerptKept, PlanChanged, TaskCarried]
    }

    fn settings(&self) -> Vec<SettingInfo> {
        vec![SettingInfo::of::<consent::KeepText>()]
    }

    fn views(&self) -> &'static str {
        view::TABLES
    }

    fn migrations(&self) -> Option<Migrations> {
        Some(steps::MIGRATIONS)
    }

    fn fold(&self, fold: &Fold, event: &Event) -> Result<()> {
        view::fold(fold, event)
    }

    fn forget(&self, fold: &Fold, event: &Event) -> Result<()> {
        steps::forget(fold, event)
    }

    fn react(&self, writer: &Writer, event: &Event) -> Result<()> {
        steps::react(writer, event)
    }
}

impl Contributor for Intents {
    fn self_view_sections(&self, reader: &Reader, peer: &PeerId) -> Result<Vec<Section>> {
        sections::sections(reader, peer)
    }
}
