//! Applies events to the read models.

use std::ops::Deref;
use std::rc::Rc;

use rusqlite::Params;

use super::memo::Memo;
use super::{Db, Event, Result, Unfiltered};

/// What a fold may use: the read models and earlier events, and neither clock nor config.
pub struct Fold<'a> {
    trail: Unfiltered<'a>,
    memo: Memo,
}

impl<'a> Deref for Fold<'a> {
    type Target = Unfiltered<'a>;

    fn deref(&self) -> &Unfiltered<'a> {
        &self.trail
    }
}

impl<'a> Fold<'a> {
    pub(super) fn new(db: Db<'a>) -> Fold<'a> {
        Fold { trail: Unfiltered(db), memo: Memo::default() }
    }

    /// Runs one statement, and counts the rows that it changed.
    pub fn execute(&self, sql: &str, params: impl Params) -> Result<usize> {
        Ok(self.trail.0.trail.execute(sql, params)?)
    }

    /// A value that is costly to make and holds for the whole transaction.
    pub fn memo<T: 'static>(&self, make: impl FnOnce() -> Result<T>) -> Result<Rc<T>> {
        self.memo.get_or_make(make)
    }

    /// A value that starts empty, and lasts for the whole transaction.
    pub fn scratch<T: Default + 'static>(&self) -> Rc<T> {
        self.memo.get_or_default()
    }

    pub(super) fn create_views(&self) -> Result<()> {
        for concept in self.product().concepts {
            self.trail.0.trail.execute_batch(concept.views())?;
            concept.prepare_views(self)?;
        }
        Ok(())
    }

    pub(super) fn apply(&self, event: &Event) -> Result<()> {
        for concept in self.product().concepts {
            concept.fold(self, event)?;
        }
        Ok(())
    }

    pub(super) fn finish(&self, events: &[Event]) -> Result<()> {
        for concept in self.product().concepts {
            concept.fold_batch(self, events)?;
        }
        Ok(())
    }
}
