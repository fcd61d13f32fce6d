//! What a peer is shown of its name, and of the names that it has been offered.

use super::{NameAssented, NameSketched, rounds};
use crate::kernel::prelude::*;
use crate::peers::{self, PeerBorn};
use crate::self_view::{Item, Section, Topic, quote};

pub(super) fn sections(reader: &Reader, peer: &Id) -> Result<Vec<Section>> {
    Ok(vec![
        Section::whole(Topic::Identity, present_name(reader, peer)?.into_iter().collect()),
        Section::whole(Topic::Sketches, open_sketches(reader, peer)?),
    ])
}

fn present_name(reader: &Reader, peer: &Id) -> Result<Option<Item>> {
    let Some(name) = peers::name(reader, peer)? else { return Ok(None) };
    let event = reader.event(name.seq)?;
    let provenance = match event.kind.as_str() {
        PeerBorn::NAME => "the name it joined under",
        NameAssented::NAME => "by its own assent",
        _ => "as seen in Git, with no recorded assent",
    };
    let vetoed = "SELECT seq, name, until FROM view.names WHERE peer = ?1 AND seq > ?2 AND until <= ?3 ORDER BY until_seq DESC LIMIT 1";
    let tell = |(assent, name, at): (Seq, String, Time)| {
        (assent, format!(" It was {} until a veto on {}.", quote(&name), at.date()))
    };
    let (assent, restored) = reader.row(vetoed, (peer, name.seq, reader.moment))?.map(tell).unzip();
    let called = format!("Called {} since {}, {provenance}.", quote(&name.text), event.at.date());
    Ok(Some(Item::new(called + &restored.unwrap_or_default(), name.seq).quoting(assent)))
}

/// One line for each name that waits for the peer's answer.
pub fn open_sketches(reader: &Reader, peer: &Id) -> Result<Vec<Item>> {
    let item = |round| {
        let sketch = reader.entry::<NameSketched>(round)?;
        let by = quote(&peers::who(reader, &sketch.actor)?.name);
        let name = quote(&sketch.text(|sketch| &sketch.name));
        let reason = quote(&sketch.text(|sketch| sketch.reason.clone().unwrap_or_default()));
        Ok(Item::new(
            format!(
                "Round {round} is open: {by} sketched the name {name}, with the reason {reason}."
            ),
            round,
        )
        .naming(sketch.actor))
    };
    rounds::open(reader, Some(peer))?.into_iter().map(item).collect()
}
