//! Typed reads of who is on the team, for the concepts that list peers.

use std::collections::HashSet;

use super::Group;
use crate::kernel::prelude::*;

/// One peer's own record, whatever it is linked into.
pub struct Member {
    pub id: PeerId,
    /// The peer whose card shows it.
    pub root: PeerId,
    /// The peer that it was linked into.
    pub parent: Option<PeerId>,
    /// The first of the links that were made together with that one.
    pub link_batch: Option<Seq>,
    pub erased: bool,
    /// When it was first seen, which may be before it was added.
    pub born_at: Time,
    pub born_seq: Seq,
    /// When it last did something.
    pub last_at: Option<Time>,
}
from_row!(Member { id, root, parent, link_batch, erased, born_at, born_seq, last_at });

const MEMBERS: &str =
    "SELECT id, root, parent, link_batch, erased, born_at, born_seq, last_at FROM view.peers";

pub fn member(db: &Db, peer: &PeerId) -> Result<Option<Member>> {
    db.row(&format!("{MEMBERS} WHERE id = ?1"), [peer])
}

pub fn members(db: &Db, group: &Group) -> Result<Vec<Member>> {
    let mut members = Vec::new();
    for peer in group.iter() {
        members.extend(member(db, peer)?);
    }
    Ok(members)
}

/// Every peer that is not erased, in the order in which they were added.
pub fn team(db: &Db) -> Result<Vec<Member>> {
    db.rows(&format!("{MEMBERS} WHERE NOT erased AND NOT is_tool ORDER BY born_seq"), [])
}

/// The peers that have a card of their own, in the order in which they were added.
pub fn cards(db: &Db) -> Result<Vec<PeerId>> {
    db.values("SELECT id FROM view.peers WHERE id = root AND NOT erased AND NOT is_tool ORDER BY born_seq", [])
}

/// The peer whose card shows `peer`, unless it was erased or is a tool.
pub fn card_of(db: &Db, peer: &PeerId) -> Result<Option<PeerId>> {
    db.value("SELECT root FROM view.peers WHERE id = ?1 AND NOT erased AND NOT is_tool", [peer])
}

pub fn is_erased(db: &Db, peer: &PeerId) -> Result<bool> {
    db.exists("SELECT 1 FROM view.peers WHERE id = ?1 AND erased", [peer])
}

/// Whether it is a coding tool, which keeps the commits that name nobody else and is on no list of peers.
pub fn is_tool(db: &Db, peer: &PeerId) -> Result<bool> {
    db.exists("SELECT 1 FROM view.peers WHERE id = ?1 AND is_tool", [peer])
}

/// The peer that has this id, or has or had this handle.
pub fn by_id_or_handle(db: &Db, typed: &str) -> Result<Option<Member>> {
    db.row(
        &format!("{MEMBERS} WHERE id IN (?1, (SELECT peer FROM view.handles WHERE handle = ?1))"),
        [typed],
    )
}

/// The cards that had worked in a repository by the reader's moment.
pub fn cards_in(reader: &Reader, repository: &RepositoryId) -> Result<HashSet<PeerId>> {
    let worked = "SELECT root FROM view.workplaces JOIN view.peers ON id = peer
                  WHERE repository = ?1 AND since <= ?2";
    let cards = reader.values(worked, (repository, reader.moment))?;
    Ok(HashSet::from_iter(cards))
}
