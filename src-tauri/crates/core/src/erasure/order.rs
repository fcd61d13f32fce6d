//! Making an order, journaling it, and carrying it from one copy of the trail to another.

use std::collections::BTreeSet;
use std::path::Path;

use super::ErasureOrdered;
use crate::agents::WorktreeAssigned;
use crate::deeds::DeedCommitted;
use crate::kernel::prelude::*;
use crate::kernel::{Db, Head};
use crate::leases::{self, EndCause, Lease};
use crate::peers::{PeerErased, PeerUnlinked};

/// Something by which an erased subject or commit can be recognised.
pub enum Mark<'a> {
    Handle(&'a str),
    Signature { name: &'a str, email: &'a str },
    Operator(&'a str),
    Commit(&'a str),
}

impl Mark<'_> {
    /// Its HMAC under the key of `db`.
    pub fn under(&self, db: &Db) -> String {
        match self {
            Mark::Handle(handle) => db.keyed("erased handle", &[&handle.to_lowercase()]),
            Mark::Signature { name, email } => {
                db.keyed("erased signature", &[name, &email.to_lowercase()])
            }
            Mark::Operator(name) => db.keyed("erased operator", &[name]),
            Mark::Commit(commit) => crate::deeds::commit_key(db, commit),
        }
    }
}

/// Whether an erasure holds this HMAC: a [`Mark`], or the key or identity of a signature.
pub fn remembers(db: &Db, mark: &str) -> Result<bool> {
    Ok(erasure_of(db, mark)?.is_some())
}

pub(super) fn erasure_of(db: &Db, mark: &str) -> Result<Option<Seq>> {
    Ok(db.value("SELECT erasure FROM view.erased_marks WHERE mark = ?1", [mark])?)
}

/// Every order on the trail, oldest first.
pub fn orders(db: &Db) -> Result<Vec<ErasureOrdered>> {
    let events = db.stored_events("kind = ?1 ORDER BY seq", [ErasureOrdered::NAME])?;
    events.iter().map(|event| Ok(event.entry::<ErasureOrdered>()?.refs)).collect()
}

/// The marks of everyone in `db`, under the key of `keyholder`.
fn marks(db: &Db, keyholder: &Db) -> Result<Vec<(Id, String)>> {
    let mut marks = Vec::new();
    for (peer, handle) in db.rows::<(Id, String)>("SELECT peer, handle FROM view.handles", [])? {
        marks.push((peer, Mark::Handle(&handle).under(keyholder)));
    }
    let signatures = "SELECT peer, name, email FROM view.signatures WHERE name NOT NULL";
    for (peer, name, email) in db.rows::<(Id, String, String)>(signatures, [])? {
        marks.push((peer, Mark::Signature { name: &name, email: &email }.under(keyholder)));
    }
    for (operator, name) in db.rows::<(Id, String)>("SELECT id, name FROM view.operators", [])? {
        marks.push((operator, Mark::Operator(&name).under(keyholder)));
    }
    Ok(marks)
}

/// The events that located a repository in a work tree that the peer took its handle from.
/// A folder that gave the repository its name is the repository's, and stays.
fn namesake_folders(db: &Db, peer: &Id) -> Result<Vec<Seq>> {
    let handles: Vec<String> =
        db.values("SELECT handle FROM view.handles WHERE peer = ?1", [peer])?;
    let folders: Vec<(Seq, String, Option<String>)> = db.rows(
        "SELECT l.seq, path, name FROM view.locations l JOIN view.repositories r ON r.id = repository
         WHERE path IN (SELECT body ->> 'text' FROM events WHERE +subject = ?1 AND kind = ?2)",
        (peer, WorktreeAssigned::NAME),
    )?;
    let is_namesake = |(_, path, repository): &(Seq, String, Option<String>)| {
        let folder = Path::new(path).file_name().unwrap_or_default().to_string_lossy();
        let gave = |name: &String| text::normalised(name) == text::normalised(&folder);
        handles.iter().any(gave) && !repository.iter().any(gave)
    };
    Ok(folders.into_iter().filter(is_namesake).map(|(seq, ..)| seq).collect())
}

/// A persona's repository is its own, so the record of one that bears its handle goes with it.
fn own_repositories(db: &Db, peer: &Id) -> Result<Vec<Seq>> {
    Ok(db.values(
        "SELECT seq FROM events WHERE subject IN (
             SELECT r.id FROM view.repositories r JOIN view.handles h ON h.handle = r.name WHERE h.peer = ?1)
         AND EXISTS (SELECT 1 FROM events WHERE +subject = ?1 AND kind GLOB 'persona.*')",
        [peer],
    )?)
}

