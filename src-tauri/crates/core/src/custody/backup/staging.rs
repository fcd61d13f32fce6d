//! The folders of a restore: where the backup is checked, and where the replaced trail is kept.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use wakeline_host::Host;

use super::files::{self, Files};
use crate::custody::erasure::{REPLACED, STAGING};
use crate::custody::proof::Verify;
use crate::kernel::prelude::*;
use crate::kernel::{Head, PATIENCE, Product, Progress, TRAIL_FILE};

/// A copy of the backup as a scratch home inside the real one, removed when the restore ends.
pub struct Staging<'a> {
    backup: &'a Path,
    pub home: PathBuf,
    /// Its config and packs. A backup of version 0.1.0 holds the trail alone.
    pub files: Option<Files>,
}

impl<'a> Staging<'a> {
    pub fn of(backup: &'a Path, home: &Path) -> Result<Staging<'a>> {
        let is_file = backup.metadata().map_err(Error::file(backup))?.is_file();
        let mut staging = Staging { backup, home: home.join(STAGING), files: None };
        let no_backup = || {
            staging.unusable(
                Code::Invalid.because("this is not a Wakeline backup, or not a whole one"),
            )
        };
        if !is_file {
            return Err(no_backup());
        }
        staging.clear();
        std::fs::create_dir(&staging.home).map_err(Error::file(&staging.home))?;
        match wakeline_trail::copy(backup, &staging.home.join(TRAIL_FILE)) {
            Ok(()) => {}
            Err(wakeline_trail::Error::Foreign) => return Err(no_backup()),
            Err(cause) if cause.is_damage() => return Err(no_backup()),
            Err(cause) => return Err(staging.unusable(cause.into())),
        }
        staging.files = staging.take_files().map_err(|error| staging.unusable(error))?;
        Ok(staging)
    }

    fn take_files(&self) -> Result<Option<Files>> {
        let held = files::take_from(&self.home.join(TRAIL_FILE))?;
        // A trail that a restore kept has its files beside it.
        if held.is_none()
            && let Some(folder) = self.backup.parent()
            && folder.parent().is_some_and(|parent| parent.ends_with(REPLACED))
        {
            return Ok(Some(files::read_from(folder)?));
        }
        Ok(held)
    }

    /// The backup's own head, once its chain has been checked.
    pub fn verify(
        &self,
        product: &'static Product,
        host: &Arc<dyn Host>,
        progress: &Progress,
    ) -> Result<Head> {
        let staged = product.open(&self.home, host.clone(), PATIENCE)?;
        let head = staged.head()?;
        staged
            .unattended(progress, |call| Verify::default().run(call))
            .map_err(|error| self.unusable(error))?;
        Ok(head)
    }

    pub fn keep_live_trail(&self, call: &Call) -> Result<PathBuf> {
        let draft = self.home.join("replaced.sqlite");
        let file = wakeline_host::create_private_file(&draft).map_err(Error::file(&draft))?;
        wakeline_trail::copy(&call.app.home().join(TRAIL_FILE), &draft)?;
        let kept = folder_to_keep(call.app.home(), call.app.now())?.join(TRAIL_FILE);
        file.sync_all().map_err(Error::file(&kept))?;
        std::fs::rename(&draft, &kept).map_err(Error::file(&kept))?;
        Ok(kept)
    }

    fn unusable(&self, error: Error) -> Error {
        match error.code {
            Code::Cancelled => error,
            _ => error
                .within(self.backup.display())
                .hint("Nothing was replaced. Try another backup."),
        }
    }

    /// What cannot be removed now is removed by the next restore or erasure.
    fn clear(&self) {
        std::fs::remove_dir_all(&self.home).ok();
    }
}

impl Drop for Staging<'_> {
    fn drop(&mut self) {
        self.clear();
    }
}

/// A new folder for a trail that is being replaced, such as `replaced/2026-02-03-1`.
pub fn folder_to_keep(home: &Path, now: Time) -> Result<PathBuf> {
    let mut names =
        (1..).map(|number| home.join(REPLACED).join(format!("{}-{number}", now.date())));
    let folder = names.find(|folder| !folder.exists()).expect("the numbers do not end");
    std::fs::create_dir_all(&folder).map_err(Error::file(&folder))?;
    Ok(folder)
}
