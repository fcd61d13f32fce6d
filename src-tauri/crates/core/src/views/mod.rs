//! How the record is shown to operators, peers and reviewers.

pub mod attention;
pub mod changes;
pub mod deed_list;
pub mod digest;
pub mod drift;
pub mod feed;
pub mod history;
pub mod link_suggestions;
pub mod overview;
pub mod probe;
pub mod profile;
pub mod review;
pub mod roster;
pub mod search;
pub mod self_view;
pub mod sentinel;
pub mod team;
pub mod usage;
pub mod wakes;
