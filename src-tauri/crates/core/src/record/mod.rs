//! What happened: work, names, models, claims, activity and boots.

pub mod activity;
pub mod boots;
pub mod claims;
pub mod deeds;
pub mod engines;
pub mod eras;
pub mod intent;
pub mod messages;
pub mod names;
pub mod packs;
pub mod usage;
