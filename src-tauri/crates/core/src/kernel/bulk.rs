//! Long work that shares the write lock with everyone else.

use std::sync::mpsc::{SyncSender, sync_channel};
use std::thread::{scope, sleep};
use std::time::{Duration, Instant};

use super::{Call, Result, Writer};

/// How long bulk work holds the write lock.
pub(crate) const SLICE: Duration = Duration::from_millis(50);
/// How long it then leaves the lock alone. Back-to-back transactions would starve every other writer.
const PAUSE: Duration = Duration::from_millis(4);

/// Waking the other thread costs more than reading one item.
const BATCH: usize = 64;
const BATCHES_AHEAD: usize = 32;

impl Call<'_> {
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
                    let end = Instant::now() + SLICE;
                    while let Some(item) = ready.next() {
                        each(writer, item?)?;
                        done += 1;
                        let Some(left) = end.checked_duration_since(Instant::now()) else { break };
                        if ready.len() == 0 {
                            ready = batches.recv_timeout(left).unwrap_or_default();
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
