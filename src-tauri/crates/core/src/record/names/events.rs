//! The events that give a peer a name, or refuse it one.

use crate::kernel::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum NameAct {
    Sketched,
    Assented,
    Declined,
    Vetoed,
    /// Seen in Git, with no recorded acceptance.
    Observed,
    /// Entered later under a past date, with no recorded acceptance.
    Recorded,
    /// A proposal was taken back before it was answered.
    Withdrawn,
    /// A change of handle, which leaves the name as it is.
    Handle,
}
named_variants!(NameAct);

/// A name, and why it was offered or taken.
#[derive(Serialize, Deserialize)]
pub struct Naming {
    pub name: String,
    pub reason: Option<String>,
}

/// An import found a lasting peer under a new name, which is the body. No assent was recorded.
#[derive(Serialize, Deserialize)]
pub struct NameObserved {}

impl Kind for NameObserved {
    const NAME: &str = "name.observed";
    type Subject = PeerId;
    type Body = Text;

    fn tell(entry: &Entry<Self>, _: &Reader) -> Result<Told> {
        Told::new("was seen under a new name", entry.text(|name| &name.text))
    }
}

/// The operator's word on a name that the peer has borne from the event's date on. No assent was recorded.
#[derive(Serialize, Deserialize)]
pub struct NameRecorded {
    /// By this HMAC, a line that is imported again is recognised.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub key: Option<String>,
}

impl Kind for NameRecorded {
    const NAME: &str = "name.recorded";
    type Subject = PeerId;
    type Body = Naming;

    fn tell(entry: &Entry<Self>, _: &Reader) -> Result<Told> {
        Told::new("had a past name entered", entry.text(|recorded| &recorded.name))
    }
}

/// Opens a round, which is known by this event's seq. Every event of a round has the bearer as its subject.
#[derive(Serialize, Deserialize)]
pub struct NameSketched {}

impl Kind for NameSketched {
    const NAME: &str = "name.sketched";
    const ACTORS_WORDS: bool = true;
    type Subject = PeerId;
    type Body = Naming;

    fn tell(entry: &Entry<Self>, _: &Reader) -> Result<Told> {
        Told::new("was offered a name", entry.text(|sketch| &sketch.name))
    }
}

/// The body repeats the name, so that the bearer keeps it if the sketch is erased.
#[derive(Serialize, Deserialize)]
pub struct NameAssented {
    pub round: Seq,
}

impl Kind for NameAssented {
    const NAME: &str = "name.assented";
    type Subject = PeerId;
    type Body = Naming;

    fn tell(entry: &Entry<Self>, _: &Reader) -> Result<Told> {
        Told::new("accepted a name", entry.text(|assent| &assent.name))
    }
}

/// The body is the reason, which may be empty.
#[derive(Serialize, Deserialize)]
pub struct NameDeclined {
    pub round: Seq,
}

impl Kind for NameDeclined {
    const NAME: &str = "name.declined";
    type Subject = PeerId;
    type Body = Text;

    fn tell(entry: &Entry<Self>, reader: &Reader) -> Result<Told> {
        Told::new("declined a name", sketched_name(reader, entry.refs.round)?)
    }
}

/// The body is the reason.
#[derive(Serialize, Deserialize)]
pub struct NameVetoed {
    pub round: Seq,
}

impl Kind for NameVetoed {
    const NAME: &str = "name.vetoed";
    const ACTORS_WORDS: bool = true;
    type Subject = PeerId;
    type Body = Text;

    fn tell(entry: &Entry<Self>, reader: &Reader) -> Result<Told> {
        Told::new("had a name vetoed", sketched_name(reader, entry.refs.round)?)
    }
}

/// The body is the reason, which may be empty.
#[derive(Serialize, Deserialize)]
pub struct NameWithdrawn {
    pub round: Seq,
}

impl Kind for NameWithdrawn {
    const NAME: &str = "name.withdrawn";
    const ACTORS_WORDS: bool = true;
    type Subject = PeerId;
    type Body = Text;

    fn tell(entry: &Entry<Self>, reader: &Reader) -> Result<Told> {
        Told::new("had a proposed name withdrawn", sketched_name(reader, entry.refs.round)?)
    }
}

pub(super) fn sketched_name(reader: &Reader, round: Seq) -> Result<String> {
    Ok(reader.entry::<NameSketched>(round)?.text(|sketch| &sketch.name))
}
