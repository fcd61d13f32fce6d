//! The events by which a deed is replaced, moves to another commit, or lands.

use super::{Basis, Carrier, DeedsCarried, DeedsLanded, RULES};
use crate::kernel::prelude::*;
use crate::record::deeds::{self, DeedSuperseded};

pub fn supersede(writer: &Writer, deed: Seq, by: Seq) -> Result<()> {
    let owner = writer.event(deed)?.subject();
    writer
        .append(Draft::new(&owner, DeedSuperseded { deed, by }, Empty {}).by(Id::wakeline()))
        .map(drop)
}

/// Moves deeds into a commit. Any deed that the commit gave by itself stops counting.
pub fn carry(
    writer: &Writer,
    peer: &PeerId,
    deeds: Vec<Seq>,
    carrier: Carrier,
    basis: Basis,
) -> Result<()> {
    let commit = deeds::commit_key(writer, &carrier.commit);
    for (duplicate, by) in deeds::of_commit(writer, &commit)?.into_iter().zip(deeds.iter().cycle())
    {
        supersede(writer, duplicate, *by)?;
    }
    writer
        .append(
            Draft::new(peer, DeedsCarried { deeds, commit, basis, rules: RULES }, carrier)
                .by(Id::wakeline()),
        )
        .map(drop)
}

pub fn land(writer: &Writer, peer: &PeerId, deeds: Vec<Seq>, base: &str) -> Result<()> {
    writer
        .append(
            Draft::new(peer, DeedsLanded { deeds }, Text { text: base.into() }).by(Id::wakeline()),
        )
        .map(drop)
}
