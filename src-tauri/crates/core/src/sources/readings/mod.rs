//! Reads what claims rest on: Git, files, leases and the operator's checks.

mod check_run;
mod checks;
mod git_cache;
mod inputs;
mod last_lines;
mod seen;
mod sources;
mod typed;
mod written;

pub use checks::{Check, Checks};
pub use git_cache::GitCache;
pub use seen::{name_paths, of_branch, of_merge, of_overlap, of_status, paths_digest};
pub use sources::{SourceRead, Sources, only_by};
pub use typed::{parse_place, parse_source};

use crate::kernel::prelude::*;

pub struct Readings;

impl Concept for Readings {
    fn settings(&self) -> Vec<SettingInfo> {
        vec![SettingInfo::of::<Checks>()]
    }

    fn migrations(&self) -> Option<Migrations> {
        Some(written::MIGRATIONS)
    }
}
