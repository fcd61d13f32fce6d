//! The trail as one caller may see it.

use std::ops::Deref;
use std::path::Path;
use std::rc::Rc;

use serde::Deserialize;
use wakeline_host::Host;

use super::{
    AccessKey, Call, Code, Config, Db, Decode, Entry, Event, Filter, Identity, Kind, PeerId,
    Progress, Result, Seq, Setting, Shared, Tier, Time,
};

/// A view of the trail for one caller at one moment. Bodies that reach a receipt come through here,
/// which is the one place that withholds private ones. It offers no way around that.
#[derive(Clone, Copy)]
pub struct Reader<'a> {
    db: Db<'a>,
    pub(super) call: &'a Call<'a>,
    /// Rows count if their `at` is at most this. It is [`Time::MAX`] for the present.
    pub moment: Time,
    hides_operator_text: bool,
}

/// The refs of an event through which its subject may read the operator-tier text of others.
#[derive(Deserialize)]
struct Loan {
    lends: Vec<Seq>,
}

impl<'a> Deref for Reader<'a> {
    type Target = Db<'a>;

    fn deref(&self) -> &Db<'a> {
        &self.db
    }
}

impl<'a> Reader<'a> {
    pub(super) fn new(trail: &'a wakeline_trail::Db<'a>, call: &'a Call<'a>) -> Reader<'a> {
        Reader {
            db: Db::new(trail, call.app.product),
            call,
            moment: Time::MAX,
            hides_operator_text: false,
        }
    }

    pub fn at(&self, moment: Time) -> Reader<'a> {
        Reader { moment, ..*self }
    }

    /// For what must hold no operator-tier text, whoever asks for it.
    pub fn without_operator_text(&self) -> Reader<'a> {
        Reader { hides_operator_text: true, ..*self }
    }

    pub fn is_present(&self) -> bool {
        self.moment == Time::MAX
    }

    /// What the clock showed at this reader's moment.
    pub fn now(&self) -> Time {
        if self.is_present() { self.clock() } else { self.moment }
    }

    /// What the clock shows, whatever this reader's moment.
    pub fn clock(&self) -> Time {
        self.call.app.now()
    }

    /// The calling peer, if a peer is calling.
    pub fn caller(&self) -> Option<&'a PeerId> {
        self.call.peer()
    }

    /// The key of a call that a server makes for another machine.
    pub fn key(&self) -> Option<&'a AccessKey> {
        self.call.key()
    }

    /// The calling peer and its fence, in an operation for peers.
    pub fn holder(&self) -> Result<(&'a PeerId, i64)> {
        self.call.holder()
    }

    /// The peer whose private bodies this caller may read.
    pub fn viewer(&self) -> Option<&'a PeerId> {
        if self.call.is_live.get() { self.caller() } else { None }
    }

    pub fn may_read(&self, event: &Event) -> bool {
        match Tier::of(event) {
            Tier::Shared => true,
            Tier::Operator => self.reads_operator_text_of(&event.subject),
            Tier::Private => self.is_viewer(&event.subject),
        }
    }

    pub fn reads_operator_text_of(&self, subject: &str) -> bool {
        let is_operator = *self.call.identity() == Identity::Operator;
        !self.hides_operator_text && (is_operator || self.is_viewer(subject))
    }

    fn is_viewer(&self, subject: &str) -> bool {
        self.viewer().is_some_and(|viewer| viewer.as_str() == subject)
    }

    /// Like [`Reader::event`], but an operator-tier body is also given to whoever may read the
    /// operator-tier event `loan`, if that lists it in `lends`. A private body is never lent.
    pub fn lent_event(&self, loan: Seq, seq: Seq) -> Result<Event> {
        let loan = self.event(loan)?;
        let is_lent = Tier::of(&loan) == Tier::Operator
            && self.may_read(&loan)
            && serde_json::from_str::<Loan>(&loan.refs).is_ok_and(|refs| refs.lends.contains(&seq));
        match self.db.trail.stored_event(seq)? {
            Some(event) if is_lent && Tier::of(&event) == Tier::Operator => Ok(event),
            _ => self.event(seq),
        }
    }

    /// The selected events, without the bodies that this caller may not read.
    pub fn events(&self, filter: Filter) -> Result<Vec<Event>> {
        let events = self.stored_events(filter)?;
        Ok(events.into_iter().map(|event| self.withhold(event)).collect())
    }

    pub fn find_event(&self, seq: Seq) -> Result<Option<Event>> {
        Ok(self.db.trail.stored_event(seq)?.map(|event| self.withhold(event)))
    }

    pub fn event(&self, seq: Seq) -> Result<Event> {
        self.find_event(seq)?
            .ok_or_else(|| Code::NotFound.because(format!("there is no event {seq}")))
    }

    pub fn entry<K: Kind>(&self, seq: Seq) -> Result<Entry<K>> {
        self.event(seq)?.entry()
    }

    /// The entry of an event that there may not be, such as the latest of its kind.
    pub fn optional_entry<K: Kind>(&self, seq: Option<Seq>) -> Result<Option<Entry<K>>> {
        match seq {
            Some(seq) => Ok(Some(self.entry(seq)?)),
            None => Ok(None),
        }
    }

    fn withhold(&self, mut event: Event) -> Event {
        if !self.may_read(&event) {
            event.body = None;
        }
        event
    }

    pub fn home(&self) -> &'a Path {
        self.call.app.home()
    }

    pub fn host(&self) -> &'a dyn Host {
        self.call.app.host().as_ref()
    }

    pub fn progress(&self) -> &'a Progress {
        self.call.progress
    }

    pub fn config(&self) -> Result<Rc<Config>> {
        self.call.config()
    }

    pub fn setting<S: Setting>(&self) -> Result<S> {
        self.call.setting()
    }

    /// A value that holds for the whole call, across its transactions.
    pub fn call_memo<T: 'static>(&self, make: impl FnOnce() -> Result<T>) -> Result<Rc<T>> {
        self.call.memo(make)
    }

    /// See [`Wakeline::routine_call`](super::Wakeline::routine_call).
    pub fn is_routine(&self) -> bool {
        self.call.is_routine
    }

    /// A value that starts empty, and lasts for the whole call.
    pub fn call_scratch<T: Default + 'static>(&self) -> Rc<T> {
        self.call.scratch()
    }

    /// What the process that keeps this home current has found, if this connection belongs to one.
    pub fn shared(&self) -> Option<&'a Shared> {
        self.call.app.shared()
    }

    /// The random part of a new id or token.
    pub fn random_hex<const BYTES: usize>(&self) -> String {
        self.call.random_hex::<BYTES>()
    }

    /// When the next lapse falls due.
    pub(super) fn next_due(&self) -> Result<Option<Time>> {
        let mut due = Vec::new();
        for concept in self.product().concepts {
            due.extend(concept.next_due(self)?);
        }
        Ok(due.into_iter().min())
    }
}
