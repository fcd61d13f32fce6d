//! The pack that a wake began with.

use wakeline_packs::Pack;

use super::FoundPack;
use super::journal::{self, PackKept};
use crate::kernel::prelude::*;
use crate::team::leases::{BoundPack, WakeBegan};

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct WakePack {
    pub id: String,
    pub digest: String,
    /// False for a pack that only the development setting let in.
    pub ratified: bool,
}

/// Binds a pack that has passed the gate to a wake that is about to begin.
pub fn bind(writer: &Writer, entry: &FoundPack) -> Result<BoundPack> {
    if !entry.is_ratified() {
        writer.mark_unratified();
    }
    Ok(BoundPack { version: journal::keep(writer, &entry.pack)?, ratified: entry.is_ratified() })
}

pub fn wake_pack(reader: &Reader, BoundPack { version, ratified }: BoundPack) -> Result<WakePack> {
    let kept = reader.entry::<PackKept>(version)?;
    Ok(WakePack { id: kept.text(|body| &body.id), digest: kept.refs.digest, ratified })
}

/// The wake's pack as it was when the wake began.
pub fn pack_of(reader: &Reader, wake: WakeId) -> Result<Option<Pack>> {
    journal::kept(reader, reader.entry::<WakeBegan>(wake.seq())?.refs.pack.version)
}

pub fn is_unratified(reader: &Reader, peer: &PeerId, fence: i64) -> Result<bool> {
    reader
        .exists("SELECT 1 FROM view.unratified_wakes WHERE (peer, fence) = (?1, ?2)", (peer, fence))
}

pub(super) fn fold(fold: &Fold, event: &Event) -> Result<()> {
    if let Some(began) = event.decode::<WakeBegan>()?
        && !began.refs.pack.ratified
    {
        fold.execute(
            "INSERT INTO view.unratified_wakes (peer, fence) VALUES (?1, ?2)",
            (began.subject, began.refs.fence),
        )?;
    }
    Ok(())
}
