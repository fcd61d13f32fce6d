//! A peer whose brain and checkpoints live in a Git repository. Its receipts keep four things apart:
//! a persona exists; a verified wake began; inference started; a checkpoint was committed.

mod alike;
mod checkpoint;
mod conclusion;
mod cycle;
mod endpoints;
mod events;
mod facts;
mod inference;
mod init;
mod manifest;
mod pinned;
mod prompt;
mod recover;
mod run;
mod show;
#[cfg(test)]
mod tests;
mod wake;

pub use alike::events_alike;
pub use checkpoint::Checkpoint;
pub use cycle::{CycleView, RuntimeState, Standing, is_persona};
pub use endpoints::{ApproveEndpoint, EndpointApproval};
pub use events::Binding;
pub use init::{InitPersona, PersonaCreated};
pub use manifest::Manifest;
pub use recover::{PersonaRecovered, RecoverPersona, Recovery};
pub use run::{CycleReceipt, RunPersona};
pub use show::{PersonaShown, ShowPersona};
pub use wake::{PersonaWoken, WakePersona};

use self::cycle::Cycle;
use self::events::{
    Answered, Asking, BrainBound, Checkpointed, Created, Dormant, OrganActive, Prepared, Waking,
};
use crate::contract::Contributor;
use crate::kernel::prelude::*;

pub struct Personas;

impl Concept for Personas {
    fn operations(&self) -> Vec<OperationInfo> {
        operations![
            InitPersona,
            WakePersona,
            RunPersona,
            RecoverPersona,
            ShowPersona,
            ApproveEndpoint
        ]
    }

    fn kinds(&self) -> Vec<KindInfo> {
        use endpoints::EndpointDecided;
        kinds![
            Created,
            Waking,
            BrainBound,
            OrganActive,
            Asking,
            Answered,
            Prepared,
            Checkpointed,
            Dormant,
            EndpointDecided
        ]
    }

    fn settings(&self) -> Vec<SettingInfo> {
        vec![SettingInfo::of::<endpoints::EndpointKeys>()]
    }

    /// `view.persona_wakes` holds the wakes that have not yet returned to DORMANT.
    fn views(&self) -> &'static str {
        "CREATE TABLE view.persona_steps (
             seq INTEGER PRIMARY KEY, peer TEXT NOT NULL, kind TEXT NOT NULL, wake INTEGER);
         CREATE INDEX view.persona_steps_by_peer ON view.persona_steps (peer, kind);
         CREATE INDEX view.persona_steps_by_wake ON view.persona_steps (wake);
         CREATE TABLE view.persona_wakes (wake INTEGER PRIMARY KEY, peer TEXT NOT NULL);
         CREATE TABLE view.approved_endpoints (endpoint TEXT PRIMARY KEY) WITHOUT ROWID;"
    }

    fn fold(&self, fold: &Fold, event: &Event) -> Result<()> {
        cycle::fold(fold, event)?;
        endpoints::fold(fold, event)
    }

    fn react(&self, writer: &Writer, event: &Event) -> Result<()> {
        conclusion::react(writer, event)
    }
}

impl Contributor for Personas {
    fn open_work(&self, reader: &Reader, peer: &PeerId) -> Result<Vec<String>> {
        let mut work = Vec::new();
        for cycle in Cycle::unfinished(reader, peer)? {
            if cycle.has::<Prepared>() {
                work.push("a checkpoint that awaits recovery".to_owned());
            }
        }
        Ok(work)
    }
}