impl ErasureOrdered {
    /// An order for these subjects and events of the reader's trail.
    pub(super) fn new(reader: &Reader, subjects: Vec<Id>, seqs: &[Seq]) -> Result<ErasureOrdered> {
        let mut known: Vec<(Id, String)> = marks(reader, reader)?;
        known.extend(reader.rows("SELECT peer, key FROM view.signatures UNION SELECT peer, identity FROM view.signatures", [])?);
        let mut marks: BTreeSet<String> = known
            .into_iter()
            .filter(|(id, _)| subjects.contains(id))
            .map(|(_, mark)| mark)
            .collect();
        let mut seqs: BTreeSet<Seq> = seqs.iter().copied().collect();
        for seq in seqs.clone() {
            // Each peer that a commit credits has its own copy of the message.
            if let Some(deed) = reader.event(seq)?.decode::<DeedCommitted>()? {
                seqs.extend(reader.values::<Seq>(
                    "SELECT seq FROM view.records WHERE commit_key = ?1",
                    [&deed.refs.commit],
                )?);
                marks.insert(deed.refs.commit);
            }
        }
        for subject in &subjects {
            seqs.extend(namesake_folders(reader, subject)?);
            seqs.extend(own_repositories(reader, subject)?);
        }
        let events = seqs
            .into_iter()
            .map(|seq| Ok(Head { seq, hash: reader.hash_of(seq)?.unwrap_or_default() }));
        let events = events.collect::<Result<_>>()?;
        Ok(ErasureOrdered {
            id: reader.call.new_id('e'),
            subjects,
            events,
            marks: marks.into_iter().collect(),
        })
    }

    /// The order's events that this trail holds.
    pub(super) fn events_in(&self, db: &Db) -> Result<Vec<Seq>> {
        let held = |event: &Head| {
            Ok((db.hash_of(event.seq)?.as_ref() == Some(&event.hash)).then_some(event.seq))
        };
        self.events.iter().map(held).filter_map(Result::transpose).collect()
    }

    /// Journals the order, and takes its peers off the team. Their text is still there.
    pub(super) fn journal(&self, writer: &Writer) -> Result<Seq> {
        let seq = writer.append(Draft::new(&writer.actor()?, self.clone(), Empty {}))?;
        // In a copy, a link may join a peer that goes to one that stays.
        for (peer, from) in writer.rows::<(Id, Id)>(
            "SELECT id, parent FROM view.peers WHERE parent NOT NULL AND NOT erased",
            [],
        )? {
            if self.subjects.contains(&peer) != self.subjects.contains(&from) {
                writer.append(Draft::new(&peer, PeerUnlinked { from }, Empty {}))?;
            }
        }
        for peer in &self.subjects {
            if writer.exists("SELECT 1 FROM view.peers WHERE id = ?1 AND NOT erased", [peer])? {
                if let Some(lease) = Lease::of_group(writer, peer)? {
                    leases::end(writer, &lease, EndCause::Ended, "")?;
                }
                writer.append(Draft::new(peer, PeerErased {}, Empty {}))?;
            }
        }
        Ok(seq)
    }
}

/// Journals an order that was given on the trail `origin`, unless this one has it already.
/// The same people and commits may have other ids here, so they are found by their marks too.
pub fn adopt(writer: &Writer, order: &ErasureOrdered, origin: &Db) -> Result<bool> {
    if writer.exists("SELECT 1 FROM view.erasures WHERE id = ?1", [&order.id])? {
        return Ok(false);
    }
    let mut subjects: BTreeSet<Id> = order.subjects.iter().cloned().collect();
    subjects.extend(
        marks(writer, origin)?
            .into_iter()
            .filter(|(_, mark)| order.marks.contains(mark))
            .map(|(id, _)| id),
    );
    let mut seqs = order.events_in(writer)?;
    if order.subjects.is_empty() && !order.marks.is_empty() {
        let commits = "SELECT seq, body ->> 'commit' FROM events WHERE kind = ?1 AND body NOT NULL";
        let commits: Vec<(Seq, String)> = writer.rows(commits, [DeedCommitted::NAME])?;
        let marked = commits
            .iter()
            .filter(|(_, commit)| order.marks.contains(&Mark::Commit(commit).under(origin)));
        seqs.extend(marked.map(|(seq, _)| seq));
    }
    let mut adopted = ErasureOrdered {
        id: order.id.clone(),
        ..ErasureOrdered::new(writer, Vec::from_iter(subjects), &seqs)?
    };
    adopted.marks =
        Vec::from_iter(BTreeSet::from_iter(adopted.marks.into_iter().chain(order.marks.clone())));
    adopted.events.extend(order.events.iter().filter(|event| !seqs.contains(&event.seq)).cloned());
    adopted.journal(writer)?;
    Ok(true)
}
