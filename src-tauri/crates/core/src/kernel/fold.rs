use std::ops::Deref;
use std::rc::Rc;

use super::memo::Memo;
use super::{CONCEPTS, Code, Db, Decode, Entry, Event, Kind, Result, Seq};

/// What a fold may use: the read models and earlier events, and neither clock nor config.
pub struct Fold<'a> {
    db: &'a Db<'a>,
    memo: Memo,
}

impl<'a> Deref for Fold<'a> {
    type Target = Db<'a>;
    fn deref(&self) -> &Db<'a> {
        self.db
    }
}

impl<'a> Fold<'a> {
    pub(super) fn new(db: &'a Db<'a>) -> Fold<'a> {
        Fold { db, memo: Memo::default() }
    }

    /// A value that is costly to make and holds for the whole transaction.
    pub fn memo<T: 'static>(&self, make: impl FnOnce() -> Result<T>) -> Result<Rc<T>> {
        self.memo.get_or_make(make)
    }

    /// A value that starts empty, and lasts for the whole transaction.
    pub fn scratch<T: Default + 'static>(&self) -> Rc<T> {
        self.memo.get_or_default()
    }

    /// An earlier event, with its body whoever owns it.
    pub fn event(&self, seq: Seq) -> Result<Event> {
        self.stored_event(seq)?.ok_or_else(|| {
            Code::ChainBroken
                .because(format!("event {seq} is missing"))
                .at_seq(seq)
                .hint("Run `wakeline verify`.")
        })
    }

    pub fn entry<K: Kind>(&self, seq: Seq) -> Result<Entry<K>> {
        self.event(seq)?.entry()
    }

    pub(super) fn create_tables(&self) -> Result<()> {
        CONCEPTS.iter().try_for_each(|concept| Ok(self.execute_batch(concept.tables())?))
    }

    pub(super) fn apply(&self, event: &Event) -> Result<()> {
        CONCEPTS.iter().try_for_each(|concept| concept.fold(self, event))
    }

    pub(super) fn finish(&self, events: &[Event]) -> Result<()> {
        CONCEPTS.iter().try_for_each(|concept| concept.fold_batch(self, events))
    }
}
