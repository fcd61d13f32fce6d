//! Typed reads of what peers are and were called: names, handles and Git signatures.

use super::{Group, Signature};
use crate::kernel::prelude::*;

pub struct Name {
    pub text: String,
    /// The event that gave it.
    pub seq: Seq,
}
from_row!(Name { text, seq });

/// The name that this very peer bore at the reader's moment, whatever it is linked into.
pub fn name(reader: &Reader, peer: &PeerId) -> Result<Option<Name>> {
    let latest =
        "SELECT name AS text, seq FROM view.names WHERE peer = ?1 AND at <= ?2 AND until > ?2
                  ORDER BY at DESC, seq DESC LIMIT 1";
    reader.row(latest, (peer, reader.moment))
}

/// The name that this very peer bore just before the event `seq`, which happened at `at`.
pub fn name_before(db: &Db, peer: &PeerId, at: Time, seq: Seq) -> Result<Option<String>> {
    let latest =
        "SELECT name FROM view.names WHERE peer = ?1 AND (at, seq) < (?2, ?3) AND until_seq >= ?3
                  ORDER BY at DESC, seq DESC LIMIT 1";
    db.value(latest, (peer, at, seq))
}

/// The name that an event gave, unless it was erased.
pub fn name_given_by(db: &Db, seq: Seq) -> Result<Option<String>> {
    db.value("SELECT name FROM view.names WHERE seq = ?1", [seq])
}

/// Every name that this very peer had been given by `at`, the latest first.
pub fn names_by(db: &Db, peer: &PeerId, at: Time) -> Result<Vec<Name>> {
    let given = "SELECT name AS text, seq FROM view.names WHERE peer = ?1 AND at <= ?2
                 ORDER BY at DESC, seq DESC";
    db.rows(given, (peer, at))
}

/// A name that a veto took away.
pub struct VetoedName {
    pub name: String,
    /// The event that gave it.
    pub seq: Seq,
    pub until: Time,
}
from_row!(VetoedName { name, seq, until });

/// The name last vetoed by the reader's moment, of those given after the event `after`.
pub fn last_vetoed_name(reader: &Reader, peer: &PeerId, after: Seq) -> Result<Option<VetoedName>> {
    let vetoed =
        "SELECT name, seq, until FROM view.names WHERE peer = ?1 AND seq > ?2 AND until <= ?3
                  ORDER BY until_seq DESC LIMIT 1";
    reader.row(vetoed, (peer, after, reader.moment))
}

/// The handle that this very peer had at the reader's moment.
pub fn present_handle(reader: &Reader, peer: &PeerId) -> Result<Option<String>> {
    handle_before(reader, peer, reader.moment, Seq::MAX)
}

/// The handle that this very peer had just before the event `seq`, which happened at `at`.
pub fn handle_before(db: &Db, peer: &PeerId, at: Time, seq: Seq) -> Result<Option<String>> {
    let latest = "SELECT handle FROM view.handles WHERE peer = ?1 AND (at, seq) < (?2, ?3)
                  ORDER BY at DESC, seq DESC LIMIT 1";
    db.value(latest, (peer, at, seq))
}

/// Every handle that this very peer has had.
pub fn own_handles(db: &Db, peer: &PeerId) -> Result<Vec<String>> {
    db.values("SELECT handle FROM view.handles WHERE peer = ?1", [peer])
}

/// A card's handles up to the reader's moment: those of its own peer first, and the latest first.
pub fn handles(reader: &Reader, group: &Group, root: &PeerId) -> Result<Vec<String>> {
    let by_date = "SELECT handle FROM view.handles WHERE peer IN (SELECT value FROM json_each(?1))
                   AND at <= ?3 ORDER BY peer != ?2, at DESC, seq DESC";
    let mut handles: Vec<String> = Vec::new();
    for handle in reader.values::<String>(by_date, (group, root, reader.moment))? {
        if !handles.iter().any(|later| later.eq_ignore_ascii_case(&handle)) {
            handles.push(handle);
        }
    }
    Ok(handles)
}

