//! Peers that bear one name: how to tell them apart, and when they may be the same one.

use std::collections::HashSet;

use super::{Group, group, mailbox_of, name, owner_of};
use crate::kernel::prelude::*;

/// What tutorials and test set-ups tell people to type.
const PLACEHOLDERS: [&str; 3] = ["yourname", "testuser", "johndoe"];

/// A name without case, accents, punctuation and spaces.
pub fn letters(name: &str) -> String {
    text::normalised(name).replace(' ', "")
}

/// The letters of a name without the path in front of it: `max`, for `crew/Max`.
pub fn short_name(name: &str) -> String {
    letters(name.rsplit('/').next().unwrap_or(name))
}

pub fn is_placeholder(name: &str) -> bool {
    PLACEHOLDERS.contains(&letters(name).as_str())
}

/// For a card whose name another card bears too: whose address it commits under, or else the address.
pub fn told_apart_by(
    reader: &Reader,
    group: &Group,
    root: &PeerId,
    own_name: &str,
) -> Result<Option<String>> {
    if !has_namesake(reader, root, own_name)? {
        return Ok(None);
    }
    let Some(mailbox) = mailbox_of(reader, group, root)? else { return Ok(None) };
    match owner_of(reader, &mailbox)? {
        Some(owner) if owner != own_name => Ok(Some(owner)),
        _ => Ok(Some(mailbox)),
    }
}

fn has_namesake(reader: &Reader, root: &PeerId, own_name: &str) -> Result<bool> {
    let bearers = "SELECT peer, seq FROM view.names JOIN view.peers ON id = peer
                   WHERE name = ?1 COLLATE NOCASE AND id = root AND id != ?2 AND NOT is_tool AND born_at <= ?3";
    for (other, seq) in reader.rows::<(PeerId, Seq)>(bearers, (own_name, root, reader.moment))? {
        if name(reader, &other)?.is_some_and(|present| present.seq == seq) {
            return Ok(true);
        }
    }
    Ok(false)
}

/// The short names that a card signs or joined under, and the keys that `.mailmap` knows it by.
pub struct Aliases(HashSet<String>);

impl Aliases {
    pub fn of(db: &Db, peer: &PeerId) -> Result<Aliases> {
        let group = group(db, peer)?;
        let keys = "SELECT coalesce(mapped_to, key) FROM view.signatures
                    WHERE peer IN (SELECT value FROM json_each(?1))";
        let mut aliases = HashSet::from_iter(db.values::<String>(keys, [&group])?);
        let names = "
            SELECT name FROM view.signatures WHERE peer IN (SELECT value FROM json_each(?1)) AND name NOT NULL
            UNION SELECT name FROM view.names WHERE peer IN (SELECT value FROM json_each(?1)) AND at = ?2";
        for name in db.values::<String>(names, (&group, Time::MIN))? {
            aliases.insert(short_name(&name));
        }
        aliases.remove("");
        Ok(Aliases(aliases))
    }

    pub fn overlap(&self, other: &Aliases) -> bool {
        !self.0.is_disjoint(&other.0)
    }
}

/// Whether two cards may be one peer that nobody has linked yet. That is too little to merge them on,
/// but enough not to say that they worked with each other.
pub fn may_be_same(db: &Db, one: &PeerId, other: &PeerId) -> Result<bool> {
    Ok(Aliases::of(db, one)?.overlap(&Aliases::of(db, other)?))
}
