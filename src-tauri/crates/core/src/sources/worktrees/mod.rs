//! Work trees: which one a folder belongs to, and which wake was in it when.

mod bases;
mod elsewhere;
mod identity;
mod pace;
mod positions;
mod sessions;
mod tree;
mod visits;

pub use bases::{bases, configured_base, find_bases, why_no_base};
pub use elsewhere::{TreeElsewhere, sessions_elsewhere};
pub use identity::{TreeIdentity, is_tree_at, present_git_ids};
pub use pace::Pace;
pub use positions::{observe_tree, observe_wake, position};
pub use sessions::{
    TreeSession, all_in_tree, latest_in_each_tree, latest_of_card, latest_of_each_peer,
    latest_of_peer, set_followed, take_unread_stop, tree_of, unread_before, unread_stops,
};
pub use tree::{WorkTree, tree_key};
pub use visits::{TreeVisited, Visit};

use crate::kernel::prelude::*;

pub struct WorkTrees;

impl Concept for WorkTrees {
    fn kinds(&self) -> Vec<KindInfo> {
        kinds![TreeVisited]
    }

    fn settings(&self) -> Vec<SettingInfo> {
        vec![SettingInfo::of::<bases::BaseBranches>()]
    }

    fn migrations(&self) -> Option<Migrations> {
        Some(sessions::MIGRATIONS)
    }

    fn react(&self, writer: &Writer, event: &Event) -> Result<()> {
        sessions::react(writer, event)
    }

    fn react_batch(&self, writer: &Writer, _: &[Event]) -> Result<()> {
        positions::forget_observed(writer);
        Ok(())
    }

    fn before_lapses(&self, call: &Call) -> Result<()> {
        for wake in call.read(sessions::overdue_wakes)? {
            observe_wake(call, wake)?;
        }
        Ok(())
    }
}
