//! Peers that are linked share one card. A group is a card's peers, in a form that SQL can match.

use std::ops::Deref;

use rusqlite::types::{Assign, ToSql};

use crate::kernel::prelude::*;

/// Some peers. As the parameter `?N` of a query, they are matched by `IN (SELECT value FROM json_each(?N))`.
#[derive(Clone, Debug)]
pub struct Group(Vec<PeerId>);

impl Deref for Group {
    type Target = [PeerId];

    fn deref(&self) -> &[PeerId] {
        &self.0
    }
}

impl ToSql for Group {
    fn to_sql(&self, assign: Assign) -> rusqlite::Result<()> {
        Json(&self.0).to_sql(assign)
    }
}

/// The peer and all that are linked with it, the oldest first.
pub fn group(db: &Db, peer: &PeerId) -> Result<Group> {
    let linked = "SELECT born_seq, id FROM view.peers
                  WHERE root = (SELECT root FROM view.peers WHERE id = ?1)";
    let mut members: Vec<(Seq, PeerId)> = db.rows(linked, [peer])?;
    // Each card asks several times, and SQLite is slow to set up a sort of one row.
    members.sort();
    Ok(Group(members.into_iter().map(|(_, id)| id).collect()))
}

/// The group of one card, or else every peer that is not erased.
pub fn group_or_team(db: &Db, peer: Option<&PeerId>) -> Result<Group> {
    match peer {
        Some(peer) => group(db, peer),
        None => {
            Ok(Group(db.values("SELECT id FROM view.peers WHERE NOT erased AND NOT is_tool", [])?))
        }
    }
}

/// The peer whose card shows `peer`: itself, unless it is linked.
pub fn root(db: &Db, peer: &PeerId) -> Result<PeerId> {
    let root = db.value("SELECT root FROM view.peers WHERE id = ?1", [peer])?;
    Ok(root.unwrap_or_else(|| peer.clone()))
}

/// Whether the caller is this peer, or one that is linked with it.
pub fn is_calling(reader: &Reader, peer: &PeerId) -> Result<bool> {
    match reader.caller() {
        Some(caller) => Ok(root(reader, caller)? == root(reader, peer)?),
        None => Ok(false),
    }
}
