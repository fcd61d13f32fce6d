//! Which peers and events belong in a digest: the whole team's, or those of one repository.

use std::collections::{HashMap, HashSet};

use crate::kernel::prelude::*;
use crate::record::usage::Tally;
use crate::team::leases::WakeBegan;
use crate::team::peers;

pub struct Scope {
    pub repository: Option<RepositoryId>,
    /// The card of each peer that is in it.
    cards: HashMap<PeerId, PeerId>,
}

/// The refs by which an event tells where it happened.
#[derive(Deserialize)]
struct Whereabouts {
    repository: Option<RepositoryId>,
    wake: Option<WakeId>,
    #[serde(default)]
    deeds: Vec<Seq>,
}

impl Scope {
    pub fn new(reader: &Reader, repository: Option<RepositoryId>) -> Result<Scope> {
        let mut members = peers::team(reader)?;
        if let Some(repository) = &repository {
            let worked_there: HashSet<PeerId> = peers::cards_in(reader, repository)?;
            members.retain(|member| worked_there.contains(&member.root));
        }
        let cards = members.into_iter().map(|member| (member.id, member.root)).collect();
        Ok(Scope { repository, cards })
    }

    /// None for a peer that is not in it, or was erased.
    pub fn card_of(&self, peer: &PeerId) -> Option<&PeerId> {
        self.cards.get(peer)
    }

    pub fn has_event(&self, reader: &Reader, event: &Event) -> Result<bool> {
        if self.repository.is_none() {
            return Ok(true);
        }
        Ok(self.has_place(repository_of(reader, event)?.as_ref()))
    }

    pub fn has_tally(&self, tally: &Tally) -> bool {
        self.cards.contains_key(&tally.peer) && self.has_place(tally.repository.as_ref())
    }

    /// What happened in no known repository goes with its peer.
    fn has_place(&self, place: Option<&RepositoryId>) -> bool {
        match (&self.repository, place) {
            (Some(wanted), Some(place)) => wanted == place,
            _ => true,
        }
    }
}

/// Its own, or else that of its run, or of the commits that it is about.
fn repository_of(reader: &Reader, event: &Event) -> Result<Option<RepositoryId>> {
    let Ok(refs) = serde_json::from_str::<Whereabouts>(&event.refs) else { return Ok(None) };
    if refs.repository.is_some() {
        return Ok(refs.repository);
    }
    if let Some(wake) = refs.wake {
        return Ok(reader.entry::<WakeBegan>(wake.seq())?.refs.repository);
    }
    match refs.deeds.first() {
        Some(&deed) => repository_of(reader, &reader.event(deed)?),
        None => Ok(None),
    }
}
