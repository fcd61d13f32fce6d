//! Which records share a message or a direction with those that are being erased.

use std::collections::BTreeSet;

use crate::kernel::prelude::*;
use crate::team::peers::Group;

/// The other deeds of the commits whose author has one of these. The author is the peer in whose
/// wake a commit was made, or else the first that it credits.
pub fn co_authors_copies(db: &Db, deeds: &BTreeSet<Seq>) -> Result<Vec<Seq>> {
    let copies = "
        SELECT twin.seq FROM json_each(?1) CROSS JOIN view.records own ON own.seq = value
        JOIN view.records twin ON twin.commit_key = own.commit_key AND twin.seq != own.seq
        WHERE own.wake NOT NULL OR NOT EXISTS (
            SELECT 1 FROM view.records other
            WHERE other.commit_key = own.commit_key AND (other.wake NOT NULL OR other.seq < own.seq))";
    db.values(copies, [Json(deeds)])
}

/// The peers that have a record among these events.
pub fn owners(db: &Db, seqs: &BTreeSet<Seq>) -> Result<Vec<PeerId>> {
    let owners = "SELECT DISTINCT peer FROM json_each(?1) CROSS JOIN view.records ON seq = value";
    db.values(owners, [Json(seqs)])
}

/// The directions that a card's records serve, without counting these events.
pub fn directions_apart_from(db: &Db, group: &Group, seqs: &BTreeSet<Seq>) -> Result<Vec<String>> {
    let served = "SELECT DISTINCT served.value FROM view.records, json_each(directions) served
                  WHERE peer IN (SELECT value FROM json_each(?1))
                  AND seq NOT IN (SELECT value FROM json_each(?2))";
    db.values(served, (group, Json(seqs)))
}
