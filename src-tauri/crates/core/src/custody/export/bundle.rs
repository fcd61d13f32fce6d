//! A bundle's lines, and how they are written. `docs/bundle-format.md` specifies them.

use std::borrow::Cow;
use std::io::{self, Write};

use sha2::{Digest, Sha256};
use wakeline_trail::Link;

use crate::kernel::Head;
use crate::kernel::prelude::*;

pub const FORMAT: &str = "wakeline.bundle/v1";

/// The first line.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Header {
    pub format: String,
    pub exported_at: Time,
    pub head: Head,
    /// The subjects whose bodies it carries, or `None` for everyone's.
    pub peers: Option<Vec<PeerId>>,
}

impl Header {
    /// Whether the bundle leaves this event's body out on purpose.
    pub fn withholds(&self, link: &Link) -> bool {
        if link.tier != "shared" {
            return true;
        }
        match &self.peers {
            Some(peers) => !peers.iter().any(|peer| peer.as_str() == link.subject),
            None => false,
        }
    }
}

/// One event. `refs` and `body` are strings, because the chain covers their stored bytes.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Line<'a> {
    pub seq: Seq,
    #[serde(borrow)]
    pub kind: Cow<'a, str>,
    pub version: u32,
    #[serde(borrow)]
    pub subject: Cow<'a, str>,
    #[serde(borrow)]
    pub actor: Cow<'a, str>,
    #[serde(borrow)]
    pub tier: Cow<'a, str>,
    #[serde(borrow)]
    pub at: Cow<'a, str>,
    #[serde(borrow)]
    pub recorded_at: Cow<'a, str>,
    pub refs: Cow<'a, str>,
    pub digest: Hex,
    pub salt: Option<Hex>,
    pub body: Option<Cow<'a, str>>,
    pub hash: Hex,
}

#[derive(Serialize, Deserialize)]
pub struct Hex(#[serde(with = "hex")] Vec<u8>);

impl<'a> Line<'a> {
    fn of(link: &Link<'a>, withheld: bool) -> Line<'a> {
        Line {
            seq: link.seq,
            kind: link.kind.into(),
            version: link.version,
            subject: link.subject.into(),
            actor: link.actor.into(),
            tier: link.tier.into(),
            at: link.at.into(),
            recorded_at: link.recorded_at.into(),
            refs: link.refs.into(),
            digest: Hex(link.digest.into()),
            salt: if withheld { None } else { link.salt.map(|salt| Hex(salt.into())) },
            body: if withheld { None } else { link.body.map(Cow::from) },
            hash: Hex(link.hash.into()),
        }
    }

    pub fn link(&self) -> Link<'_> {
        Link {
            seq: self.seq,
            kind: &self.kind,
            version: self.version,
            subject: &self.subject,
            actor: &self.actor,
            tier: &self.tier,
            at: &self.at,
            recorded_at: &self.recorded_at,
            refs: &self.refs,
            digest: &self.digest.0,
            salt: self.salt.as_ref().map(|salt| salt.0.as_slice()),
            body: self.body.as_deref(),
            hash: &self.hash.0,
        }
    }
}

/// The last line. It covers the bytes that the chain does not, such as the header's.
pub fn checksum_line(written: Sha256) -> String {
    format!("{{\"sha256\":\"{}\"}}\n", hex::encode(written.finalize()))
}

/// What became of a bundle's bodies.
#[derive(Clone, Debug, Default, PartialEq, Serialize, JsonSchema)]
pub struct Bodies {
    pub included: u64,
    /// Private ones, and in one peer's bundle everyone else's.
    pub withheld: u64,
    pub erased: u64,
}

impl Bodies {
    pub fn count(&mut self, has_body: bool, withheld: bool) {
        match (has_body, withheld) {
            (true, _) => self.included += 1,
            (false, true) => self.withheld += 1,
            (false, false) => self.erased += 1,
        }
    }
}

/// Writes a bundle one event at a time.
pub struct BundleWriter<W> {
    out: W,
    header: Header,
    written: Sha256,
    bodies: Bodies,
}

impl<W: Write> BundleWriter<W> {
    pub fn begin(mut out: W, header: Header) -> io::Result<Self> {
        let mut written = Sha256::new();
        write_line(&mut out, &mut written, &header)?;
        Ok(BundleWriter { out, header, written, bodies: Bodies::default() })
    }

    pub fn add(&mut self, link: &Link) -> io::Result<()> {
        let withheld = self.header.withholds(link);
        let line = Line::of(link, withheld);
        self.bodies.count(line.body.is_some(), withheld);
        write_line(&mut self.out, &mut self.written, &line)
    }

    pub fn finish(mut self) -> io::Result<Bodies> {
        self.out.write_all(checksum_line(self.written).as_bytes())?;
        Ok(self.bodies)
    }
}

fn write_line(
    out: &mut impl Write,
    written: &mut Sha256,
    value: &impl Serialize,
) -> io::Result<()> {
    let mut line = serde_json::to_vec(value)?;
    line.push(b'\n');
    written.update(&line);
    out.write_all(&line)
}
