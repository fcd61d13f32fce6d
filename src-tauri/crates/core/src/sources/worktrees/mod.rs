//! Work trees: which one a folder belongs to, and which wake was in it when.

mod bases;
mod pace;
mod sessions;
mod tree;

pub use bases::bases;
pub use pace::Pace;
pub use sessions::{
    TreeSession, last_mark, latest_in_each_tree, latest_of_card, latest_of_each_peer,
    latest_of_peer, mark, set_followed, take_unread_stop, tree_of, unread_before, unread_stops,
};
pub use tree::{WorkTree, tree_key};

use crate::kernel::prelude::*;

pub struct WorkTrees;

impl Concept for WorkTrees {
    fn settings(&self) -> Vec<SettingInfo> {
        vec![SettingInfo::of::<bases::BaseBranches>()]
    }

    fn migrations(&self) -> Option<Migrations> {
        Some(sessions::MIGRATIONS)
    }

    fn react(&self, writer: &Writer, event: &Event) -> Result<()> {
        sessions::react(writer, event)
    }
}
