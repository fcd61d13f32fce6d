//! Wakeline's rules: one module per concept, on a small kernel. `docs/architecture.md` is the map.

pub mod agents;
pub mod attention;
pub mod backup;
pub mod claims;
mod concepts;
pub mod connections;
pub mod credit;
pub mod deeds;
pub mod drift;
pub mod eras;
pub mod erasure;
pub mod export;
pub mod history;
pub mod import;
pub mod kernel;
pub mod leases;
pub mod names;
pub mod packs;
pub mod peers;
pub mod persona;
pub mod probe;
pub mod profile;
pub mod repositories;
pub mod review;
pub mod sample;
pub mod search;
pub mod self_view;
pub mod sentinel;
pub mod settings;
pub mod survey;

pub use kernel::{
    Caller, Code, Error, Head, Id, Operation, Progress, Receipt, Result, Revision, Seq, Span, Time,
    Wakeline,
};
