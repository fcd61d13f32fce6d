//! One write transaction: appends events, folds them, and lets concepts react.

use std::cell::{Cell, RefCell};
use std::ops::Deref;
use std::rc::Rc;

use rusqlite::Params;
use wakeline_trail::NewEvent;

use super::bulk::Slice;
use super::{
    Call, Draft, Event, Fold, Id, Identity, OperatorId, Reader, Result, Seq, Time, Unfiltered, app,
    secrets,
};

/// An open write transaction. It reads what it has written.
pub struct Writer<'a> {
    reader: Reader<'a>,
    fold: Fold<'a>,
    appended: RefCell<Vec<Event>>,
    /// In bulk work, the first of `appended` that waits for `fold_batch`.
    bulk_from: Cell<Option<usize>>,
    operator: RefCell<Option<OperatorId>>,
    pub(super) has_masked: Cell<bool>,
    /// Whether each appended event names the call's key.
    pub(super) names_key: Cell<bool>,
    /// When the events happened that are appended without a time of their own, if not now.
    happened_at: Cell<Option<Time>>,
}

impl<'a> Deref for Writer<'a> {
    type Target = Reader<'a>;
    fn deref(&self) -> &Reader<'a> {
        &self.reader
    }
}

impl<'a> Writer<'a> {
    pub(super) fn new(trail: &'a wakeline_trail::Db<'a>, call: &'a Call<'a>) -> Writer<'a> {
        let reader = Reader::new(trail, call);
        Writer {
            reader,
            fold: Fold::new(*reader),
            appended: RefCell::default(),
            bulk_from: Cell::default(),
            operator: RefCell::default(),
            has_masked: Cell::default(),
            names_key: Cell::default(),
            happened_at: Cell::default(),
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

    /// Runs one statement on runtime state, and counts the rows that it changed.
    pub fn execute(&self, sql: &str, params: impl Params) -> Result<usize> {
        self.fold.execute(sql, params)
    }

    /// For Wakeline's own work on events that the caller may not read.
    pub fn unfiltered(&self) -> &Unfiltered<'a> {
        &self.fold
    }

    /// Makes the receipt say that a pack which is not ratified is in effect.
    pub fn mark_unratified(&self) {
        self.call.mark_unratified();
    }

    /// Makes the receipt say `masked`, if this transaction commits. `append` does so for what it
    /// masks itself, so this is for text that had to be masked earlier.
    pub fn mark_masked(&self) {
        self.has_masked.set(true);
    }

    /// Dates what `work` appends at an earlier moment, for news that took a while to arrive.
    pub fn backdated<T>(&self, at: Time, work: impl FnOnce() -> Result<T>) -> Result<T> {
        let outer = self.happened_at.replace(Some(at));
        let outcome = work();
        self.happened_at.set(outer);
        outcome
    }

    /// When an event happened that is appended now without a time of its own.
    pub fn happened_at(&self) -> Time {
        self.happened_at.get().unwrap_or_else(|| self.now())
    }

    /// The id that the caller's events carry as their actor.
    pub fn actor(&self) -> Result<Id> {
        Ok(match self.call.identity() {
            Identity::Peer { peer, .. } => peer.to_id(),
            Identity::Operator => self.operator()?.into(),
            Identity::Guest => Id::wakeline(),
        })
    }

    /// The present operator, who is added if this is their first act.
    pub fn operator(&self) -> Result<OperatorId> {
        if let Some(known) = self.operator.borrow().clone() {
            return Ok(known);
        }
        let operator = self.product().gatekeeper.operator(self)?;
        self.operator.replace(Some(operator.clone()));
        Ok(operator)
    }

    /// Appends an event with its secrets masked, and updates the read models.
    pub fn append(&self, draft: Draft) -> Result<Seq> {
        debug_assert!(
            self.product().kinds().contains_key(draft.kind),
            "no concept lists the kind {}",
            draft.kind
        );
        let actor = match draft.actor {
            Some(actor) => actor,
            None => self.actor()?,
        };
        let mut masked = None;
        if draft.is_masked {
            debug_assert!(secrets::mask_json(&draft.body, draft.places).is_none());
        } else {
            masked = secrets::mask_json(&draft.body, draft.places);
        }
        if masked.is_some() {
            self.mark_masked();
        }
        let refs = match self.key() {
            Some(key) if self.names_key.get() => key.sign(&draft.refs),
            _ => draft.refs,
        };
        let new = NewEvent {
            kind: draft.kind,
            version: draft.version,
            subject: draft.subject.into_stored(),
            actor: actor.into_stored(),
            tier: draft.tier.name(),
            at: draft.at.or(self.happened_at.get()),
            refs,
            body: masked.unwrap_or(draft.body),
            salt: app::random(self.host()),
        };
        let event = self.trail.append(new, self.now())?;
        self.fold.apply(&event)?;
        if self.bulk_from.get().is_none() {
            self.fold.finish(std::slice::from_ref(&event))?;
        }
        self.appended.borrow_mut().push(event.clone());
        for concept in self.product().concepts {
            concept.react(self, &event)?;
        }
        Ok(event.seq)
    }

    /// Blanks a body and takes its text out of the read models. The same transaction must append
    /// an erasure event that lists it.
    pub fn erase(&self, seq: Seq) -> Result<()> {
        debug_assert!(self.bulk_from.get().is_none(), "the body may not be indexed yet");
        let event = &self.fold.event(seq)?;
        // It may be the operator's own name.
        self.operator.take();
        self.trail.blank(seq)?;
        // A rebuild under way may already have folded the body.
        self.trail.abandon_shadow()?;
        for concept in self.product().concepts {
            concept.forget(&self.fold, event)?;
        }
        Ok(())
    }

    /// Says when bulk work that begins now has to commit, and let others write.
    pub(crate) fn slice(&self) -> Slice<'a> {
        self.call.slice()
    }

    /// From here on, search and the weekly sums lag until the transaction ends.
    pub(super) fn begin_bulk(&self) {
        self.bulk_from.set(Some(self.appended.borrow().len()));
    }

    pub(super) fn finish(&self) -> Result<()> {
        let events = self.appended.take();
        let first_unindexed = self.bulk_from.take().unwrap_or(events.len());
        let unindexed = &events[first_unindexed..];
        self.fold.finish(unindexed)?;
        for concept in self.product().concepts {
            concept.react_batch(self, &events)?;
        }
        Ok(())
    }
}