/// Every handle that anyone has had, with its peer.
pub fn all_handles(db: &Db) -> Result<Vec<(PeerId, String)>> {
    db.rows("SELECT peer, handle FROM view.handles", [])
}

from_row!(Signature { name, email });

/// The signatures of this very peer.
pub fn own_signatures(db: &Db, peer: &PeerId) -> Result<Vec<Signature>> {
    db.rows(
        "SELECT name, email FROM view.signatures WHERE peer = ?1 AND name NOT NULL ORDER BY seq",
        [peer],
    )
}

pub fn signatures(db: &Db, group: &Group) -> Result<Vec<Signature>> {
    let signatures = "SELECT name, email FROM view.signatures
                      WHERE peer IN (SELECT value FROM json_each(?1)) AND name NOT NULL ORDER BY seq";
    db.rows(signatures, [group])
}

/// A signature as it is kept. Its keys outlast the erasure of its name and address.
pub struct StoredSignature {
    pub seq: Seq,
    pub peer: PeerId,
    pub key: String,
    pub identity: String,
    pub name: Option<String>,
    pub email: Option<String>,
    /// The key of the signature that a `.mailmap` gives for it.
    pub mapped_to: Option<String>,
}
from_row!(StoredSignature { seq, peer, key, identity, name, email, mapped_to });

pub fn has_signatures(db: &Db) -> Result<bool> {
    db.exists("SELECT 1 FROM view.signatures", [])
}

pub fn all_signatures(db: &Db) -> Result<Vec<StoredSignature>> {
    let all =
        "SELECT seq, peer, key, identity, name, email, mapped_to FROM view.signatures ORDER BY seq";
    db.rows(all, [])
}

/// The peer behind a signature's identity.
pub struct Signer {
    pub peer: PeerId,
    pub erased: bool,
    /// Whether it has signed in exactly this way before.
    pub has_signed: bool,
}
from_row!(Signer { peer, erased, has_signed });

pub fn signer(db: &Db, identity: &str, key: &str) -> Result<Option<Signer>> {
    let known = "SELECT peer, erased, key = ?2 AS has_signed FROM view.signatures JOIN view.peers ON id = peer
                 WHERE identity = ?1 ORDER BY has_signed DESC LIMIT 1";
    db.row(known, (identity, key))
}

/// A signature, or the first name of a peer that has none.
pub struct Byline {
    pub card: PeerId,
    pub seq: Seq,
    pub born_at: Time,
    pub name: String,
    pub email: Option<String>,
    /// The key of the signature, or of the one that a `.mailmap` gives for it.
    pub mapped_key: Option<String>,
}
from_row!(Byline { card, seq, born_at, name, email, mapped_key });

/// The bylines of all who were on the team at the reader's moment, oldest first.
pub fn bylines(reader: &Reader) -> Result<Vec<Byline>> {
    let bylines = "
        SELECT root AS card, seq, born_at, name, email, mapped_key FROM view.peers JOIN (
            SELECT peer, seq, name, email, coalesce(mapped_to, key) AS mapped_key FROM view.signatures
            WHERE name NOT NULL
            UNION ALL SELECT peer, seq, name, NULL, NULL FROM view.names first
            WHERE at = ?2 AND NOT EXISTS (SELECT 1 FROM view.signatures WHERE peer = first.peer)
        ) ON peer = id WHERE NOT erased AND NOT is_tool AND born_at <= ?1 ORDER BY seq";
    reader.rows(bylines, (reader.moment, Time::MIN))
}

/// Every name, handle and address that this very peer has had.
pub fn labels(db: &Db, peer: &PeerId) -> Result<Vec<String>> {
    db.values(
        "SELECT name FROM view.names WHERE peer = ?1 UNION SELECT handle FROM view.handles WHERE peer = ?1
         UNION SELECT name FROM view.signatures WHERE peer = ?1 AND name NOT NULL
         UNION SELECT email FROM view.signatures WHERE peer = ?1 AND email != ''",
        [peer],
    )
}
