//! Which peer each conversation has been, so that one which is resumed is that peer again.

use wakeline_harness::{Harness, SessionVariable};
use wakeline_host::Host;

use crate::kernel::prelude::*;

const REMEMBERED: Span = Span::days(180);
/// So many are kept whatever their age, or one wrong clock reading would forget them all.
const ALWAYS_KEPT: i64 = 1000;

/// What a run is known by on this machine.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Conversation {
    pub harness: Harness,
    /// The harness's id for it.
    pub session: String,
}

impl Conversation {
    pub fn of(harness: Option<Harness>, session: Option<&str>) -> Option<Conversation> {
        Some(Conversation { harness: harness?, session: session?.to_owned() })
    }

    /// The one that this variable of the present process names.
    pub fn named_by(host: &dyn Host, variable: &SessionVariable) -> Option<Conversation> {
        Some(Conversation { harness: variable.harness, session: host.variable(variable.name)? })
    }

    fn key(&self, db: &Db) -> String {
        db.keyed("conversation", &[self.harness.id(), &self.session])
    }
}

pub(super) fn remember(
    writer: &Writer,
    conversation: &Conversation,
    peer: &PeerId,
    is_nested: bool,
) -> Result<()> {
    let now = writer.now();
    let forget_old = "DELETE FROM conversations WHERE at < ?1
                      AND key NOT IN (SELECT key FROM conversations ORDER BY at DESC LIMIT ?2)";
    writer.execute(forget_old, (now - REMEMBERED.duration(), ALWAYS_KEPT))?;
    writer.execute(
        "INSERT OR REPLACE INTO conversations (key, peer, nested, at) VALUES (?1, ?2, ?3, ?4)",
        (conversation.key(writer), peer, is_nested, now),
    )?;
    Ok(())
}

/// A run that another run started cannot become a peer by naming one of the operator's conversations.
pub(super) fn former_peer(
    db: &Db,
    conversation: &Conversation,
    is_nested: bool,
) -> Result<Option<PeerId>> {
    let former = "SELECT peer FROM conversations WHERE key = ?1 AND (nested OR NOT ?2)";
    db.value(former, (conversation.key(db), is_nested))
}

pub(super) fn forget(writer: &Writer, peer: &PeerId) -> Result<()> {
    writer.execute("DELETE FROM conversations WHERE peer = ?1", [peer])?;
    Ok(())
}
