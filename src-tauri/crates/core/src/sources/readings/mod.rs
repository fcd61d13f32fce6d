//! Reads what claims rest on: Git, files, leases and the operator's checks.

mod checks;
mod sources;
mod typed;

pub use checks::{Check, Checks};
pub use sources::{Sources, name_paths, paths_digest};
pub use typed::parse_source;

use crate::kernel::prelude::*;

pub struct Readings;

impl Concept for Readings {
    fn settings(&self) -> Vec<SettingInfo> {
        vec![SettingInfo::of::<Checks>()]
    }
}
