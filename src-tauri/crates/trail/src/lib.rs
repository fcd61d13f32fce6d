//! A hash-linked event log in SQLite, with disposable read models beside it.
//!
//! This crate knows nothing of peers. `docs/trail-format.md` specifies what it stores.

mod chain;
mod db;
mod error;
mod event;
mod file;
mod format;
mod log;
mod open_files;
mod stand_in;
mod time;
mod trail;
mod verify;
mod views;

pub use chain::{Digest, Link, body_digest};
pub use db::Db;
pub use error::{Error, Result};
pub use event::{ERASURE_KIND, Erasure, Event, Head, NewEvent, Seq};
pub use file::{copy, is_damaged};
pub use format::FORMAT_VERSION;
pub use time::Time;
pub use trail::Trail;
pub use verify::Verifier;
pub use views::Shadow;
