//! The events that put a commit or a record on the trail.

use super::PatchFingerprint;
use crate::kernel::prelude::*;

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
}
named_variants!(RecordKind);

/// Recorded by the peer itself, or imported from another tool.
#[derive(Serialize, Deserialize)]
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

    fn tell(entry: &Entry<Self>, _: &Reader) -> Result<Told> {
        let verb = match entry.refs.kind {
            RecordKind::Deed => "did",
            RecordKind::Note => "noted",
            RecordKind::Commitment => "took on",
            RecordKind::Habit => "took up a habit",
            RecordKind::Stall => "was blocked",
            RecordKind::SelfDescription => "described itself",
        };
        Told::new(verb, entry.text(|recorded| &recorded.text))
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
            "had a deed superseded",
            format!("#{} now counts as #{}", entry.refs.deed, entry.refs.by),
        )
    }
}

/// The text of a commit or record, or what stands for it.
pub fn text_of(event: &Event) -> Result<String> {
    if let Some(deed) = event.decode::<DeedCommitted>()? {
        return Ok(deed.text(|committed| &committed.message));
    }
    let record = event.entry::<RecordAdded>()?;
    Ok(record.text(|recorded| &recorded.text))
}
