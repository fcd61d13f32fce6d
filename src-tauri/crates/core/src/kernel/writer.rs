use std::cell::{Cell, RefCell};
use std::ops::Deref;
use std::rc::Rc;

use wakeline_trail::NewEvent;

use super::{
    CONCEPTS, Call, Db, Draft, Event, Fold, Id, Identity, Reader, Result, Seq, Tier, app,
    known_kinds, secrets,
};
use crate::settings;

/// An open write transaction. It reads what it has written.
pub struct Writer<'a> {
    reader: Reader<'a>,
    fold: Fold<'a>,
    appended: RefCell<Vec<Event>>,
    /// In bulk work, the first of `appended` that waits for `fold_batch`.
    bulk_from: Cell<Option<usize>>,
    operator: RefCell<Option<Id>>,
}

impl<'a> Deref for Writer<'a> {
    type Target = Reader<'a>;
    fn deref(&self) -> &Reader<'a> {
        &self.reader
    }
}

impl<'a> Writer<'a> {
    pub(super) fn new(db: &'a Db<'a>, call: &'a Call<'a>) -> Writer<'a> {
        Writer {
            reader: Reader::new(db, call),
            fold: Fold::new(db),
            appended: RefCell::default(),
            bulk_from: Cell::default(),
            operator: RefCell::default(),
        }
    }

    /// A value that holds for the whole transaction.
    pub fn memo<T: 'static>(&self, make: impl FnOnce() -> Result<T>) -> Result<Rc<T>> {
        self.fold.memo(make)
    }

    /// A value that starts empty, and lasts for the whole transaction.
    pub fn scratch<T: Default + 'static>(&self) -> Rc<T> {
        self.fold.scratch()
    }

    /// The id that the caller's events carry as their actor.
    pub fn actor(&self) -> Result<Id> {
        match self.call.identity() {
            Identity::Peer { peer, .. } => Ok(peer.clone()),
            Identity::Operator => {
                let id = self.operator.take().map_or_else(|| settings::operator_id(self), Ok)?;
                self.operator.replace(Some(id.clone()));
                Ok(id)
            }
            Identity::Guest => Ok(Id::wakeline()),
        }
    }

    /// Appends an event with its secrets masked, and updates the read models.
    pub fn append(&self, draft: Draft) -> Result<Seq> {
        debug_assert!(
            known_kinds().contains_key(draft.kind),
            "no concept lists the kind {}",
            draft.kind
        );
        let new = NewEvent {
            kind: draft.kind,
            version: draft.version,
            subject: draft.subject.0,
            actor: draft.actor.map_or_else(|| self.actor(), Ok)?.0,
            tier: if draft.tier == Tier::Shared { "shared" } else { "private" },
            at: draft.at,
            refs: draft.refs,
            body: secrets::mask_json(draft.body, draft.places),
            salt: app::random(&*self.call.app.host),
        };
        let event = self.fold.append(new, self.now())?;
        self.fold.apply(&event)?;
        if self.bulk_from.get().is_none() {
            self.fold.finish(std::slice::from_ref(&event))?;
        }
        self.appended.borrow_mut().push(event.clone());
        CONCEPTS.iter().try_for_each(|concept| concept.react(self, &event))?;
        Ok(event.seq)
    }

    /// Blanks a body and takes its text out of the read models. The same transaction must append
    /// an erasure event that lists it.
    pub fn erase(&self, seq: Seq) -> Result<()> {
        debug_assert!(self.bulk_from.get().is_none(), "the body may not be indexed yet");
        let event = &self.fold.event(seq)?;
        // It may be the operator's own name.
        self.operator.take();
        self.blank(seq)?;
        // A rebuild under way may already have folded the body.
        self.abandon_shadow()?;
        CONCEPTS.iter().try_for_each(|concept| concept.forget(&self.fold, event))
    }

    /// From here on, search and the weekly sums lag until the transaction ends.
    pub(super) fn begin_bulk(&self) {
        self.bulk_from.set(Some(self.appended.borrow().len()));
    }

    pub(super) fn finish(self) -> Result<()> {
        let events = self.appended.take();
        let unindexed = &events[self.bulk_from.take().unwrap_or(events.len())..];
        self.fold.finish(unindexed)?;
        CONCEPTS.iter().try_for_each(|concept| concept.react_batch(&self, &events))
    }
}
