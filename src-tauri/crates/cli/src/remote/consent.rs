//! Whether excerpts may leave this machine. A "no" holds for every server, and outlasts any connection.

use std::fs;
use std::path::PathBuf;

use wakeline_core::kernel::{Config, Setting};
use wakeline_core::record::intent::KeepText;
use wakeline_core::runs::connections::listed_homes;
use wakeline_core::{Error, Result};
use wakeline_harness::Harness;

use super::station::stations;
use crate::context::Context;

/// The answer is no for as long as this exists.
pub fn refusal_file() -> Result<PathBuf> {
    Ok(stations()?.join("no-text"))
}

pub fn is_refused() -> bool {
    !refusal_file().is_ok_and(|file| matches!(file.try_exists(), Ok(false)))
}

pub fn refuse() -> Result<()> {
    let file = refusal_file()?;
    fs::write(&file, "").map_err(Error::file(&file))
}

/// Whether the user has told a home on this machine to keep no text. One that cannot be read counts.
pub fn is_refused_at_home(context: &Context) -> bool {
    let mut homes = Vec::from_iter(context.home().ok());
    homes.extend(Harness::ALL.into_iter().flat_map(listed_homes));
    homes.iter().any(|home| match Config::load(home) {
        Ok(config) => config.values.get(KeepText::KEY).is_some_and(|value| value != true),
        Err(_) => true,
    })
}
