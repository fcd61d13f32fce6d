//! The events that put a commit or a record on the trail.

use super::PatchFingerprint;
use crate::kernel::prelude::*;
use crate::team::peers;

#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    JsonSchema,
    ValueEnum,
)]
#[serde(rename_all = "kebab-case")]
pub enum RecordKind {
    /// Something that was done
    #[default]
    Deed,
    /// Something worth remembering
    Note,
    /// Something promised, open until it is retired
    Commitment,
    /// A way of working, kept until it is retired
    Habit,
    /// Something that blocked the work
    Stall,
    /// How the peer describes itself
    SelfDescription,
    /// A practice that peers share. Its words, or its #SEQ, take up another's
    Ritual,
}
named_variants!(RecordKind);

impl RecordKind {
    /// Whether a peer holds a record of this kind until it is retired. The others tell of one moment.
    pub fn is_held(self) -> bool {
        matches!(self, RecordKind::Commitment | RecordKind::Habit | RecordKind::Ritual)
    }
}

/// Recorded by the peer itself, or imported from another tool.
#[derive(Default, Serialize, Deserialize)]
pub struct RecordAdded {
    pub kind: RecordKind,
    /// The HMAC of the caller's retry key.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub key: Option<String>,
    /// The wake that it was recorded in.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub wake: Option<WakeId>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub repository: Option<RepositoryId>,
    /// The record that this one takes the place of, and thereby retires.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub replaces: Option<Seq>,
    /// The peer that a commitment is for.
    #[serde(rename = "for", default, skip_serializing_if = "Option::is_none")]
    pub owed_to: Option<PeerId>,
    /// The record that began the ritual which this one takes up. The text is there, and not here.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub adopts: Option<Seq>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Recorded {
    pub text: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub directions: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub engine: Option<String>,
}

impl Kind for RecordAdded {
    const NAME: &str = "record.added";
    type Subject = PeerId;
    type Body = Recorded;

    fn tell(entry: &Entry<Self>, reader: &Reader) -> Result<Told> {
        if let Some(begun) = entry.refs.adopts {
            return Told::new("took up a ritual", text_at(reader, begun)?);
        }
        let mut text = entry.text(|recorded| &recorded.text);
        if let Some(peer) = &entry.refs.owed_to {
            text = format!("For {}: {text}", peers::who(reader, peer)?.name);
        }
        let is_change = entry.refs.replaces.is_some();
        let verb = match entry.refs.kind {
            RecordKind::Note if is_change => "corrected a note",
            RecordKind::Commitment if is_change => "changed a commitment",
            RecordKind::Habit if is_change => "changed a habit",
            RecordKind::Deed => "did",
            RecordKind::Note => "noted",
            RecordKind::Commitment => "took on",
            RecordKind::Habit => "took up a habit",
            RecordKind::Stall => "was blocked",
            RecordKind::SelfDescription => "described itself",
            RecordKind::Ritual => "began a ritual",
        };
        Told::new(verb, text)
    }

    fn searchable(recorded: Recorded) -> Option<String> {
        Some(recorded.text)
    }
}

/// One peer's credit for one commit.
#[derive(Serialize, Deserialize)]
pub struct DeedCommitted {
    /// From [`commit_key`].
    pub commit: String,
    pub repository: RepositoryId,
    /// The wake that it was made in.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub wake: Option<WakeId>,
    /// A run of the peer made it without a wake, as one does that can only read.
    #[serde(rename = "inRun", default, skip_serializing_if = "std::ops::Not::not")]
    pub in_run: bool,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Committed {
    pub commit: String,
    /// Without the lines that name people, so that erasing a peer leaves nothing in another's deed.
    pub message: String,
    pub paths: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub engine: Option<String>,
    /// For a commit made in a wake, how it is recognised after a rebase or a squash.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub print: Option<PatchFingerprint>,
}

impl Kind for DeedCommitted {
    const NAME: &str = "deed.committed";
    const PLACES: &[&str] = &["paths"];
    type Subject = PeerId;
    type Body = Committed;

    fn tell(entry: &Entry<Self>, _: &Reader) -> Result<Told> {
        Told::new("committed", entry.text(|committed| &committed.message))
    }

    fn searchable(committed: Committed) -> Option<String> {
        Some(committed.message)
    }
}

/// How a commit is remembered, even after its deeds are erased.
pub fn commit_key(db: &Db, commit: &str) -> String {
    db.keyed("commit", &[commit])
}

/// A deed no longer counts, because another stands for the same work or for its true author.
#[derive(Serialize, Deserialize)]
pub struct DeedSuperseded {
    pub deed: Seq,
    pub by: Seq,
}

impl Kind for DeedSuperseded {
    const NAME: &str = "deed.superseded";
    type Subject = PeerId;
    type Body = Empty;

    fn tell(entry: &Entry<Self>, _: &Reader) -> Result<Told> {
        Told::new(
            "had a commit replaced",
            format!("#{} now counts as #{}", entry.refs.deed, entry.refs.by),
        )
    }
}

/// Like [`text_of`], and for a ritual that was taken up, the words of the peer that began it.
pub fn text_at(reader: &Reader, seq: Seq) -> Result<String> {
    let event = reader.event(seq)?;
    if let Some(record) = event.decode::<RecordAdded>()?
        && let Some(begun) = record.refs.adopts
    {
        return text_of(&reader.event(begun)?);
    }
    text_of(&event)
}

/// The text of a commit or record, or what stands for it.
pub fn text_of(event: &Event) -> Result<String> {
    if let Some(deed) = event.decode::<DeedCommitted>()? {
        return Ok(deed.text(|committed| &committed.message));
    }
    let record = event.entry::<RecordAdded>()?;
    Ok(record.text(|recorded| &recorded.text))
}
