//! The team's cards, and the operations on a peer that answer with its card.

mod card;
mod edits;
mod links;
mod list;

pub use card::{Card, ShowPeer, card};
pub use edits::{AddPeer, SetHandle};
pub use links::{Link, Unlink};
pub use list::{Line, Roster, RosterData};

use crate::kernel::prelude::*;

pub struct Rosters;

impl Concept for Rosters {
    fn operations(&self) -> Vec<OperationInfo> {
        operations![Roster, AddPeer, ShowPeer, SetHandle, Link, Unlink]
    }
}
