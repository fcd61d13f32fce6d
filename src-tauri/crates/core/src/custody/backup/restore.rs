//! The backup is made ready in a home of its own, and then copied into the live file in one transaction.

use std::path::PathBuf;

use super::TrailRestored;
use super::staging::Staging;
use crate::custody::erasure::{self, Lock, READERS};
use crate::kernel::Head;
use crate::kernel::prelude::*;
use crate::team::leases;

/// Go back to a backup. It is verified first, and the trail that it replaces is kept
#[derive(Args, Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Restore {
    /// A copy that `backup` wrote
    pub file: PathBuf,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Restored {
    /// How many events the backup held.
    pub events: Seq,
    /// The head of the trail that was replaced.
    pub replaced: Head,
    /// Where that trail is kept. It can be restored in turn.
    pub kept: PathBuf,
    /// How many erasures the backup lacked. They were applied to it.
    pub erasures_applied: usize,
    pub wakes_ended: usize,
    /// Every later wake gets a fence above this one.
    pub fence: i64,
    /// What keeps an erasure from being complete in the home's other files.
    pub obstacle: Option<String>,
}

impl Operation for Restore {
    const NAME: &str = "restore";
    const ACCESS: Access = Access::Operator;
    const EXAMPLE: &str = "restore ~/backups/team.sqlite";
    const FOLLOWS_CONFIG: bool = false;
    type Data = Restored;

    fn run(self, call: &Call) -> Result<Restored> {
        let _lock = Lock::take(call.app.home())?;
        let staging = Staging::of(&self.file, call.app.home())?;
        let backup = staging.verify(call.app.product(), call.app.host(), call.progress)?;
        let restored = call.in_home(&staging.home, |staged| {
            // The chain does not cover the backup's views, so they are drawn again.
            staged.rebuild_views()?;
            let erasures_applied = apply_erasures(call, staged)?;
            let open = |home| call.app.open_another(home);
            open(call.app.home())?.trail.replace_with(&open(&staging.home)?.trail, || {
                let kept = staging.keep_live_trail(call)?;
                let (replaced, fence, wakes_ended) =
                    call.read(|live| staged.write(|writer| take_over(writer, live, &backup)))?;
                Ok::<_, Error>(Restored {
                    events: backup.seq,
                    replaced,
                    kept,
                    erasures_applied,
                    wakes_ended,
                    fence,
                    obstacle: None,
                })
            })
        })?;
        drop(staging);
        call.follow_restore();
        // The backup may bring erasures of its own, which the kept copy lacks.
        let obstacle = match erasure::finish(call, READERS)? {
            None => erasure::cover_copies(call, READERS)?,
            obstacle => obstacle,
        };
        Ok(Restored { obstacle, ..restored })
    }
}

/// Applies the orders of the live trail, and of each replaced one as far as it can be read.
fn apply_erasures(call: &Call, staged: &Call) -> Result<usize> {
    let adopt_all = |origin: &Db| {
        let adopt =
            |order| staged.write(|writer| erasure::adopt(writer, &order, origin)).map(usize::from);
        erasure::orders(origin)?.into_iter().map(adopt).sum::<Result<usize>>()
    };
    let mut applied = call.read(|live| adopt_all(live))?;
    for folder in erasure::copies_within(call.app.home())?
        .iter()
        .filter(|folder| !folder.ends_with(crate::custody::sample::SAMPLE_HOME))
    {
        let copy = call.app.open_another(folder);
        match copy.and_then(|copy| copy.read_stored(|trail| adopt_all(trail))) {
            Ok(more) => applied += more,
            Err(error) => {
                tracing::warn!("any erasures in {} could not be read: {error}", folder.display())
            }
        }
    }
    erasure::purge(staged, READERS)?;
    Ok(applied)
}

/// Runs while nobody can write to the live trail, so no fence that it granted is missed.
fn take_over(writer: &Writer, live: &Reader, backup: &Head) -> Result<(Head, i64, usize)> {
    let fence = 1 + leases::highest_fence(writer)?.max(leases::highest_fence(live)?);
    let restored = TrailRestored { restored: backup.clone(), replaced: live.head(), fence };
    writer.append(Draft::new(&Id::team(), restored, Empty {}))?;
    leases::copy_tokens(live, writer)?;
    Ok((live.head(), fence, leases::end_all(writer, backup.seq, "A backup was restored")?))
}
