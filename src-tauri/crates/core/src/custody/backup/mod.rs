//! Copies of the home, and going back to one.

mod config;
mod files;
mod rescue;
mod restore;
mod save;
mod staging;
mod unpacking;

pub use config::WaitingCheck;
pub use rescue::set_aside_damaged;
pub use restore::{Restore, Restored};
pub use save::{Backup, Saved};
pub use unpacking::RestoredFiles;

use crate::kernel::Head;
use crate::kernel::prelude::*;
use crate::team::leases;

/// The events before this one came from a backup.
#[derive(Serialize, Deserialize)]
pub struct TrailRestored {
    /// The head of the backup.
    pub restored: Head,
    /// The head of the trail that it replaced.
    pub replaced: Head,
    /// Above every fence of both trails. Later wakes get higher ones still.
    pub fence: i64,
}

impl Kind for TrailRestored {
    const NAME: &str = "trail.restored";
    type Subject = Id;
    type Body = Empty;

    fn tell(entry: &Entry<Self>, _: &Reader) -> Result<Told> {
        let TrailRestored { restored, replaced, .. } = &entry.refs;
        Told::new(
            "was restored",
            format!("To #{}, in place of a trail that ended at #{}", restored.seq, replaced.seq),
        )
    }
}

pub struct Backups;

impl Concept for Backups {
    fn operations(&self) -> Vec<OperationInfo> {
        operations![Backup, Restore]
    }

    fn kinds(&self) -> Vec<KindInfo> {
        kinds![TrailRestored]
    }

    fn fold(&self, fold: &Fold, event: &Event) -> Result<()> {
        if let Some(restored) = event.decode::<TrailRestored>()? {
            leases::raise_fences(fold, restored.refs.fence)?;
        }
        Ok(())
    }
}
