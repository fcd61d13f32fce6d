//! The hashed bytes. Changing anything here breaks every stored trail.

use hmac::{Hmac, KeyInit, Mac};
use rusqlite::Row;
use sha2::{Digest as _, Sha256};

use crate::Seq;

pub type Digest = [u8; 32];

/// Feeds each field behind its length, so that no two lists of fields give the same bytes.
fn frame(fields: &[&[u8]], mut update: impl FnMut(&[u8])) {
    for field in fields {
        update(&(field.len() as u64).to_be_bytes());
        update(field);
    }
}

fn hash(fields: &[&[u8]]) -> Digest {
    let mut hasher = Sha256::new();
    frame(fields, |bytes| hasher.update(bytes));
    hasher.finalize().into()
}

/// What the chain holds in place of a body. The salt goes with the body, so an erased one cannot be guessed.
pub fn body_digest(salt: &[u8], body: &[u8]) -> Digest {
    hash(&[b"wakeline.body/v1", salt, body])
}

pub(crate) fn keyed(secret: &[u8], purpose: &str, parts: &[&str]) -> String {
    let mut mac = Hmac::<Sha256>::new_from_slice(secret).expect("HMAC takes a key of any length");
    for part in std::iter::once(&purpose).chain(parts) {
        frame(&[part.as_bytes()], |bytes| mac.update(bytes));
    }
    hex::encode(&mac.finalize().into_bytes()[..16])
}

/// One event exactly as stored.
#[derive(Clone, Copy)]
pub struct Link<'a> {
    pub seq: Seq,
    pub kind: &'a str,
    pub version: u32,
    pub subject: &'a str,
    pub actor: &'a str,
    pub tier: &'a str,
    pub at: &'a str,
    pub recorded_at: &'a str,
    pub refs: &'a str,
    pub digest: &'a [u8],
    pub salt: Option<&'a [u8]>,
    pub body: Option<&'a str>,
    pub hash: &'a [u8],
}

impl<'a> Link<'a> {
    pub(crate) const COLUMNS: &'static str =
        "seq, kind, version, subject, actor, tier, at, recorded_at, refs, digest, salt, body, hash";

    pub(crate) fn from_row(row: &'a Row) -> rusqlite::Result<Link<'a>> {
        Ok(Link {
            seq: row.get(0)?,
            kind: row.get_ref(1)?.as_str()?,
            version: row.get(2)?,
            subject: row.get_ref(3)?.as_str()?,
            actor: row.get_ref(4)?.as_str()?,
            tier: row.get_ref(5)?.as_str()?,
            at: row.get_ref(6)?.as_str()?,
            recorded_at: row.get_ref(7)?.as_str()?,
            refs: row.get_ref(8)?.as_str()?,
            digest: row.get_ref(9)?.as_blob()?,
            salt: row.get_ref(10)?.as_blob_or_null()?,
            body: row.get_ref(11)?.as_str_or_null()?,
            hash: row.get_ref(12)?.as_blob()?,
        })
    }

    /// The hash that this event must have when it follows `previous`.
    pub fn hash_after(&self, previous: &Digest) -> Digest {
        hash(&[
            b"wakeline.event/v1",
            previous,
            &self.seq.to_be_bytes(),
            self.kind.as_bytes(),
            &u64::from(self.version).to_be_bytes(),
            self.subject.as_bytes(),
            self.actor.as_bytes(),
            self.tier.as_bytes(),
            self.at.as_bytes(),
            self.recorded_at.as_bytes(),
            self.refs.as_bytes(),
            self.digest,
        ])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn moving_a_byte_between_fields_changes_the_hash() {
        assert_ne!(body_digest(b"ab", b"c"), body_digest(b"a", b"bc"));
        assert_ne!(keyed(b"key", "ab", &["c"]), keyed(b"key", "a", &["bc"]));
    }

    #[test]
    fn another_trail_gives_the_same_parts_another_key() {
        assert_ne!(keyed(b"one", "handle", &["heron"]), keyed(b"two", "handle", &["heron"]));
    }
}
