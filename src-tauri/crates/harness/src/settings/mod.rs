//! Adds Wakeline to a project's settings, takes it out again, and reports what is there.
//!
//! The format modules turn text into text. [`Plan`] reads the files and collects the edits, and
//! nothing is written until it is applied.

mod block;
mod edit;
mod hooks;
mod installed;
mod json;
mod plan;
mod server;

pub use edit::{Change, Edit};
pub use installed::Installed;
pub use plan::{NOTE, Plan};

/// The error says why a file cannot be edited; the caller adds which file.
type Parsed<T> = Result<T, String>;
