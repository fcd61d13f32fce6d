//! Receipts as people read them, one module for each concept.

pub mod agents;
pub mod attention;
pub mod backup;
pub mod changes;
pub mod claims;
pub mod credit;
pub mod deeds;
pub mod digest;
pub mod drift;
pub mod eras;
pub mod erasure;
pub mod export;
pub mod history;
pub mod home;
pub mod import;
pub mod leases;
pub mod names;
pub mod packs;
pub mod peers;
pub mod persona;
pub mod probe;
pub mod profile;
pub mod review;
pub mod self_view;
pub mod sentinel;
pub mod usage;
