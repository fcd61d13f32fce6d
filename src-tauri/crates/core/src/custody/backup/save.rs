//! `backup`: a copy of the trail, the config and the packs, which is verified before it takes its name.

use std::path::PathBuf;
use std::time::Instant;

use super::config;
use super::files::{self, CONFIG};
use crate::custody::proof::{Verified, Verify};
use crate::kernel::prelude::*;
use crate::kernel::{Destination, TRAIL_FILE};
use crate::sources::credit;
use crate::sources::worktrees::Pace;

/// Save the trail, the config and the packs in one file, while others go on writing
#[derive(Args, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Backup {
    /// Where to write the copy
    pub file: PathBuf,
    /// Replace the file if it exists
    #[arg(long)]
    #[serde(default)]
    pub force: bool,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Saved {
    pub file: PathBuf,
    pub bytes: u64,
    /// How many events it holds. They were verified in the copy.
    pub events: Seq,
    /// Its head, as `verify --against` takes it.
    pub witness: String,
    /// The home's other files that it holds, as paths within the home.
    pub files: Vec<String>,
    /// The endpoints whose keys were left out of its config.
    pub keys_left_out: Vec<String>,
}

impl Operation for Backup {
    const NAME: &str = "backup";
    const ACCESS: Access = Access::Operator;
    const EXAMPLE: &str = "backup ~/backups/team.sqlite";
    type Data = Saved;

    fn run(self, call: &Call) -> Result<Saved> {
        let destination = Destination::of(call, &self.file, self.force)?;
        destination.expect_format("a SQLite database", &["sqlite", "sqlite3", "db"])?;
        // Commits that hooks have saved wait in files, which a backup does not hold.
        credit::enter_saved(call, Pace::in_read(Instant::now() + call.patience()));
        let config = call.config()?;
        let mut home_files = files::read_from(call.app.home())?;
        if let Some(content) = home_files.get_mut(CONFIG) {
            *content = config::without_endpoint_keys(&config)?.into_bytes();
        }

        let folder = destination.folder();
        let scratch = tempfile::Builder::new()
            .prefix(".wakeline-backup-")
            .tempdir_in(folder)
            .map_err(Error::file(folder))?;
        let copy = scratch.path().join(TRAIL_FILE);
        let private = wakeline_host::create_private_file(&copy).map_err(Error::file(&copy))?;
        wakeline_trail::copy(&call.app.home().join(TRAIL_FILE), &copy)?;
        files::put_in(&copy, &home_files)?;
        let verified = call.in_home(scratch.path(), |copy| Verify::default().run(copy))?;
        private.sync_all().map_err(Error::file(&destination.file))?;
        let bytes = private.metadata().map_err(Error::file(&destination.file))?.len();
        destination.take(&copy)?;
        let Verified { events, witness, .. } = verified;
        Ok(Saved {
            file: destination.file,
            bytes,
            events,
            witness,
            files: home_files.into_keys().collect(),
            keys_left_out: config::endpoints_with_keys(&config),
        })
    }
}
