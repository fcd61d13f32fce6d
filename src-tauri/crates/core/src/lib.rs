//! Wakeline's rules, as concepts in layers on a small kernel. `docs/architecture.md` is the map.
//!
//! A layer imports only from those that are listed before it.

pub mod kernel;

pub mod contract;

pub mod team;

pub mod record;

pub mod sources;

pub mod views;

pub mod runs;

pub mod custody;

mod product;

pub use kernel::{
    Caller, Code, Error, Head, Id, Operation, PeerId, Progress, Receipt, Result, Revision, Seq,
    Span, Time, Wakeline,
};
pub use product::{PRODUCT, known_operations, schema_bundle, schema_files};
