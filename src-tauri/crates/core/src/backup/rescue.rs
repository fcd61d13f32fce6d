use std::path::{Path, PathBuf};
use std::sync::Arc;

use wakeline_host::Host;

use super::staging::{Staging, folder_to_keep};
use crate::erasure::Lock;
use crate::kernel::prelude::*;
use crate::kernel::{Progress, TRAIL_FILE};

/// Clears the way for a restore where SQLite cannot use the live file, and says where that file went.
/// It moves nothing if the file is sound, or the backup is not.
pub fn set_aside_damaged(
    home: &Path,
    host: &Arc<dyn Host>,
    backup: &Path,
    progress: &Progress,
) -> Result<Option<PathBuf>> {
    if !wakeline_trail::is_damaged(&home.join(TRAIL_FILE)) {
        return Ok(None);
    }
    let _lock = Lock::take(home)?;
    Staging::of(backup, home)?.verify(host, progress)?;
    let folder = folder_to_keep(home, host.now().into())?;
    // The log goes first, or a new trail would be opened with the old one's pages.
    for name in ["-wal", "-shm", ""].map(|suffix| format!("{TRAIL_FILE}{suffix}")) {
        let file = home.join(&name);
        if file.exists() {
            std::fs::rename(&file, folder.join(name)).map_err(Error::file(&file))?;
        }
    }
    Ok(Some(folder))
}
