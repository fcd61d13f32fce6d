use std::ops::Deref;

use rusqlite::Params;

use super::{CONCEPTS, Call, Code, Db, Decode, Entry, Event, Id, Kind, Result, Seq, Tier, Time};

/// A view of the trail for one caller at one moment. Bodies that reach a receipt come through here,
/// which is the one place that withholds private ones.
#[derive(Clone, Copy)]
pub struct Reader<'a> {
    db: &'a Db<'a>,
    pub call: &'a Call<'a>,
    /// Rows count if their `at` is at most this. It is [`Time::MAX`] for the present.
    pub moment: Time,
}

impl<'a> Deref for Reader<'a> {
    type Target = Db<'a>;
    fn deref(&self) -> &Db<'a> {
        self.db
    }
}

impl<'a> Reader<'a> {
    pub(super) fn new(db: &'a Db<'a>, call: &'a Call<'a>) -> Reader<'a> {
        Reader { db, call, moment: Time::MAX }
    }

    pub fn at(&self, moment: Time) -> Reader<'a> {
        Reader { moment, ..*self }
    }

    pub fn is_present(&self) -> bool {
        self.moment == Time::MAX
    }

    /// What the clock showed at this reader's moment.
    pub fn now(&self) -> Time {
        if self.is_present() { self.call.app.now() } else { self.moment }
    }

    /// The peer whose private bodies this caller may read.
    pub fn viewer(&self) -> Option<&'a Id> {
        self.call.peer().filter(|_| self.call.live.get())
    }

    pub fn may_read(&self, event: &Event) -> bool {
        Tier::of(event) == Tier::Shared
            || self.viewer().is_some_and(|viewer| viewer.as_str() == event.subject)
    }

    /// The events that an SQL condition selects, without the bodies that this caller may not read.
    pub fn events(&self, condition: &str, params: impl Params) -> Result<Vec<Event>> {
        let mut events = self.stored_events(condition, params)?;
        for event in &mut events {
            if !self.may_read(event) {
                event.body = None;
            }
        }
        Ok(events)
    }

    pub fn event(&self, seq: Seq) -> Result<Event> {
        self.events("seq = ?1", [seq])?
            .pop()
            .ok_or_else(|| Code::NotFound.because(format!("there is no event {seq}")))
    }

    pub fn entry<K: Kind>(&self, seq: Seq) -> Result<Entry<K>> {
        self.event(seq)?.entry()
    }

    pub(super) fn next_due(&self) -> Result<Option<Time>> {
        let due =
            CONCEPTS.iter().map(|concept| concept.next_due(self)).collect::<Result<Vec<_>>>()?;
        Ok(due.into_iter().flatten().min())
    }
}
