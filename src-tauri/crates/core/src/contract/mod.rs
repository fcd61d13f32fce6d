//! The small types through which concepts add to shared views, without knowing those views.

mod attention;
mod marker;
mod review;
mod section;
mod who;

use std::any::Any;

pub use attention::{AttentionItem, AttentionKind};
pub use marker::{Marker, MarkerKind};
pub use review::{ReviewItem, ReviewKind};
pub use section::{Item, Section, Topic, quote, quote_long};
pub use who::Who;

use crate::kernel::prelude::*;

/// A concept that has something to add to a shared view. Every hook is optional.
#[expect(
    unused_variables,
    reason = "the default hooks do nothing, but their parameters document them"
)]
pub trait Contributor: Sync {
    /// What needs the operator's look.
    fn attention(&self, reader: &Reader) -> Result<Vec<AttentionItem>> {
        Ok(Vec::new())
    }

    /// Work that a peer whose wake lapsed still has open, a few words each.
    fn open_work(&self, reader: &Reader, peer: &PeerId) -> Result<Vec<String>> {
        Ok(Vec::new())
    }

    /// What waits for a reviewer's judgement.
    fn review(&self, reader: &Reader) -> Result<Vec<ReviewItem>> {
        Ok(Vec::new())
    }

    /// Moments to mark on the peer's timeline.
    fn markers(&self, reader: &Reader, peer: &PeerId) -> Result<Vec<Marker>> {
        Ok(Vec::new())
    }

    /// Whether it brings mail to the run that holds this fence, so that the run need not ask for it.
    fn delivers_mail(&self, reader: &Reader, peer: &PeerId, fence: i64) -> Result<bool> {
        Ok(false)
    }

    /// Its part of the peer's self-view.
    fn self_view_sections(&self, reader: &Reader, peer: &PeerId) -> Result<Vec<Section>> {
        Ok(Vec::new())
    }
}

/// The list that a product hands to the kernel, which keeps it without knowing its type.
pub struct Contributors(pub &'static [&'static dyn Contributor]);

pub fn contributors(db: &Db) -> &'static [&'static dyn Contributor] {
    let listed: &'static dyn Any = db.product().contributors;
    listed.downcast_ref::<Contributors>().expect("the product lists its contributors").0
}
