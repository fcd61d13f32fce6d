//! `name record`: names from before Wakeline, which are entered under their dates and have no assent.

use super::history::{DEFAULT_LIMIT, Page, history};
use super::{NameHistoryData, NameRecorded, Naming};
use crate::kernel::prelude::*;
use crate::team::peers;

/// Enter a name that a peer took in the past. It holds from that time until the next name
#[derive(Args, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RecordName {
    /// An id, a handle, or a name that only one peer bears
    pub peer: String,
    /// The name that it took
    pub name: String,
    /// When it took that name
    #[arg(long, value_name = "TIME")]
    pub at: Time,
    /// How the name came about
    #[arg(long, value_name = "TEXT")]
    pub reason: Option<String>,
}

impl Operation for RecordName {
    const NAME: &str = "name.record";
    const ACCESS: Access = Access::Operator;
    const EXAMPLE: &str = "name record agent-3 Heron --at 2026-02-03";
    type Data = NameHistoryData;

    fn run(self, call: &Call) -> Result<NameHistoryData> {
        let name = text::label("the name", &self.name)?;
        let reason = text::optional_prose("the reason", self.reason.as_deref())?;
        call.write(|writer| {
            let peer = peers::resolve_member(writer, &self.peer)?;
            enter(writer, &peer, Naming { name, reason }, self.at, None)?;
            history(
                writer,
                Some(&peers::root(writer, &peer)?),
                Page { offset: 0, limit: DEFAULT_LIMIT as usize },
            )
        })
    }
}

/// Enters a name that the peer has borne from `at` on. `key` is that of an imported line.
pub fn enter(
    writer: &Writer,
    peer: &PeerId,
    naming: Naming,
    at: Time,
    key: Option<String>,
) -> Result<()> {
    peers::expect_past(writer, at)?;
    writer.append(Draft::new(peer, NameRecorded { key }, naming).at(at))?;
    Ok(())
}

/// Whether the name or handle with this key has been imported, even if it was erased since.
pub fn is_entered(db: &Db, key: &str) -> Result<bool> {
    db.exists("SELECT 1 FROM view.name_keys WHERE key = ?1", [key])
}

pub(super) fn keep_key(fold: &Fold, key: Option<String>) -> Result<()> {
    if let Some(key) = key {
        fold.execute("INSERT OR IGNORE INTO view.name_keys (key) VALUES (?1)", [key])?;
    }
    Ok(())
}
