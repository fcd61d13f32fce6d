//! A lease that was last renewed under a later clock must not outlast its TTL.
//!
//! Its expiry is cut to one TTL from now, and the uncut one is kept. If it was this reading that was
//! wrong, the next one finds the uncut expiry in reach again, and nothing has lapsed.

use super::{Lease, lease};
use crate::kernel::prelude::*;

pub(super) fn outlasts_ttl(reader: &Reader, lease: &Lease) -> bool {
    reader.is_ahead(lease.expires_at - lease.ttl.duration())
}

/// The running leases that may have lapsed, with expiries that suit the clock.
pub(super) fn running_by_clock(writer: &Writer) -> Result<Vec<Lease>> {
    let mut leases = lease::worth_a_look(writer)?;
    for lease in &mut leases {
        if outlasts_ttl(writer, lease) {
            lease.expires_at = writer.now() + lease.ttl;
            let cut = "UPDATE leases SET uncut_expiry = coalesce(uncut_expiry, expires_at), expires_at = ?2
                       WHERE peer = ?1";
            writer.execute(cut, (&lease.peer, lease.expires_at))?;
        } else if lease.expires_at <= writer.now() {
            let restore = "UPDATE leases SET expires_at = uncut_expiry, uncut_expiry = NULL
                           WHERE peer = ?1 AND uncut_expiry - ttl <= ?2 RETURNING expires_at";
            if let Some(uncut) = writer.value(restore, (&lease.peer, writer.latest_reading()))? {
                lease.expires_at = uncut;
            }
        }
    }
    Ok(leases)
}
