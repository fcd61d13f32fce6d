//! The events of a peer: its birth, handles, signatures, links and erasure.

use super::who;
use crate::kernel::prelude::*;

#[derive(Serialize, Deserialize)]
pub struct PeerBorn {}

#[derive(Serialize, Deserialize)]
pub struct Birth {
    pub handle: String,
    pub name: String,
}

impl Kind for PeerBorn {
    const NAME: &str = "peer.born";
    const PLACES: &[&str] = &["handle", "name"];
    type Subject = PeerId;
    type Body = Birth;

    fn tell(entry: &Entry<Self>, _: &Reader) -> Result<Told> {
        Told::new("joined the team", entry.text(|birth| format!("@{}", birth.handle)))
    }
}

/// The body is the new handle. Earlier ones still resolve.
#[derive(Default, Serialize, Deserialize)]
pub struct HandleChanged {
    /// It was entered later, under the date that the event has.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub entered: bool,
    /// By this HMAC, a line that is imported again is recognised.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub key: Option<String>,
}

impl Kind for HandleChanged {
    const NAME: &str = "handle.changed";
    const PLACES: &[&str] = &["text"];
    type Subject = PeerId;
    type Body = Text;

    fn tell(entry: &Entry<Self>, _: &Reader) -> Result<Told> {
        Told::new("got a new handle", entry.text(|handle| format!("@{}", handle.text)))
    }
}

/// A Git name and address.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Signature {
    pub name: String,
    pub email: String,
}

/// Both keys are HMACs, so that an erased signature is still recognised.
#[derive(Serialize, Deserialize)]
pub struct SignatureAdded {
    pub key: String,
    /// Shared by the signatures that are one peer by rule, such as those of a lasting address.
    pub identity: String,
}

impl Kind for SignatureAdded {
    const NAME: &str = "signature.added";
    type Subject = PeerId;
    type Body = Signature;

    fn tell(entry: &Entry<Self>, _: &Reader) -> Result<Told> {
        Told::new(
            "signs as",
            entry.text(|signature| format!("{} <{}>", signature.name, signature.email)),
        )
    }
}

/// A repository's `.mailmap` gives one of the peer's signatures another name or address.
#[derive(Serialize, Deserialize)]
pub struct SignatureMapped {
    /// The event that added the signature.
    pub signature: Seq,
    /// The key of the signature that it maps to.
    pub to: String,
}

impl Kind for SignatureMapped {
    const NAME: &str = "signature.mapped";
    type Subject = PeerId;
    type Body = Empty;

    fn tell(_: &Entry<Self>, _: &Reader) -> Result<Told> {
        Told::new("has another signature in .mailmap", "")
    }
}

/// The subject is a coding tool. It is no peer, and only keeps the commits that name nobody else.
#[derive(Serialize, Deserialize)]
pub struct ToolRecognised {
    /// The version of the marks that it was recognised by.
    pub rules: u32,
}

impl Kind for ToolRecognised {
    const NAME: &str = "tool.recognised";
    type Subject = PeerId;
    type Body = Empty;

    fn tell(_: &Entry<Self>, _: &Reader) -> Result<Told> {
        Told::new("is a coding tool, not a peer", "")
    }
}

#[derive(Serialize, Deserialize)]
pub struct PeerLinked {
    pub into: PeerId,
    /// Of links that were made together, each after the first cites the first.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub batch: Option<Seq>,
}

impl Kind for PeerLinked {
    const NAME: &str = "peer.linked";
    type Subject = PeerId;
    type Body = Empty;

    fn tell(entry: &Entry<Self>, reader: &Reader) -> Result<Told> {
        let own = match super::name(reader, &entry.subject)? {
            Some(name) => name.text,
            None => String::new(),
        };
        let other = who(reader, &entry.refs.into)?.name;
        Told::new("was linked", format!("{own} is the same peer as {other}"))
    }
}

#[derive(Serialize, Deserialize)]
pub struct PeerUnlinked {
    pub from: PeerId,
}

impl Kind for PeerUnlinked {
    const NAME: &str = "peer.unlinked";
    type Subject = PeerId;
    type Body = Empty;

    fn tell(entry: &Entry<Self>, reader: &Reader) -> Result<Told> {
        Told::new(
            "was unlinked",
            format!("Apart from {} again", who(reader, &entry.refs.from)?.name),
        )
    }
}

/// From here on the peer is off the roster, and no import brings it back.
#[derive(Serialize, Deserialize)]
pub struct PeerErased {}

impl Kind for PeerErased {
    const NAME: &str = "peer.erased";
    type Subject = PeerId;
    type Body = Empty;

    fn tell(_: &Entry<Self>, _: &Reader) -> Result<Told> {
        Told::new("was erased", "")
    }
}
