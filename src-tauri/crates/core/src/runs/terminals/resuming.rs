//! Each peer's last conversation, which is remembered after its process has gone so that it can be resumed.

use std::path::Path;

use wakeline_harness::Harness;

use crate::kernel::prelude::*;
use crate::team::leases::{Lease, Wake};

/// Runtime state. `folder` is where the agent was started, below its work tree.
pub(super) const MIGRATIONS: Migrations = Migrations {
    name: "terminals",
    steps: &["CREATE TABLE last_conversations (
        peer TEXT PRIMARY KEY, wake INTEGER NOT NULL, harness TEXT NOT NULL, session TEXT NOT NULL, folder TEXT NOT NULL
    ) WITHOUT ROWID;"],
};

/// Changes nothing while the conversation stays the same, since its agent may change folder meanwhile.
pub fn note_conversation(
    writer: &Writer,
    lease: &Lease,
    harness: Harness,
    session: &str,
    folder_in_tree: &Path,
) -> Result<()> {
    let note = "INSERT INTO last_conversations (peer, wake, harness, session, folder) VALUES (?1, ?2, ?3, ?4, ?5)
                ON CONFLICT (peer) DO UPDATE SET wake = ?2, harness = ?3, session = ?4, folder = ?5
                WHERE wake != ?2 OR session != ?4";
    let folder = folder_in_tree.to_string_lossy().into_owned();
    writer.execute(note, (&lease.peer, lease.wake, harness.id(), session, folder))?;
    Ok(())
}

struct LastConversation {
    harness: String,
    session: String,
    folder: String,
}
from_row!(LastConversation { harness, session, folder });

/// A line for the operator's shell, if an agent's hooks have told of this wake.
pub(super) fn command(db: &Db, wake: &Wake) -> Result<Option<String>> {
    let last = "SELECT harness, session, folder FROM last_conversations WHERE wake = ?1";
    let Some(last) = db.row::<LastConversation>(last, [wake.id])? else { return Ok(None) };
    let (Some(tree), Ok(harness)) = (&wake.place.worktree, last.harness.parse::<Harness>()) else {
        return Ok(None);
    };
    let folder = if last.folder.is_empty() { tree.clone() } else { tree.join(last.folder) };
    Ok(harness.resume_command(&folder, &last.session))
}
