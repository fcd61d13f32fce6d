//! What needs the operator. Each concept offers its items, and an item leaves when it is over or dismissed.

mod dismissals;
mod operations;
mod ready;
mod waits;

pub use dismissals::{Acknowledged, Restored};
pub use operations::{Acknowledge, Acknowledgement, AttentionList, ListAttention};

use crate::contract::{AttentionItem, Contributor, contributors};
use crate::kernel::prelude::*;
use crate::team::leases::{self, PeerState};

pub struct Attention;

impl Concept for Attention {
    fn operations(&self) -> Vec<OperationInfo> {
        operations![ListAttention, Acknowledge]
    }

    fn kinds(&self) -> Vec<KindInfo> {
        kinds![Acknowledged, Restored]
    }

    fn views(&self) -> &'static str {
        dismissals::TABLES
    }

    fn fold(&self, fold: &Fold, event: &Event) -> Result<()> {
        dismissals::fold(fold, event)
    }
}

impl Contributor for Attention {
    fn attention(&self, reader: &Reader) -> Result<Vec<AttentionItem>> {
        let mut items = Vec::new();
        for (peer, state) in leases::states(reader)? {
            items.extend(waits::item(reader, &peer)?);
            if state != PeerState::Lapsed {
                items.extend(ready::item(reader, &peer)?);
            }
        }
        Ok(items)
    }
}

/// All that needs the operator, dismissed or not, the most urgent first.
pub fn items(reader: &Reader) -> Result<Vec<AttentionItem>> {
    let mut items = Vec::new();
    for contributor in contributors(reader) {
        items.extend(contributor.attention(reader)?);
    }
    // Of agents that are held up, the one that has waited longest comes first. Otherwise the news does.
    items.sort_by_key(|item| (item.kind, if item.kind.blocks() { item.seq } else { -item.seq }));
    Ok(items)
}
