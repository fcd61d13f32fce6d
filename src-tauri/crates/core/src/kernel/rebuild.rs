//! Brings a home up to date, and fills the read models from the trail: beside the live ones, and
//! without starving other writers.

use std::time::Instant;

use wakeline_trail::{Db as Transaction, Shadow};

use super::bulk::Slice;
use super::{
    Call, Code, Db, Draft, Empty, Error, Fault, Filter, Fold, HomeCreated, Id, PATIENCE, Result,
    Wakeline, Writer, migrations,
};

const EVENTS_PER_STEP: i64 = 128;

impl Wakeline {
    pub(super) fn is_outdated(&self, db: &Transaction) -> Result<bool> {
        Ok(db.fold_version() < self.product.views_version || migrations::are_due(db, self.product)?)
    }
}

impl<'a> Call<'a> {
    /// Checked in every transaction, because a long-running process can outlive an upgrade.
    pub(super) fn expect_current_views(&self, db: &Transaction) -> Result<()> {
        let stored = db.fold_version();
        let own = self.app.product.views_version;
        if stored == own {
            return Ok(());
        }
        Err(Code::Unavailable
            .because(format!("the home's views have version {stored}, and this build has {own}"))
            .hint("Upgrade Wakeline, and restart any that is still running."))
    }

    /// A snapshot, after giving a new home its first event, or an older home this build's tables.
    pub(super) fn upgraded_snapshot(&self) -> Result<Transaction<'a>> {
        let mut snapshot = self.app.trail.read()?;
        if self.app.is_outdated(&snapshot)? {
            drop(snapshot);
            self.upgrade()?;
            snapshot = self.app.trail.read()?;
        }
        self.expect_current_views(&snapshot)?;
        Ok(snapshot)
    }

    /// A door that must not hold anyone up does what it can in its time, and another call goes on from there.
    pub(super) fn upgrade(&self) -> Result<()> {
        let started = Instant::now();
        let is_hurried = self.patience() < PATIENCE;
        let is_finished = |db: &Transaction| -> Result<bool> {
            migrations::run(db, self.app.product)?;
            let is_current = db.fold_version() >= self.app.product.views_version;
            let is_out_of_time =
                is_hurried && db.last_seq() > 0 && started.elapsed() > self.patience();
            if !is_current && is_out_of_time {
                return Err(Fault::Busy
                    .because("the home is being brought up to date")
                    .hint("Try again shortly."));
            }
            Ok(is_current)
        };
        let upgraded = self.app.trail.amending(|| self.fill_views(is_finished));
        // Not even `verify` runs without views, so any damage has to be named here.
        if let Err(error) = &upgraded
            && !matches!(error.code, Code::Unavailable | Code::Cancelled)
        {
            self.app.trail.read()?.verify(None, |_| Ok::<_, Error>(()))?;
        }
        upgraded
    }

    /// Builds every read model anew and swaps them in. It takes up a rebuild that was interrupted.
    pub fn rebuild_views(&self) -> Result<()> {
        let live = self.read(|reader| Ok(reader.trail.generation()))?;
        self.fill_views(|db| {
            Ok(db.generation() != live || db.fold_version() > self.app.product.views_version)
        })
    }

    /// Deletes the read models that a rebuild has replaced or abandoned.
    pub fn sweep_views(&self) -> Result<()> {
        self.in_slices(|db, slice| {
            while db.sweep_retired()? {
                if slice.is_over() {
                    return Ok(false);
                }
            }
            Ok(true)
        })
    }

    /// Several processes may be at this together, so each slice first asks whether it is `finished`.
    fn fill_views(&self, finished: impl Fn(&Transaction) -> Result<bool>) -> Result<()> {
        self.in_slices(|transaction, slice| {
            if finished(transaction)? {
                return Ok(true);
            }
            let db = Db::new(transaction, self.app.product);
            let mut shadow = open_shadow(db)?;
            transaction.in_shadow(shadow, || fold_until(db, &mut shadow, slice))?;
            self.progress.report(shadow.watermark as u64, Some(db.last_seq() as u64))?;
            let is_swapped = transaction.advance_shadow(shadow)?;
            if db.last_seq() == 0 {
                self.begin_trail(transaction)?;
            }
            Ok(is_swapped)
        })?;
        self.sweep_views()
    }

    fn begin_trail(&self, transaction: &Transaction) -> Result<()> {
        let writer = Writer::new(transaction, self);
        let created = HomeCreated { home: format!("h_{}", self.random_hex::<8>()) };
        writer.append(Draft::new(&Id::team(), created, Empty {}).by(Id::wakeline()))?;
        writer.finish()
    }

    /// Repeats `work` in a transaction of its own until it returns true.
    fn in_slices(&self, mut work: impl FnMut(&Transaction, &Slice) -> Result<bool>) -> Result<()> {
        loop {
            let transaction = self.app.lock_trail(self.patience())?;
            let is_done = work(&transaction, &self.slice())?;
            transaction.commit()?;
            if is_done {
                return Ok(());
            }
            self.pause()?;
        }
    }
}

/// The generation that is being filled for this build, which is begun if there is none.
fn open_shadow(db: Db) -> Result<Shadow> {
    let version = db.product().views_version;
    if let Some(shadow) = db.trail.shadow()?
        && shadow.fold_version == version
    {
        return Ok(shadow);
    }
    let shadow = db.trail.start_shadow(version)?;
    db.trail.in_shadow(shadow, || Fold::new(db).create_views())?;
    Ok(shadow)
}

fn fold_until(db: Db, shadow: &mut Shadow, slice: &Slice) -> Result<()> {
    let fold = Fold::new(db);
    let head = db.last_seq();
    let mut folded = Vec::new();
    while shadow.watermark < head && !slice.is_over() {
        let last = head.min(shadow.watermark + EVENTS_PER_STEP);
        for event in fold.events(Filter::all().after(shadow.watermark).before(last + 1))? {
            fold.apply(&event)?;
            folded.push(event);
        }
        shadow.watermark = last;
    }
    fold.finish(&folded)
}
