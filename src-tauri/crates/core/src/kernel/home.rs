//! The trail's file in a home, and its first event.

use std::fs;
use std::path::Path;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use wakeline_host::{Host, create_private_dir, create_private_file};
use wakeline_trail::Trail;

use super::app::random;
use super::{Code, Empty, Entry, Error, Id, Kind, Reader, Result, Told};

pub const TRAIL_FILE: &str = "trail.sqlite";
/// There once the trail has been set up. SQLite takes an emptied file for a new one.
const BEGUN_FILE: &str = "trail.begun";
const SQLITE_HEADER_BYTES: u64 = 100;

/// Creates the home and its trail on first use.
pub(super) fn open_trail(home: &Path, host: &dyn Host, patience: Duration) -> Result<Trail> {
    create_private_dir(home).map_err(Error::file(home))?;
    let file = home.join(TRAIL_FILE);
    let begun = home.join(BEGUN_FILE);
    // SQLite reports any real failure of these steps.
    if !file.exists() {
        let _ = fs::remove_file(&begun);
        // The folder may be an existing one that others can enter.
        let _ = create_private_file(&file);
    } else if was_emptied(home) {
        let error = Code::Unavailable.because("the trail is truncated or corrupted: it is empty");
        let hint = "Run `wakeline restore` with a backup, or delete the file to start anew.";
        return Err(error.hint(hint).within(file.display()));
    }
    let trail = Trail::open(&file, patience, || random(host))
        .map_err(|cause| Error::from(cause).within(home.display()))?;
    let _ = create_private_file(&begun);
    Ok(trail)
}

/// Looks in this order, because another process may be setting the trail up.
pub(crate) fn was_emptied(home: &Path) -> bool {
    home.join(BEGUN_FILE).exists()
        && home.join(TRAIL_FILE).metadata().is_ok_and(|file| file.len() < SQLITE_HEADER_BYTES)
}

/// The first event. Its random id makes each home's chain its own.
#[derive(Serialize, Deserialize)]
pub struct HomeCreated {
    pub home: String,
}

impl Kind for HomeCreated {
    const NAME: &str = "home.created";
    type Subject = Id;
    type Body = Empty;

    fn tell(_: &Entry<Self>, _: &Reader) -> Result<Told> {
        Told::new("began its trail", "")
    }
}
