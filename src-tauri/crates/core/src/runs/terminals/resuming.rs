//! Each peer's last conversation, which is remembered after its process has gone so that it can be resumed.

use std::path::{Path, PathBuf};

use wakeline_harness::Harness;

use crate::kernel::prelude::*;
use crate::team::leases::{self, Lease};
use crate::team::peers;

/// Runtime state. `folder` is where the agent was started, below its work tree.
/// A peer has up to two rows: its last conversation that had a turn, and a later one that has had none.
pub(super) const MIGRATIONS: Migrations = Migrations {
    name: "terminals",
    steps: &[
        "CREATE TABLE last_conversations (
        peer TEXT PRIMARY KEY, wake INTEGER NOT NULL, harness TEXT NOT NULL, session TEXT NOT NULL, folder TEXT NOT NULL
    ) WITHOUT ROWID;",
        "
        ALTER TABLE last_conversations RENAME TO one_conversation_each;
        CREATE TABLE last_conversations (
            peer TEXT, had_turn INTEGER, wake INTEGER NOT NULL, harness TEXT NOT NULL, session TEXT NOT NULL,
            folder TEXT NOT NULL, PRIMARY KEY (peer, had_turn)
        ) WITHOUT ROWID;
        INSERT INTO last_conversations (peer, had_turn, wake, harness, session, folder)
            SELECT peer, TRUE, wake, harness, session, folder FROM one_conversation_each;
        DROP TABLE one_conversation_each;
    ",
    ],
};

/// Keeps a conversation's first folder, since its agent may change folder meanwhile.
/// It takes the place of the one before only with a turn, as until then it has nothing to resume.
pub fn note_conversation(
    writer: &Writer,
    lease: &Lease,
    harness: Harness,
    session: &str,
    folder_in_tree: &Path,
    is_turn: bool,
) -> Result<()> {
    let known =
        "SELECT had_turn FROM last_conversations WHERE peer = ?1 AND wake = ?2 AND session = ?3";
    let had_turn: Option<bool> = writer.value(known, (&lease.peer, lease.wake, session))?;
    if had_turn.is_none() {
        let note = "INSERT OR REPLACE INTO last_conversations (peer, had_turn, wake, harness, session, folder)
                    VALUES (?1, FALSE, ?2, ?3, ?4, ?5)";
        let folder = folder_in_tree.to_string_lossy().into_owned();
        writer.execute(note, (&lease.peer, lease.wake, harness.id(), session, folder))?;
    }
    if is_turn && had_turn != Some(true) {
        let replace = "UPDATE OR REPLACE last_conversations SET had_turn = TRUE WHERE peer = ?1 AND NOT had_turn";
        writer.execute(replace, [&lease.peer])?;
    }
    Ok(())
}

struct LastConversation {
    wake: WakeId,
    harness: String,
    session: String,
    folder: String,
}
from_row!(LastConversation { wake, harness, session, folder });

pub(super) struct Resume {
    /// A line for the operator's shell.
    pub command: String,
    /// Where that line goes first.
    pub folder: PathBuf,
}

impl Resume {
    pub fn is_folder_gone(&self) -> bool {
        !self.folder.is_dir()
    }
}

/// The card's last conversation that an agent's hooks told of. One with no turn counts only if there is no other.
pub(super) fn last(reader: &Reader, peer: &PeerId) -> Result<Option<Resume>> {
    let last = "SELECT wake, harness, session, folder FROM last_conversations
                WHERE peer IN (SELECT value FROM json_each(?1)) ORDER BY had_turn DESC, wake DESC LIMIT 1";
    let Some(last) = reader.row::<LastConversation>(last, [peers::group(reader, peer)?])? else {
        return Ok(None);
    };
    let wake = leases::wake(reader, last.wake)?;
    let (Some(tree), Ok(harness)) = (wake.place.worktree, last.harness.parse::<Harness>()) else {
        return Ok(None);
    };
    let folder = if last.folder.is_empty() { tree } else { tree.join(last.folder) };
    let command = harness.resume_command(&folder, &last.session);
    Ok(command.map(|command| Resume { command, folder }))
}
