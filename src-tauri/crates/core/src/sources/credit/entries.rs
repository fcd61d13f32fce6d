//! The events by which a deed is given, replaced, moves to another commit, lands or is dropped.

use std::collections::{BTreeMap, HashMap};

use super::acts::Read;
use super::credited::CreditedCommit;
use super::runs::Maker;
use super::{Basis, Carrier, DeedsCarried, DeedsLanded, RULES};
use crate::kernel::prelude::*;
use crate::record::deeds::{self, DeedSuperseded, DeedsDropped, DeedsRestored};

/// Gives the maker the author's deed, and takes it from the author if an import came first.
pub fn credit(
    writer: &Writer,
    repository: &RepositoryId,
    commit: &Read,
    maker: &Maker,
) -> Result<Seq> {
    let authors = commit.credit.authors_deed(writer)?;
    let print = commit.fingerprint.sampled();
    let deed = commit.credit.write_for(writer, repository, &maker.peer, maker.wake, print)?;
    if let Some(authors) = authors {
        supersede(writer, authors, deed)?;
    }
    Ok(deed)
}

pub fn supersede(writer: &Writer, deed: Seq, by: Seq) -> Result<()> {
    let owner: PeerId = writer.event(deed)?.subject();
    writer.append(Draft::new(&owner, DeedSuperseded { deed, by }, Empty {}).by(Id::wakeline()))?;
    Ok(())
}

/// Moves deeds into a commit. Any deed that the commit gave by itself stops counting.
pub fn carry(
    writer: &Writer,
    peer: &PeerId,
    deeds: Vec<Seq>,
    carrier: Carrier,
    basis: Basis,
) -> Result<()> {
    let duplicates = deeds::of_commit(writer, &deeds::commit_key(writer, &carrier.commit))?;
    for (duplicate, by) in duplicates.into_iter().zip(deeds.iter().cycle()) {
        supersede(writer, duplicate, *by)?;
    }
    carry_beside(writer, peer, deeds, carrier, basis)
}

/// Moves deeds into a commit that keeps its own.
pub fn carry_beside(
    writer: &Writer,
    peer: &PeerId,
    deeds: Vec<Seq>,
    carrier: Carrier,
    basis: Basis,
) -> Result<()> {
    let commit = deeds::commit_key(writer, &carrier.commit);
    let carried = DeedsCarried { deeds, commit, basis, rules: RULES };
    writer.append(Draft::new(peer, carried, carrier).by(Id::wakeline()))?;
    Ok(())
}

pub fn land(writer: &Writer, peer: &PeerId, deeds: Vec<Seq>, base: &str) -> Result<()> {
    let base = Text { text: base.into() };
    writer.append(Draft::new(peer, DeedsLanded { deeds }, base).by(Id::wakeline()))?;
    Ok(())
}

/// Drops the work that no branch leads to, and restores the work that one leads to again.
pub fn follow_reach(
    writer: &Writer,
    credited_commits: &[CreditedCommit],
    reach: &HashMap<String, bool>,
) -> Result<()> {
    for credited in credited_commits {
        if let Some(is_dropped) = credited.is_dropped(reach) {
            set_dropped(writer, &credited.deeds, is_dropped)?;
        }
    }
    Ok(())
}

pub fn set_dropped(writer: &Writer, deeds: &[Seq], is_dropped: bool) -> Result<()> {
    let mut changed = BTreeMap::<PeerId, Vec<Seq>>::new();
    for &deed in deeds {
        if deeds::dropped(writer, deed)?.is_some() != is_dropped {
            changed.entry(writer.event(deed)?.subject()).or_default().push(deed);
        }
    }
    for (peer, deeds) in changed {
        let draft = if is_dropped {
            Draft::new(&peer, DeedsDropped { deeds }, Empty {})
        } else {
            Draft::new(&peer, DeedsRestored { deeds }, Empty {})
        };
        writer.append(draft.by(Id::wakeline()))?;
    }
    Ok(())
}

pub fn by_peer(credited_commits: &[CreditedCommit]) -> BTreeMap<&PeerId, Vec<Seq>> {
    let mut deeds = BTreeMap::<&PeerId, Vec<Seq>>::new();
    for credited in credited_commits {
        deeds.entry(&credited.peer).or_default().extend(&credited.deeds);
    }
    deeds
}
