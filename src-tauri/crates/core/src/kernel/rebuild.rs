//! Fills the read models from the trail, beside the live ones and without starving other writers.

use std::time::Instant;

use wakeline_trail::Shadow;

use super::app::PATIENCE;
use super::bulk::SLICE;
use super::{
    Call, Code, Db, Draft, Empty, Error, Fold, Id, Result, VIEWS_VERSION, Wakeline, Writer,
};
use crate::history::HomeCreated;

const EVENTS_PER_STEP: i64 = 128;

/// Checked in every transaction, because a long-running process can outlive an upgrade.
pub(super) fn expect_current(db: &Db) -> Result<()> {
    match db.fold_version() {
        VIEWS_VERSION => Ok(()),
        other => Err(Code::Unavailable
            .because(format!(
                "the home's views have version {other}, and this build has {VIEWS_VERSION}"
            ))
            .hint("Upgrade Wakeline, and restart any that is still running.")),
    }
}

impl Wakeline {
    /// Whether an older build filled the read models, and no call has finished replacing them.
    pub(crate) fn has_outdated_views(&self) -> bool {
        self.trail.read().is_ok_and(|db| db.fold_version() < VIEWS_VERSION)
    }
}

impl<'a> Call<'a> {
    /// A snapshot, after giving a new home its first event or an older home this build's views.
    pub(super) fn snapshot_with_current_views(&self) -> Result<Db<'a>> {
        let mut db = self.app.trail.read()?;
        if db.fold_version() < VIEWS_VERSION {
            drop(db);
            self.upgrade_views()?;
            db = self.app.trail.read()?;
        }
        expect_current(&db)?;
        Ok(db)
    }

    /// A door that must not hold anyone up does what it can in its time, and another call goes on from there.
    fn upgrade_views(&self) -> Result<()> {
        let (started, is_hurried) = (Instant::now(), self.patience() < PATIENCE);
        let upgraded = self.fill_views(|db| {
            let is_current = db.fold_version() >= VIEWS_VERSION;
            if !is_current && is_hurried && db.last_seq() > 0 && started.elapsed() > self.patience()
            {
                let error = Code::Unavailable.because("the home is being brought up to date");
                return Err(error.hint("Try again shortly."));
            }
            Ok(is_current)
        });
        upgraded.or_else(|error| {
            // Not even `verify` runs without views, so the damage has to be named here.
            if !matches!(error.code, Code::Unavailable | Code::Cancelled) {
                self.app.trail.read()?.verify(None, |_| Ok::<_, Error>(()))?;
            }
            Err(error)
        })
    }

    /// Builds every read model anew and swaps them in. It takes up a rebuild that was interrupted.
    pub fn rebuild_views(&self) -> Result<()> {
        let live = self.read(|reader| Ok(reader.generation()))?;
        self.fill_views(|db| Ok(db.generation() != live || db.fold_version() > VIEWS_VERSION))
    }

    /// Deletes the read models that a rebuild has replaced or abandoned.
    pub fn sweep_views(&self) -> Result<()> {
        self.in_slices(|db, end| {
            while db.sweep_retired()? {
                if Instant::now() >= end {
                    return Ok(false);
                }
            }
            Ok(true)
        })
    }

    /// Several processes may be at this together, so each slice first asks whether it is `finished`.
    fn fill_views(&self, finished: impl Fn(&Db) -> Result<bool>) -> Result<()> {
        self.in_slices(|db, end| {
            if finished(db)? {
                return Ok(true);
            }
            let mut shadow = open_shadow(db)?;
            db.in_shadow(shadow, || fold_until(db, &mut shadow, end))?;
            self.progress.report(shadow.watermark as u64, Some(db.last_seq() as u64))?;
            let swapped = db.advance_shadow(shadow)?;
            if db.last_seq() == 0 {
                let writer = Writer::new(db, self);
                let created = HomeCreated { home: self.new_id('h') };
                writer.append(Draft::new(&Id::team(), created, Empty {}).by(Id::wakeline()))?;
                writer.finish()?;
            }
            Ok(swapped)
        })?;
        self.sweep_views()
    }

    /// Repeats `slice` in a transaction of its own until it returns true.
    fn in_slices(&self, mut slice: impl FnMut(&Db, Instant) -> Result<bool>) -> Result<()> {
        loop {
            let db = self.app.trail.write(self.patience())?;
            let done = slice(&db, Instant::now() + SLICE)?;
            db.commit()?;
            if done {
                return Ok(());
            }
            self.pause()?;
        }
    }
}

fn open_shadow(db: &Db) -> Result<Shadow> {
    if let Some(shadow) = db.shadow()?.filter(|shadow| shadow.fold_version == VIEWS_VERSION) {
        return Ok(shadow);
    }
    let shadow = db.start_shadow(VIEWS_VERSION)?;
    db.in_shadow(shadow, || Fold::new(db).create_tables())?;
    Ok(shadow)
}

fn fold_until(db: &Db, shadow: &mut Shadow, end: Instant) -> Result<()> {
    let (fold, head) = (Fold::new(db), db.last_seq());
    let mut folded = Vec::new();
    while shadow.watermark < head && Instant::now() < end {
        let last = head.min(shadow.watermark + EVENTS_PER_STEP);
        for event in
            db.stored_events("seq > ?1 AND seq <= ?2 ORDER BY seq", (shadow.watermark, last))?
        {
            fold.apply(&event)?;
            folded.push(event);
        }
        shadow.watermark = last;
    }
    fold.finish(&folded)
}
