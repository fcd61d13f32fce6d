//! Peers: who is on the team, what they are called, and which of them are one and the same.

mod addresses;
mod birth;
mod events;
mod group;
mod labels;
mod lookup;
mod members;
mod namesakes;
mod suggestions;
mod view;

pub use addresses::{github_login, mailbox, mailbox_of, mailboxes, owner_of};
pub use birth::{born, enter_handle, expect_past, free_handle, set_handle, valid_handle};
pub use events::{
    HandleChanged, PeerBorn, PeerErased, PeerLinked, PeerUnlinked, Signature, SignatureAdded,
    SignatureMapped, ToolRecognised,
};
pub use group::{Group, group, group_or_team, is_calling, root};
pub use labels::{
    Byline, Name, Signer, StoredSignature, VetoedName, all_handles, all_signatures, bylines,
    handle_before, handles, has_signatures, labels, last_vetoed_name, name, name_before,
    name_given_by, names_by, own_handles, own_signatures, present_handle, signatures, signer,
};
pub use lookup::{by_handle, matching, resolve, resolve_member, who, whoever};
pub use members::{
    Member, by_id_or_handle, card_of, cards, cards_in, is_erased, is_tool, member, members, team,
};
pub use namesakes::{Aliases, is_placeholder, letters, may_be_same, short_name, told_apart_by};
pub use view::{bear_name, was_active, was_present, withdraw_name, worked_in};

use crate::kernel::prelude::*;

pub struct Peers;

impl Concept for Peers {
    fn kinds(&self) -> Vec<KindInfo> {
        kinds![
            PeerBorn,
            HandleChanged,
            SignatureAdded,
            SignatureMapped,
            ToolRecognised,
            PeerLinked,
            PeerUnlinked,
            PeerErased
        ]
    }

    fn views(&self) -> &'static str {
        view::TABLES
    }

    fn fold(&self, fold: &Fold, event: &Event) -> Result<()> {
        view::fold(fold, event)
    }

    fn forget(&self, fold: &Fold, event: &Event) -> Result<()> {
        view::forget(fold, event)
    }
}
