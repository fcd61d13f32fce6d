//! What one peer did for another on purpose.

use super::TieKind;
use super::edges::Link;
use crate::kernel::prelude::*;
use crate::record::messages::{self, ExchangeKind};
use crate::record::{deeds, names};
use crate::team::peers;

/// How many of the newest acts of each kind are read.
const ACTS_READ: usize = 2000;

/// The acts from `since` up to the reader's moment, between two cards.
pub fn between_peers(reader: &Reader, since: Time) -> Result<Vec<Link>> {
    let mut acts = Vec::new();
    for proposal in names::proposals(reader, since, ACTS_READ)? {
        acts.push(Link::new(
            TieKind::Names,
            proposal.by,
            proposal.bearer,
            proposal.seq,
            proposal.at,
        ));
    }
    for owed in deeds::owed_between(reader, since)?.into_iter().take(ACTS_READ) {
        acts.push(Link::new(TieKind::Commitments, owed.by, owed.to, owed.seq, owed.at));
    }
    for exchange in messages::exchanges(reader, since, ACTS_READ)? {
        // The operator is no peer.
        let Some(from) = exchange.from else { continue };
        let kind = match exchange.kind {
            ExchangeKind::Message => TieKind::Messages,
            ExchangeKind::Handover => TieKind::Handovers,
        };
        acts.push(Link::new(kind, from, exchange.to, exchange.seq, exchange.at));
    }

    let mut between_cards = Vec::new();
    for act in acts {
        if let Some(from) = peers::card_of(reader, &act.from)?
            && let Some(to) = peers::card_of(reader, &act.to)?
            && from != to
        {
            between_cards.push(Link { from, to, ..act });
        }
    }
    Ok(between_cards)
}
