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
#[derive(Serialize, Deserialize)]
pub struct HandleChanged {}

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

#[derive(Serialize, Deserialize)]
pub struct PeerLinked {
    pub into: PeerId,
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
