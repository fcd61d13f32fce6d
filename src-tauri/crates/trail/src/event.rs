//! Events as they are appended and read back, and the head that names the last one.

use rusqlite::Row;
use rusqlite::types::Type;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Time;

/// An event's place in the trail, from 1.
pub type Seq = i64;

/// The last event of a trail. Kept elsewhere, it later proves that the trail was not cut or rewritten.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Head {
    pub seq: Seq,
    pub hash: String,
}

/// `SEQ:HASH`.
impl std::fmt::Display for Head {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{}:{}", self.seq, self.hash)
    }
}

/// The kind of the event that accounts for blanked bodies. Its refs are an [`Erasure`].
pub const ERASURE_KIND: &str = "bodies.erased";

#[derive(Serialize, Deserialize)]
pub struct Erasure {
    pub seqs: Vec<Seq>,
}

/// An event before it has a place in the chain.
pub struct NewEvent {
    pub kind: &'static str,
    pub version: u32,
    pub subject: String,
    pub actor: String,
    pub tier: &'static str,
    /// When it happened, if not now.
    pub at: Option<Time>,
    pub refs: String,
    pub body: String,
    pub salt: [u8; 16],
}

#[derive(Clone, Debug)]
pub struct Event {
    pub seq: Seq,
    pub kind: String,
    pub version: u32,
    pub subject: String,
    pub actor: String,
    pub tier: String,
    pub at: Time,
    pub recorded_at: Time,
    /// JSON of ids, numbers and enums, never text.
    pub refs: String,
    /// JSON, or `None` once erased.
    pub body: Option<String>,
}

impl Event {
    pub(crate) const COLUMNS: &str =
        "seq, kind, version, subject, actor, tier, at, recorded_at, refs, body";

    pub(crate) fn from_row(row: &Row) -> rusqlite::Result<Event> {
        let time = |column| {
            let parsed = row.get_ref(column)?.as_str()?.parse::<Time>();
            parsed.map_err(|cause| {
                rusqlite::Error::FromSqlConversionFailure(column, Type::Text, cause.into())
            })
        };
        Ok(Event {
            seq: row.get(0)?,
            kind: row.get(1)?,
            version: row.get(2)?,
            subject: row.get(3)?,
            actor: row.get(4)?,
            tier: row.get(5)?,
            at: time(6)?,
            recorded_at: time(7)?,
            refs: row.get(8)?,
            body: row.get(9)?,
        })
    }
}
