//! Moves a trail that cannot be opened out of the way of a restore.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use wakeline_host::Host;

use super::staging::{Staging, folder_to_keep};
use crate::custody::erasure::Lock;
use crate::kernel::prelude::*;
use crate::kernel::{PATIENCE, Product, Progress, TRAIL_FILE, was_emptied};

/// Clears the way for a restore where no call can use the live file, and says where that file went.
/// It moves nothing if the file is sound, or the backup is not.
pub fn set_aside_damaged(
    product: &'static Product,
    home: &Path,
    host: &Arc<dyn Host>,
    backup: &Path,
    progress: &Progress,
) -> Result<Option<PathBuf>> {
    if !is_unusable(product, home, host, progress) {
        return Ok(None);
    }
    let _lock = Lock::take(home)?;
    Staging::of(backup, home)?.verify(product, host, progress)?;
    let folder = folder_to_keep(home, host.now().into())?;
    // The log goes first, or a new trail would be opened with the old one's pages.
    for suffix in ["-wal", "-shm", ""] {
        let name = format!("{TRAIL_FILE}{suffix}");
        let file = home.join(&name);
        if file.exists() {
            std::fs::rename(&file, folder.join(name)).map_err(Error::file(&file))?;
        }
    }
    Ok(Some(folder))
}

fn is_unusable(
    product: &'static Product,
    home: &Path,
    host: &Arc<dyn Host>,
    progress: &Progress,
) -> bool {
    // An older build's views cannot be replaced if an event is unreadable.
    let begin = || product.open(home, host.clone(), PATIENCE)?.unattended(progress, |_| Ok(()));
    was_emptied(home)
        || wakeline_trail::is_damaged(&home.join(TRAIL_FILE))
        || begin().is_err_and(|error| error.code == Code::ChainBroken)
}
