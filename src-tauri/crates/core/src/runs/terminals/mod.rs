//! The operator's ways to an agent: its terminal, its folder, and the command that resumes it.

mod operations;
mod resuming;

pub use operations::{
    FolderOpened, GoToTerminal, OpenFolder, ResumeCommand, ShowResume, ShowWhereabouts,
    TerminalShown, Whereabouts,
};
pub use resuming::note_conversation;

use crate::kernel::prelude::*;
use crate::team::leases::WakeBegan;
use crate::team::peers::PeerErased;

pub struct Terminals;

impl Concept for Terminals {
    fn operations(&self) -> Vec<OperationInfo> {
        operations![GoToTerminal, OpenFolder, ShowResume, ShowWhereabouts]
    }

    fn migrations(&self) -> Option<Migrations> {
        Some(resuming::MIGRATIONS)
    }

    /// A conversation's folder is part of the place that its wake names.
    fn forget(&self, fold: &Fold, event: &Event) -> Result<()> {
        if event.is::<WakeBegan>() {
            fold.execute("DELETE FROM last_conversations WHERE wake = ?1", [event.seq])?;
        }
        Ok(())
    }

    fn react(&self, writer: &Writer, event: &Event) -> Result<()> {
        if event.is::<PeerErased>() {
            writer.execute("DELETE FROM last_conversations WHERE peer = ?1", [&event.subject])?;
        }
        Ok(())
    }
}
