//! Keeps wakes from beginning in the middle of a change outside the trail, such as a persona's
//! commit or a pack's promotion. Other writes go on meanwhile.

use wakeline_host::FileLock;

use crate::kernel::prelude::*;

const LOCK: &str = "wakes";

/// Hold this from before a wake's pack is read until its lease is granted.
pub fn admit_wake(call: &Call) -> Result<FileLock> {
    call.share_lock(LOCK)
}

/// No wake begins while this is held.
pub fn hold_back_wakes(call: &Call) -> Result<FileLock> {
    call.lock(LOCK)
}
