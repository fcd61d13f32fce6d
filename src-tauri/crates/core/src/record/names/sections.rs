//! What a peer is shown of its name, and of the names that it has been offered.

use super::{NameAssented, NameRecorded, NameSketched, rounds};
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
        NameAssented::NAME => "a name that it accepted",
        NameRecorded::NAME => "as the operator entered it later, with no recorded acceptance",
        _ => "as seen in Git, with no recorded acceptance",
    };
    let mut line = format!("Called {} since {}, {provenance}.", quote(&name.text), event.at.date());
    let vetoed = peers::last_vetoed_name(reader, peer, name.seq)?;
    if let Some(vetoed) = &vetoed {
        line +=
            &format!(" It was {} until a veto on {}.", quote(&vetoed.name), vetoed.until.date());
    }
    Ok(Some(Item::new(line, name.seq).quoting(vetoed.map(|vetoed| vetoed.seq))))
}

/// One line for each name that waits for the peer's answer.
pub fn open_sketches(reader: &Reader, peer: &PeerId) -> Result<Vec<Item>> {
    let mut items = Vec::new();
    for round in rounds::open(reader, Some(peer))? {
        let sketch = reader.entry::<NameSketched>(round)?;
        let by = quote(&peers::whoever(reader, &sketch.actor)?.name);
        let name = quote(&sketch.text(|sketch| &sketch.name));
        let reason = quote(&sketch.text(|sketch| sketch.reason.clone().unwrap_or_default()));
        let line = format!(
            "Round {round} is open: {by} proposed the name {name}, with the reason {reason}."
        );
        items.push(Item::new(line, round).naming(PeerId::from_id(&sketch.actor)));
    }
    Ok(items)
}
