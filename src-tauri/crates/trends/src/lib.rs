//! Tells a change in a series of work from chance. It is arithmetic alone, and knows no trail.
//!
//! [`moves`] finds where the mix of a peer's work changed. [`capture`] asks whether the work came to
//! resemble what the peer was shown of itself.

pub mod capture;
pub mod moves;

/// How many directions a self-view names.
pub const LANES_NAMED: usize = 3;
