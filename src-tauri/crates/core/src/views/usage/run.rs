//! What one run has used so far.

use super::figures::{Sum, UsageFigures};
use crate::kernel::prelude::*;
use crate::record::usage::{self, Prices};
use crate::team::leases::Wake;

/// Of the sessions that the peer has used since the wake began. None if there are none, and for a
/// past moment, since usage is summed by the day.
pub fn of_run(reader: &Reader, wake: &Wake, prices: &mut Prices) -> Result<Option<UsageFigures>> {
    if !reader.is_present() {
        return Ok(None);
    }
    let tallies = usage::tallies_of_sessions_since(reader, &wake.peer, wake.began_at)?;
    if tallies.is_empty() {
        return Ok(None);
    }
    let mut sum = Sum::default();
    for tally in &tallies {
        sum.add(tally, prices.cost(tally));
    }
    Ok(Some(sum.figures()))
}
