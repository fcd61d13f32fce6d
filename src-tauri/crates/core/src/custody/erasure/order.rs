//! Making an order, journaling it, and carrying it from one copy of the trail to another.

use std::collections::BTreeSet;
use std::path::Path;

use super::ErasureOrdered;
use crate::kernel::Head;
use crate::kernel::prelude::*;
use crate::record::deeds::{self, DeedCommitted, DeedSuperseded};
use crate::runs::agents::WorktreeAssigned;
use crate::sources::persona;
use crate::team::leases::{self, EndCause, Lease};
use crate::team::peers::{self, PeerErased, PeerUnlinked};
use crate::team::tombstones::Trace;
use crate::team::{repositories, settings};

/// Every order on the trail, oldest first.
pub fn orders(db: &Db) -> Result<Vec<ErasureOrdered>> {
    let orders = db.refs(Filter::of::<ErasureOrdered>())?;
    Ok(orders.into_iter().map(|order| order.refs).collect())
}

/// The tombstone keys of everyone in `db`, under the key of `keyholder`.
fn tombstone_keys(db: &Db, keyholder: &Db) -> Result<Vec<(Id, String)>> {
    let mut keys = Vec::new();
    for (peer, handle) in peers::all_handles(db)? {
        keys.push((peer.into(), Trace::Handle(&handle).key(keyholder)));
    }
    for signature in peers::all_signatures(db)? {
        if let (Some(name), Some(email)) = (&signature.name, &signature.email) {
            keys.push((signature.peer.to_id(), Trace::Signature { name, email }.key(keyholder)));
        }
    }
    for (operator, name) in settings::operators(db)? {
        keys.push((operator.into(), Trace::Operator(&name).key(keyholder)));
    }
    Ok(keys)
}

/// The events that located a repository in a work tree that the peer took its handle from.
/// A folder that gave the repository its name is the repository's, and stays.
fn namesake_folders(reader: &Reader, peer: &PeerId) -> Result<Vec<Seq>> {
    let handles = peers::own_handles(reader, peer)?;
    let mut seqs = Vec::new();
    for event in
        reader.events(Filter::of::<WorktreeAssigned>().about(std::slice::from_ref(peer)))?
    {
        let Some(Text { text: path }) = event.entry::<WorktreeAssigned>()?.body else { continue };
        let folder = Path::new(&path).file_name().unwrap_or_default();
        let folder = text::normalised(&folder.to_string_lossy());
        let is_named_after_it = |name: &String| text::normalised(name) == folder;
        if !handles.iter().any(is_named_after_it) {
            continue;
        }
        for sighting in repositories::sightings_at(reader, &path)? {
            if !sighting.name.as_ref().is_some_and(is_named_after_it) {
                seqs.push(sighting.seq);
            }
        }
    }
    Ok(seqs)
}

/// A persona's repository is its own, so the record of one that bears its handle goes with it.
fn own_repositories(db: &Db, peer: &PeerId) -> Result<Vec<Seq>> {
    if !persona::is_persona(db, peer)? {
        return Ok(Vec::new());
    }
    let mut namesakes = Vec::new();
    for handle in peers::own_handles(db, peer)? {
        namesakes.extend(repositories::named(db, &handle)?);
    }
    db.seqs(Filter::all().about(&namesakes))
}

/// Adds the later forms of these commits that kept their message, as an amend of the files does.
fn add_amended(reader: &Reader, seqs: &mut BTreeSet<Seq>) -> Result<()> {
    let message_of = |deed: Seq| -> Result<Option<String>> {
        let body = reader.event(deed)?.decode::<DeedCommitted>()?.and_then(|deed| deed.body);
        Ok(body.map(|committed| committed.message))
    };
    for superseded in reader.refs::<DeedSuperseded>(Filter::of::<DeedSuperseded>())? {
        let DeedSuperseded { deed, by, .. } = superseded.refs;
        if seqs.contains(&deed)
            && let Some(message) = message_of(deed)?
            && message_of(by)? == Some(message)
        {
            seqs.insert(by);
        }
    }
    Ok(())
}

