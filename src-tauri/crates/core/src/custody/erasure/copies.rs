//! The other trails inside a home, which an erasure covers too. Each is a home of its own.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::{adopt, finish, orders};
use crate::custody::sample::SAMPLE_HOME;
use crate::kernel::TRAIL_FILE;
use crate::kernel::prelude::*;

/// Holds a folder for each trail that a restore replaced.
pub const REPLACED: &str = "replaced";
/// Where a restore prepares its trail. One that was killed leaves it behind.
pub const STAGING: &str = "restoring";

pub fn copies_within(home: &Path) -> Result<Vec<PathBuf>> {
    let replaced = home.join(REPLACED);
    let mut folders = vec![home.join(SAMPLE_HOME)];
    match replaced.read_dir() {
        Err(cause) if cause.kind() == ErrorKind::NotFound => {}
        entries => {
            for entry in entries.map_err(Error::file(&replaced))? {
                folders.push(entry.map_err(Error::file(&replaced))?.path());
            }
        }
    }
    folders.retain(|folder| folder.join(TRAIL_FILE).exists());
    folders.sort();
    Ok(folders)
}

/// Carries out this trail's orders in every copy, or says what stands in the way.
pub fn cover_copies(call: &Call, patience: Duration) -> Result<Option<String>> {
    let staging = call.app.home().join(STAGING);
    if staging.exists() {
        std::fs::remove_dir_all(&staging).map_err(Error::file(&staging))?;
    }
    let orders = call.read(|reader| orders(reader))?;
    if orders.is_empty() {
        return Ok(None);
    }
    let mut obstacles = Vec::new();
    for folder in copies_within(call.app.home())? {
        let covered = call.in_home(&folder, |copy| {
            for order in &orders {
                call.read(|origin| copy.write(|writer| adopt(writer, order, origin)))?;
            }
            finish(copy, patience)
        });
        match covered {
            Ok(None) => {}
            Ok(Some(obstacle)) => obstacles.push(format!("{}: {obstacle}", folder.display())),
            Err(error) if error.code == Code::Cancelled => return Err(error),
            Err(error) => obstacles.push(format!(
                "the copy {} cannot be purged, so delete that folder: {error}",
                folder.display()
            )),
        }
    }
    if obstacles.is_empty() {
        return Ok(None);
    }
    Ok(Some(obstacles.join("; ")))
}
