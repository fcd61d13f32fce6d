//! Peers: who is on the team, what they are called, and which of them are one and the same.

mod birth;
mod card;
mod events;
mod links;
mod lookup;
mod roster;
mod suggestions;
mod view;

pub use birth::{AddPeer, SetHandle, born, free_handle, valid_handle};
pub use card::{Card, ShowPeer, card};
pub use events::{
    HandleChanged, PeerBorn, PeerErased, PeerLinked, PeerUnlinked, Signature, SignatureAdded,
};
pub use links::{Link, Unlink};
pub use lookup::{
    Name, Who, by_handle, is_calling, is_erased, matching, members, name, name_before, resolve,
    resolve_member, root, who,
};
pub use roster::{Roster, RosterData};
pub use view::{bear_name, was_active, was_present, withdraw_name};

use crate::kernel::prelude::*;
use crate::review::ReviewItem;

/// In SQL, the ids of the peer `?1` and of every peer that is linked with it.
pub const GROUP: &str =
    "(SELECT id FROM view.peers WHERE root = (SELECT root FROM view.peers WHERE id = ?1))";

pub struct Peers;

impl Concept for Peers {
    fn operations(&self) -> Vec<OperationInfo> {
        operations![Roster, AddPeer, ShowPeer, SetHandle, Link, Unlink]
    }

    fn kinds(&self) -> Vec<KindInfo> {
        kinds![PeerBorn, HandleChanged, SignatureAdded, PeerLinked, PeerUnlinked, PeerErased]
    }

    fn tables(&self) -> &'static str {
        view::TABLES
    }

    fn fold(&self, fold: &Fold, event: &Event) -> Result<()> {
        view::fold(fold, event)
    }

    fn review(&self, reader: &Reader) -> Result<Vec<ReviewItem>> {
        suggestions::likely_links(reader)
    }

    fn forget(&self, fold: &Fold, event: &Event) -> Result<()> {
        view::forget(fold, event)
    }
}
