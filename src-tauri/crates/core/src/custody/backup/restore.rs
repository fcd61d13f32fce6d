//! The backup is made ready in a home of its own, and then copied into the live file in one transaction.

use std::path::PathBuf;

use super::TrailRestored;
use super::staging::Staging;
use super::unpacking::{self, RestoredFiles};
use crate::custody::erasure::{self, Lock, READERS};
use crate::custody::sample::SAMPLE_HOME;
use crate::kernel::Head;
use crate::kernel::prelude::*;
use crate::team::{access, leases};

/// Go back to a backup. It is verified first, and what it replaces is kept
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
    /// What became of the config and the packs. Null if the backup holds the trail alone.
    pub files: Option<RestoredFiles>,
}

impl Operation for Restore {
    const NAME: &str = "restore";
    const ACCESS: Access = Access::Operator;
    const EXAMPLE: &str = "restore ~/backups/team.sqlite";
    const FOLLOWS_CONFIG: bool = false;
    type Data = Restored;

    fn run(self, call: &Call) -> Result<Restored> {
        let _lock = Lock::take(call.app.home())?;
        let mut staging = Staging::of(&self.file, call.app.home())?;
        let backup = staging.verify(call.app.product(), call.app.host(), call.progress)?;
        let saved_files = staging.files.take();
        let mut saved_config = Ok(None);
        let mut restored = call.in_home(&staging.home, |staged| {
            // The chain does not cover the backup's views, so they are drawn again.
            staged.rebuild_views()?;
            let erasures_applied = apply_erasures(call, staged)?;
            if let Some(files) = &saved_files {
                saved_config = unpacking::saved_config(files, staged, call);
            }
            let mut live_home = call.app.open_another(call.app.home())?;
            let staged_home = call.app.open_another(&staging.home)?;
            live_home.trail.replace_with(&staged_home.trail, || {
                let kept = staging.keep_live_trail(call)?;
                let Takeover { replaced, fence, wakes_ended } =
                    call.read(|live| staged.write(|writer| take_over(writer, live, &backup)))?;
                Ok::<_, Error>(Restored {
                    events: backup.seq,
                    replaced,
                    kept,
                    erasures_applied,
                    wakes_ended,
                    fence,
                    obstacle: None,
                    files: None,
                })
            })
        })?;
        drop(staging);
        call.follow_restore();
        if let Some(files) = &saved_files {
            let kept = restored.kept.parent().unwrap_or(call.app.home());
            let unpacked = unpacking::unpack(call, files, saved_config, kept).map_err(|error| {
                error.hint("Only the trail was restored. Mend that, and run `restore` again.")
            })?;
            restored.files = Some(unpacked);
        }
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
    let mut applied = call.read(|live| adopt_all(staged, live))?;
    for folder in erasure::copies_within(call.app.home())? {
        if folder.ends_with(SAMPLE_HOME) {
            continue;
        }
        let copy = call.app.open_another(&folder);
        match copy.and_then(|copy| copy.read_stored(|trail| adopt_all(staged, trail))) {
            Ok(more) => applied += more,
            Err(error) => {
                tracing::warn!("any erasures in {} could not be read: {error}", folder.display())
            }
        }
    }
    erasure::purge(staged, READERS)?;
    Ok(applied)
}

/// Journals the orders of `origin` that the staged trail lacks, and counts them.
fn adopt_all(staged: &Call, origin: &Db) -> Result<usize> {
    let mut adopted = 0;
    for order in erasure::orders(origin)? {
        if staged.write(|writer| erasure::adopt(writer, &order, origin))? {
            adopted += 1;
        }
    }
    Ok(adopted)
}

struct Takeover {
    replaced: Head,
    fence: i64,
    wakes_ended: usize,
}

/// Runs while nobody can write to the live trail, so no fence that it granted is missed.
fn take_over(writer: &Writer, live: &Reader, backup: &Head) -> Result<Takeover> {
    let mut fence = 1 + leases::highest_fence(writer)?.max(leases::highest_fence(live)?);
    if live.hash_of(1)? != writer.hash_of(1)? {
        // The backup's own home is lost, with any fences that it granted later. None counts up as fast as the clock.
        fence = fence.max(writer.now().millis());
    }
    let restored = TrailRestored { restored: backup.clone(), replaced: live.head(), fence };
    writer.append(Draft::new(&Id::team(), restored, Empty {}))?;
    leases::copy_tokens(live, writer)?;
    access::keep_revocations(live, writer)?;
    let wakes_ended = leases::end_all(writer, backup.seq, "A backup was restored")?;
    Ok(Takeover { replaced: live.head(), fence, wakes_ended })
}