impl ErasureOrdered {
    /// An order for these subjects and events of the reader's trail.
    pub(super) fn new(reader: &Reader, subjects: Vec<Id>, seqs: &[Seq]) -> Result<ErasureOrdered> {
        let mut known = tombstone_keys(reader, reader)?;
        for signature in peers::all_signatures(reader)? {
            known.push((signature.peer.to_id(), signature.key));
            known.push((signature.peer.into(), signature.identity));
        }
        let mut keys = BTreeSet::new();
        for (id, key) in known {
            if subjects.contains(&id) {
                keys.insert(key);
            }
        }
        let mut seqs: BTreeSet<Seq> = seqs.iter().copied().collect();
        add_amended(reader, &mut seqs)?;
        for seq in seqs.clone() {
            // Each peer that a commit credits has its own copy of the message.
            if let Some(deed) = reader.event(seq)?.decode::<DeedCommitted>()? {
                seqs.extend(deeds::all_of_commit(reader, &deed.refs.commit)?);
                keys.insert(deed.refs.commit);
            }
        }
        for peer in subjects.iter().filter_map(PeerId::from_id) {
            seqs.extend(namesake_folders(reader, &peer)?);
            seqs.extend(own_repositories(reader, &peer)?);
        }
        let mut events = Vec::new();
        for seq in seqs {
            events.push(Head { seq, hash: reader.hash_of(seq)?.unwrap_or_default() });
        }
        Ok(ErasureOrdered {
            id: format!("e_{}", reader.random_hex::<8>()),
            subjects,
            events,
            marks: keys.into_iter().collect(),
        })
    }

    /// The order's events that this trail holds.
    pub(super) fn events_in(&self, db: &Db) -> Result<Vec<Seq>> {
        let mut held = Vec::new();
        for event in &self.events {
            if db.hash_of(event.seq)?.as_ref() == Some(&event.hash) {
                held.push(event.seq);
            }
        }
        Ok(held)
    }

    /// Journals the order, and takes its peers off the team. Their text is still there.
    pub(super) fn journal(&self, writer: &Writer) -> Result<Seq> {
        let seq = writer.append(Draft::new(&writer.actor()?, self.clone(), Empty {}))?;
        // In a copy, a link may join a peer that goes to one that stays.
        for member in peers::team(writer)? {
            let peer = member.id;
            let Some(from) = member.parent else { continue };
            if self.subjects.contains(&peer.to_id()) != self.subjects.contains(&from.to_id()) {
                writer.append(Draft::new(&peer, PeerUnlinked { from }, Empty {}))?;
            }
        }
        for peer in self.subjects.iter().filter_map(PeerId::from_id) {
            let peer = &peer;
            if peers::member(writer, peer)?.is_some_and(|member| !member.erased) {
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
/// The same people and commits may have other ids here, so they are found by their tombstone keys too.
pub fn adopt(writer: &Writer, order: &ErasureOrdered, origin: &Db) -> Result<bool> {
    if writer.exists("SELECT 1 FROM view.erasures WHERE id = ?1", [&order.id])? {
        return Ok(false);
    }
    let mut subjects: BTreeSet<Id> = order.subjects.iter().cloned().collect();
    for (id, key) in tombstone_keys(writer, origin)? {
        if order.marks.contains(&key) {
            subjects.insert(id);
        }
    }
    let mut seqs = order.events_in(writer)?;
    if order.subjects.is_empty() && !order.marks.is_empty() {
        for (seq, body) in writer.shared_bodies(Filter::of::<DeedCommitted>())? {
            let Ok(committed) = serde_json::from_str::<deeds::Committed>(&body) else { continue };
            if order.marks.contains(&deeds::commit_key(origin, &committed.commit)) {
                seqs.push(seq);
            }
        }
    }
    let mut adopted = ErasureOrdered::new(writer, Vec::from_iter(subjects), &seqs)?;
    adopted.id = order.id.clone();
    adopted.marks.extend_from_slice(&order.marks);
    adopted.marks.sort();
    adopted.marks.dedup();
    for event in &order.events {
        if !seqs.contains(&event.seq) {
            adopted.events.push(event.clone());
        }
    }
    adopted.journal(writer)?;
    Ok(true)
}
