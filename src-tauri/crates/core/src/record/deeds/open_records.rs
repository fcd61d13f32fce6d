//! Commitments and habits, which hold until they are retired.

use super::{RecordKind, Written, text_of};
use crate::contract::{Marker, MarkerKind};
use crate::kernel::prelude::*;
use crate::team::peers;

/// The body is the reason, which may be empty.
#[derive(Serialize, Deserialize)]
pub struct RecordRetired {
    pub record: Seq,
    pub kind: RecordKind,
}

impl Kind for RecordRetired {
    const NAME: &str = "record.retired";
    const ACTORS_WORDS: bool = true;
    type Subject = PeerId;
    type Body = Text;

    fn tell(entry: &Entry<Self>, reader: &Reader) -> Result<Told> {
        let verb = if entry.refs.kind == RecordKind::Habit {
            "retired a habit"
        } else {
            "closed a commitment"
        };
        Told::new(verb, text_of(&reader.event(entry.refs.record)?)?)
    }

    fn searchable(reason: Text) -> Option<String> {
        Some(reason.text)
    }
}

/// A commitment or habit that has not been retired.
pub struct OpenRecord {
    pub seq: Seq,
    pub at: Time,
}
from_row!(OpenRecord { seq, at });

/// The commitments or habits that held at the reader's moment, newest first.
pub fn open_records(reader: &Reader, peer: &PeerId, kind: RecordKind) -> Result<Vec<OpenRecord>> {
    let open = "SELECT seq, at FROM view.pledges WHERE peer IN (SELECT value FROM json_each(?1))
                AND kind = ?2 AND closed_at > ?3 AND at <= ?3 ORDER BY seq DESC";
    reader.rows(open, (peers::group(reader, peer)?, kind, reader.moment))
}

/// A commitment or habit, open or not.
pub struct Held {
    pub seq: Seq,
    /// The event that retired it.
    pub closed_seq: Option<Seq>,
}
from_row!(Held { seq, closed_seq });

/// Every open commitment or habit, and the `retired` that were last retired. Newest first.
pub fn held_lately(
    reader: &Reader,
    peer: &PeerId,
    kind: RecordKind,
    retired: usize,
) -> Result<Vec<Held>> {
    let held = "
        SELECT seq, closed_seq FROM view.pledges
        WHERE peer IN (SELECT value FROM json_each(?1)) AND kind = ?2 AND closed_at = ?3
        UNION ALL SELECT seq, closed_seq FROM (
            SELECT seq, closed_seq FROM view.pledges
            WHERE peer IN (SELECT value FROM json_each(?1)) AND kind = ?2 AND closed_at < ?3
            ORDER BY closed_at DESC LIMIT ?4)
        ORDER BY seq DESC";
    reader.rows(held, (peers::group(reader, peer)?, kind, FOREVER, retired as i64))
}

/// The event that had retired a commitment or habit by the reader's moment.
pub fn retired_by(reader: &Reader, record: Seq) -> Result<Option<Seq>> {
    reader.value(
        "SELECT closed_seq FROM view.pledges WHERE seq = ?1 AND closed_at <= ?2",
        (record, reader.moment),
    )
}

pub(super) fn markers(reader: &Reader, peer: &PeerId) -> Result<Vec<Marker>> {
    let retired = "SELECT closed_at, closed_seq FROM view.pledges WHERE peer IN (SELECT value FROM json_each(?1))
                   AND kind = 'habit' AND closed_at <= ?2";
    let mut markers = Vec::new();
    for (at, seq) in reader.rows(retired, (peers::group(reader, peer)?, reader.moment))? {
        markers.push(Marker { kind: MarkerKind::Habit, at, seq, label: "habit retired".into() });
    }
    Ok(markers)
}

/// A commitment or habit that `retire` was asked to close.
struct Retirable {
    peer: PeerId,
    kind: RecordKind,
    closed_seq: Option<Seq>,
}
from_row!(Retirable { peer, kind, closed_seq });

fn retirable(db: &Db, record: Seq) -> Result<Retirable> {
    let found =
        db.row("SELECT peer, kind, closed_seq FROM view.pledges WHERE seq = ?1", [record])?;
    found.ok_or_else(|| Code::NotFound.because(format!("event {record} is no commitment or habit")))
}

/// Close a commitment or retire a habit
#[derive(Args, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Retire {
    /// The event that recorded it
    pub seq: Seq,
    /// Why, in a few words
    #[arg(long, value_name = "TEXT")]
    pub reason: Option<String>,
}

impl Operation for Retire {
    const NAME: &str = "retire";
    const ACCESS: Access = Access::Member;
    const EXAMPLE: &str = "retire 47950 --reason \"The soak test is on main\"";
    type Data = Written;

    fn run(self, call: &Call) -> Result<Written> {
        let record = self.seq;
        let reason =
            text::optional_prose("the reason", self.reason.as_deref())?.unwrap_or_default();
        call.write(|writer| {
            let Retirable { peer: owner, kind, closed_seq } = retirable(writer, record)?;
            if let Some(peer) = call.peer()
                && peers::root(writer, peer)? != peers::root(writer, &owner)?
            {
                return Err(
                    Code::Denied.because(format!("event {record} is another peer's {kind}"))
                );
            }
            if let Some(seq) = closed_seq {
                return Ok(Written { seq, repeated: true });
            }
            // The reason is as private as what it is about.
            let tier = Tier::of(&writer.event(record)?);
            let seq = writer.append(
                Draft::new(&owner, RecordRetired { record, kind }, Text { text: reason })
                    .tier(tier),
            )?;
            Ok(Written { seq, repeated: false })
        })
    }
}
