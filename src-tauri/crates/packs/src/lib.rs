//! Identity packs: the values that a piece of work is checked against, as data.
//!
//! A [`Shelf`] finds a [`Pack`] with its [`Report`], and the [`Seal`] says whether the two belong
//! together. [`Pack::score`] weighs [`Measurements`] of work. [`Ratification`] tries a pack on
//! known work and issues its report.

mod assertion;
mod canonical;
mod diff;
mod error;
mod field;
mod floor;
mod hedge;
mod measure;
mod pack;
mod ratify;
mod report;
mod score;
mod shelf;
mod work;

pub use assertion::{Assertion, Outcome};
pub use diff::Change;
pub use error::{Error, Result};
pub use floor::Boundary;
pub use measure::{Measure, Measurements, Piece};
pub use pack::{Axis, Pack};
pub use ratify::Ratification;
pub use report::{Gate, Report, Seal};
pub use score::{AxisScore, SCORER_VERSION, Score};
pub use shelf::{Entry, Mode, Origin, Shelf};

/// The pack of a wake when neither the config nor `--identity` names one.
pub const DEFAULT_PACK: &str = "default_general_v1";

/// The largest pack or report that is read.
pub const FILE_BYTES: usize = 256 * 1024;
