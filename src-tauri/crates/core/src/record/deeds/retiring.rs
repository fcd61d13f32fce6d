//! The end of a record, which is retired or replaced. It stays on the trail, and leaves the self-view.

use super::{RecordKind, Written, text_at};
use crate::contract::{Item, Marker, MarkerKind, Section, Topic, quote};
use crate::kernel::prelude::*;
use crate::team::peers;

const MARKERS_LIMIT: usize = 100;
const CHANGES_SHOWN: usize = 20;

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
        let verb = match entry.refs.kind {
            RecordKind::Commitment => "closed a commitment",
            RecordKind::Habit => "retired a habit",
            RecordKind::Ritual => "retired a ritual",
            RecordKind::Note => "retired a note",
            RecordKind::Stall => "retired a blocker",
            RecordKind::Deed | RecordKind::SelfDescription => "retired a record",
        };
        Told::new(verb, text_at(reader, entry.refs.record)?)
    }

    fn searchable(reason: Text) -> Option<String> {
        Some(reason.text)
    }
}

/// How a record ended.
pub struct Ending {
    pub record: Seq,
    pub kind: RecordKind,
    /// The event that retired it, or the record that replaced it.
    pub seq: Seq,
    pub at: Time,
    pub is_replaced: bool,
}
from_row!(Ending { record, kind, seq, at, is_replaced });

const ENDINGS: &str =
    "SELECT seq AS record, kind, closed_seq AS seq, closed_at AS at, is_replaced FROM view.pledges";

/// None for a record that still stood at the reader's moment.
pub fn ending(reader: &Reader, record: Seq) -> Result<Option<Ending>> {
    let ended = format!("{ENDINGS} WHERE record = ?1 AND closed_at <= ?2");
    reader.row(&ended, (record, reader.moment))
}

/// The card's records of one kind that had ended by the reader's moment.
pub(super) fn ended(reader: &Reader, peer: &PeerId, kind: RecordKind) -> Result<Vec<Seq>> {
    let ended = "SELECT seq FROM view.pledges WHERE peer IN (SELECT value FROM json_each(?1))
                 AND kind = ?2 AND closed_at <= ?3";
    reader.values(ended, (peers::group(reader, peer)?, kind, reader.moment))
}

/// The latest endings that meet an SQL condition, newest first.
fn latest(reader: &Reader, peer: &PeerId, condition: &str, limit: usize) -> Result<Vec<Ending>> {
    let latest = format!(
        "{ENDINGS} WHERE peer IN (SELECT value FROM json_each(?1)) AND closed_at <= ?2
         AND ({condition}) ORDER BY closed_seq DESC LIMIT ?3"
    );
    reader.rows(&latest, (peers::group(reader, peer)?, reader.moment, limit as i64))
}

pub(super) fn markers(reader: &Reader, peer: &PeerId) -> Result<Vec<Marker>> {
    let changes = "is_replaced OR kind IN ('habit', 'ritual')";
    let mut markers = Vec::new();
    for Ending { kind, seq, at, is_replaced, .. } in latest(reader, peer, changes, MARKERS_LIMIT)? {
        let (marker, label) = if is_replaced {
            (MarkerKind::Growth, format!("{kind} replaced"))
        } else {
            (MarkerKind::Habit, format!("{kind} retired"))
        };
        markers.push(Marker { kind: marker, at, seq: Some(seq), label });
    }
    Ok(markers)
}

/// The ways of working that a peer has left behind. A note that was wrong is not repeated to it.
pub(super) fn outgrown(reader: &Reader, peer: &PeerId) -> Result<Section> {
    let mut items = Vec::new();
    for ending in latest(reader, peer, "kind IN ('habit', 'ritual')", CHANGES_SHOWN)? {
        let Ending { record, kind, seq, at, is_replaced } = ending;
        let old = quote(&text_at(reader, record)?);
        let line = if is_replaced {
            format!("{} Grew out of the {kind} {old}, and replaced it.", at.date())
        } else {
            format!("{} Retired the {kind} {old}.", at.date())
        };
        let source = super::rituals::begun_by(reader, record)?.unwrap_or(record);
        items.push(Item::new(line, seq).quoting([source]));
    }
    Ok(Section::whole(Topic::Growth, items))
}

/// A record that the caller may end.
pub(super) struct Owned {
    pub peer: PeerId,
    pub kind: RecordKind,
}
from_row!(Owned { peer, kind });

/// A peer may end its own records, and the operator anyone's.
pub(super) fn owned(reader: &Reader, record: Seq) -> Result<Owned> {
    // A commitment is its present holder's, who may have been handed it.
    let owner =
        "SELECT coalesce((SELECT peer FROM view.pledges WHERE seq = ?1), peer) AS peer, kind
                 FROM view.records WHERE seq = ?1";
    let Some(found) = reader.row::<Owned>(owner, [record])? else {
        return Err(Code::NotFound.because(format!("event {record} is not a record")));
    };
    if reader.caller().is_some() && !peers::is_calling(reader, &found.peer)? {
        return Err(
            Code::Denied.because(format!("event {record} is another peer's {}", found.kind))
        );
    }
    Ok(found)
}

/// Close a commitment, or retire a habit or any other record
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
        let reason =
            text::optional_prose("the reason", self.reason.as_deref())?.unwrap_or_default();
        call.write(|writer| {
            let record = super::rituals::callers_own(writer, self.seq)?;
            let Owned { peer, kind } = owned(writer, record)?;
            if let Some(earlier) = ending(writer, record)? {
                return Ok(Written { seq: earlier.seq, repeated: true });
            }
            // The reason is as private as what it is about.
            let tier = Tier::of(&writer.event(record)?);
            let retired = Draft::new(&peer, RecordRetired { record, kind }, Text { text: reason });
            Ok(Written { seq: writer.append(retired.tier(tier))?, repeated: false })
        })
    }
}
