//! What a peer is shown of its name, and of the names that it has been offered.

use super::{NameAssented, NameSketched, rounds};
use crate::contract::{Item, Section, Topic, quote};
use crate::kernel::prelude::*;
use crate::team::peers::{self, PeerBorn};

pub(super) fn sections(reader: &Reader, peer: &PeerId) -> Result<Vec<Section>> {
    Ok(vec![
        Section::whole(Topic::Identity, present_name(reader, peer)?.into_iter().collect()),
        Section::whole(Topic::Sketches, open_sketches(reader, peer)?),
    ])
}

fn present_name(reader: &Reader, peer: &PeerId) -> Result<Option<Item>> {
    let Some(name) = peers::name(reader, peer)? else { return Ok(None) };
    let event = reader.event(name.seq)?;
    let provenance = match event.kind.as_str() {
        PeerBorn::NAME => "the name it joined under",
        NameAssented::NAME => "by its own assent",
        _ => "as seen in Git, with no recorded assent",
    };
    let tell = |peers::VetoedName { seq: assent, name, until: at }| {
        (assent, format!(" It was {} until a veto on {}.", quote(&name), at.date()))
    };
    let (assent, restored) = peers::last_vetoed_name(reader, peer, name.seq)?.map(tell).unzip();
    let called = format!("Called {} since {}, {provenance}.", quote(&name.text), event.at.date());
    Ok(Some(Item::new(called + &restored.unwrap_or_default(), name.seq).quoting(assent)))
}

/// One line for each name that waits for the peer's answer.
pub fn open_sketches(reader: &Reader, peer: &PeerId) -> Result<Vec<Item>> {
    let item = |round| {
        let sketch = reader.entry::<NameSketched>(round)?;
        let by = quote(&peers::whoever(reader, &sketch.actor)?.name);
        let name = quote(&sketch.text(|sketch| &sketch.name));
        let reason = quote(&sketch.text(|sketch| sketch.reason.clone().unwrap_or_default()));
        Ok(Item::new(
            format!(
                "Round {round} is open: {by} sketched the name {name}, with the reason {reason}."
            ),
            round,
        )
        .naming(PeerId::from_id(&sketch.actor)))
    };
    rounds::open(reader, Some(peer))?.into_iter().map(item).collect()
}
