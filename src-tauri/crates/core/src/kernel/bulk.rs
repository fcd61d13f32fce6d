//! Long work that shares the write lock with everyone else.
//!
//! It goes in slices, and each commit rewrites every page that its slice has touched. So slices grow
//! while nobody else writes, and a writer that finds the lock taken says so through a file.

use std::cell::Cell;
use std::path::PathBuf;
use std::sync::mpsc::{SyncSender, sync_channel};
use std::thread::{scope, sleep};
use std::time::{Duration, Instant};

use wakeline_host::{FileLock, create_private_dir};
use wakeline_trail::Db as Transaction;

use super::{Call, Error, PATIENCE, Result, Wakeline, Writer};

/// A slice lasts this long even if others wait, or bulk work would not get on beside a busy team.
const SHORTEST_SLICE: Duration = Duration::from_millis(50);
/// What a slice has gathered is still to be indexed and committed when a writer comes.
const LONGEST_SLICE: Duration = Duration::from_millis(300);
/// How often a long slice looks for waiting writers, and the longest that it waits for its items.
const GLANCE: Duration = Duration::from_millis(5);
/// How long the lock is left alone. Back-to-back transactions would starve every other writer.
const PAUSE: Duration = Duration::from_millis(4);

/// Waking the other thread costs more than reading one item.
const BATCH: usize = 64;
const BATCHES_AHEAD: usize = 32;

impl Wakeline {
    /// Takes the write lock. While it waits, bulk work can see that it does.
    pub(super) fn lock_trail(&self, patience: Duration) -> Result<Transaction<'_>> {
        match self.trail.write(Duration::ZERO).map_err(Error::from) {
            Err(error) if error.is_busy() => {}
            locked => return locked,
        }
        // Without this sign, it only waits for longer.
        let _sign =
            create_private_dir(&self.locks()).and_then(|()| FileLock::try_share(&self.waiting()));
        Ok(self.trail.write(patience)?)
    }

    fn waiting(&self) -> PathBuf {
        self.locks().join("waiting")
    }

    fn is_awaited(&self) -> bool {
        matches!(FileLock::try_take(&self.waiting()), Ok(None))
    }
}

/// One turn of bulk work at the write lock.
pub(crate) struct Slice<'a> {
    call: &'a Call<'a>,
    end: Instant,
    next_glance: Cell<Instant>,
}

/// Since when a call's bulk work has had the lock to itself.
#[derive(Default)]
struct Undisturbed(Cell<Option<Instant>>);

impl Slice<'_> {
    pub fn is_over(&self) -> bool {
        let now = Instant::now();
        if now < self.next_glance.get() {
            return false;
        }
        if self.call.app.is_awaited() {
            self.call.scratch::<Undisturbed>().0.set(None);
            return true;
        }
        self.next_glance.set(now + GLANCE);
        now >= self.end
    }
}

impl Call<'_> {
    /// Begins a slice, in a transaction that has just taken the lock.
    pub(super) fn slice(&self) -> Slice<'_> {
        let now = Instant::now();
        let undisturbed = self.scratch::<Undisturbed>();
        let since = undisturbed.0.get().unwrap_or(now);
        undisturbed.0.set(Some(since));
        // A door that is in a hurry can stop only between slices.
        let longest = if self.patience() < PATIENCE { SHORTEST_SLICE } else { LONGEST_SLICE };
        let length = (now - since).clamp(SHORTEST_SLICE, longest);
        Slice { call: self, end: now + length, next_glance: Cell::new(now + SHORTEST_SLICE) }
    }

    /// What bulk work does between two slices.
    pub(crate) fn pause(&self) -> Result<()> {
        self.app.trail.restart_long_log()?;
        sleep(PAUSE);
        Ok(())
    }

    /// Writes each item, holding the lock for a slice at a time, while another thread reads ahead.
    /// An item is never split between transactions.
    pub fn write_each<T: Send>(
        &self,
        items: impl Iterator<Item = Result<T>> + Send,
        total: u64,
        mut each: impl FnMut(&Writer, T) -> Result<()>,
    ) -> Result<()> {
        scope(|scope| {
            let (sender, batches) = sync_channel(BATCHES_AHEAD);
            scope.spawn(move || read_ahead(items, sender));
            // The batch at hand. It is empty once the other thread has sent its last.
            let mut ready = batches.recv().unwrap_or_default();
            let mut done = 0;
            while ready.len() > 0 {
                if done > 0 {
                    self.pause()?;
                }
                self.write(|writer| {
                    writer.begin_bulk();
                    let slice = self.slice();
                    while let Some(item) = ready.next() {
                        each(writer, item?)?;
                        done += 1;
                        if slice.is_over() {
                            break;
                        }
                        if ready.len() == 0 {
                            ready = batches.recv_timeout(GLANCE).unwrap_or_default();
                        }
                    }
                    Ok(())
                })?;
                self.progress.report(done, Some(total))?;
                if ready.len() == 0 {
                    ready = batches.recv().unwrap_or_default();
                }
            }
            Ok(())
        })
    }
}

/// Sends `items` in batches, until they run out or the receiver is gone.
fn read_ahead<T>(mut items: impl Iterator<Item = T>, sender: SyncSender<std::vec::IntoIter<T>>) {
    loop {
        let batch: Vec<T> = items.by_ref().take(BATCH).collect();
        if batch.is_empty() || sender.send(batch.into_iter()).is_err() {
            return;
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;

    #[test]
    fn a_writer_shows_for_as_long_as_it_waits() {
        let home = tempfile::tempdir().unwrap();
        let open = || Wakeline::open(home.path(), Arc::new(wakeline_host::System)).unwrap();
        let bulk = open();
        let held = bulk.lock_trail(PATIENCE).unwrap();
        assert!(!bulk.is_awaited());

        scope(|scope| {
            // A look can keep the sign from being put up, so it tries until one is seen.
            scope.spawn(|| {
                let other = open();
                while other.lock_trail(SHORTEST_SLICE).is_err() {}
            });
            while !bulk.is_awaited() {
                sleep(GLANCE);
            }
            drop(held);
        });
        assert!(!bulk.is_awaited());
    }
}
