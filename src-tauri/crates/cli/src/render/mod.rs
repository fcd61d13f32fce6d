//! Receipts as people read them, one module for each concept.

pub mod attention;
pub mod claims;
pub mod deeds;
pub mod drift;
pub mod eras;
pub mod history;
pub mod home;
pub mod import;
pub mod leases;
pub mod names;
pub mod packs;
pub mod peers;
pub mod persona;
pub mod self_view;
