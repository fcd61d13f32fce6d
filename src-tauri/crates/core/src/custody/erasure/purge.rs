//! Carrying out orders. Every step can be repeated, and only the last one says complete.

use std::path::Path;
use std::time::Duration;

use wakeline_host::FileLock;

use super::{BodiesErased, ErasureCompleted, ErasureOrdered, cover_copies, mending, scope};
use crate::kernel::prelude::*;
use crate::team::settings;
use crate::views::search;

/// How long an erasure waits for other programs to stop reading an older state of the trail.
pub const READERS: Duration = Duration::from_secs(5);
const OPEN_READER: &str =
    "another program is reading an older state of the trail, which keeps it in trail.sqlite-wal";

/// Held through an erasure or a restore, so that neither misses what the other does. A kill frees it.
pub struct Lock(#[expect(dead_code, reason = "dropping it frees the lock")] FileLock);

impl Lock {
    const FILE: &str = "erasure.lock";

    pub fn take(home: &Path) -> Result<Lock> {
        FileLock::take(&home.join(Lock::FILE)).map(Lock).map_err(Error::file(home))
    }

    pub(super) fn try_take(home: &Path) -> Result<Option<Lock>> {
        let lock = FileLock::try_take(&home.join(Lock::FILE)).map_err(Error::file(home))?;
        Ok(lock.map(Lock))
    }
}

pub(super) fn unfinished(reader: &Reader) -> Result<Vec<Entry<ErasureOrdered>>> {
    let seqs =
        reader.values("SELECT seq FROM view.erasures WHERE completed IS NULL ORDER BY seq", [])?;
    seqs.into_iter().map(|seq| reader.entry(seq)).collect()
}

/// Finishes every unfinished erasure, or says what stands in the way. It waits `patience` for readers.
pub fn finish(call: &Call, patience: Duration) -> Result<Option<String>> {
    mending::review(call)?;
    loop {
        let orders = call.read(unfinished)?;
        if orders.is_empty() {
            return Ok(None);
        }
        if !purge(call, patience)? {
            return Ok(Some(OPEN_READER.into()));
        }
        if let Some(obstacle) = cover_copies(call, patience)? {
            return Ok(Some(obstacle));
        }
        call.write(|writer| {
            for order in &orders {
                complete(writer, order)?;
            }
            Ok(())
        })?;
    }
}

/// Takes what the unfinished orders cover out of this trail's own files. Returns false if a reader is in the way.
pub fn purge(call: &Call, patience: Duration) -> Result<bool> {
    let orders = call.read(unfinished)?;
    if orders.is_empty() {
        return Ok(true);
    }
    for order in &orders {
        settings::forget_operator(call, &order.refs.subjects)?;
        blank(call, order)?;
    }
    call.sweep_views()?;
    let trail = &call.app.trail;
    // Compacting is the long step, and in vain while a reader holds on.
    if !trail.empty_log(patience)? {
        return Ok(false);
    }
    call.write(search::compact)?;
    trail.compact()?;
    trail.empty_log(patience).map_err(Error::from)
}

fn blank(call: &Call, order: &Entry<ErasureOrdered>) -> Result<()> {
    let mut all = call.read_unfiltered(|_, trail| scope::remaining(trail, order))?;
    // A copy goes before the source by which it is found.
    all.reverse();
    let mut done = 0;
    while done < all.len() {
        done += call.write(|writer| blank_for_a_slice(writer, order.seq, &all[done..]))?;
        call.progress.report(done as u64, Some(all.len() as u64))?;
        call.pause()?;
    }
    Ok(())
}

/// Blanks as many of `remaining` as one slice of time allows, and counts them.
fn blank_for_a_slice(writer: &Writer, erasure: Seq, remaining: &[Seq]) -> Result<usize> {
    let slice = writer.slice();
    let mut seqs = Vec::new();
    for &seq in remaining {
        writer.erase(seq)?;
        seqs.push(seq);
        if slice.is_over() {
            break;
        }
    }
    let count = seqs.len();
    seqs.sort_unstable();
    writer.append(BodiesErased::draft(erasure, seqs))?;
    Ok(count)
}

/// A write that was under way may have quoted the subject since. The erasure then takes another round.
fn complete(writer: &Writer, order: &Entry<ErasureOrdered>) -> Result<()> {
    if scope::remaining(writer.unfiltered(), order)?.is_empty() {
        writer.append(ErasureCompleted::draft(order.seq))?;
    }
    Ok(())
}
