use std::path::{Path, PathBuf};

use crate::history::Verify;
use crate::kernel::TRAIL_FILE;
use crate::kernel::prelude::*;

/// Save a consistent copy of the trail, while others go on writing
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
pub struct Saved {
    pub file: PathBuf,
    pub bytes: u64,
    /// How many events it holds. They were verified in the copy.
    pub events: Seq,
    /// Its head, as `verify --against` takes it.
    pub witness: String,
}

impl Operation for Backup {
    const NAME: &str = "backup";
    const ACCESS: Access = Access::Operator;
    const EXAMPLE: &str = "backup ~/backups/team.sqlite";
    type Data = Saved;

    fn run(self, call: &Call) -> Result<Saved> {
        let file = std::path::absolute(&self.file).map_err(Error::file(&self.file))?;
        self.expect_free(&file)?;
        crate::erasure::expect_outside_home(call, &file)?;
        let folder = file.parent().unwrap_or(&file);
        // Only a whole and verified copy ever bears the file's name.
        let scratch = tempfile::Builder::new()
            .prefix(".wakeline-backup-")
            .tempdir_in(folder)
            .map_err(Error::file(folder))?;
        let copy = scratch.path().join(TRAIL_FILE);
        let private = wakeline_host::create_private_file(&copy).map_err(Error::file(&copy))?;
        wakeline_trail::copy(&call.app.home().join(TRAIL_FILE), &copy)?;
        let verified = call.in_home(scratch.path(), |copy| Verify::default().run(copy))?;
        let bytes =
            private.sync_all().and_then(|()| private.metadata()).map_err(Error::file(&file))?.len();
        std::fs::rename(&copy, &file).map_err(Error::file(&file))?;
        Ok(Saved { file, bytes, events: verified.events, witness: verified.witness })
    }
}

impl Backup {
    fn expect_free(&self, file: &Path) -> Result<()> {
        if file.is_dir() {
            let error = Code::Invalid.because("this is a folder").within(file.display());
            return Err(error.hint("Name a file in it."));
        }
        if self.force { Ok(()) } else { crate::export::expect_vacant(file) }
    }
}
