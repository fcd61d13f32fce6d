//! Events with every body, for Wakeline's own work: folds, reading sources, erasure and export.

use std::ops::Deref;
use std::path::Path;

use wakeline_trail::Link;

use super::{Code, Db, Decode, Entry, Event, Filter, Head, Kind, Result, Seq};

/// A transaction that withholds nothing. What is read through it must not reach a receipt.
///
/// A [`Reader`](super::Reader) does not lead here. Only a fold, a writer or the call itself does.
#[derive(Clone, Copy)]
pub struct Unfiltered<'a>(pub(super) Db<'a>);

impl<'a> Deref for Unfiltered<'a> {
    type Target = Db<'a>;

    fn deref(&self) -> &Db<'a> {
        &self.0
    }
}

impl Unfiltered<'_> {
    /// An event that the trail itself refers to, so a missing one is damage.
    pub fn event(&self, seq: Seq) -> Result<Event> {
        self.trail.stored_event(seq)?.ok_or_else(|| {
            Code::ChainBroken
                .because(format!("event {seq} is missing"))
                .at_seq(seq)
                .hint("Run `wakeline verify`.")
        })
    }

    pub fn entry<K: Kind>(&self, seq: Seq) -> Result<Entry<K>> {
        self.event(seq)?.entry()
    }

    pub fn events(&self, filter: Filter) -> Result<Vec<Event>> {
        self.stored_events(filter)
    }

    /// Verifies the whole trail, showing each sound event to `visit`.
    pub fn verify(&self, visit: impl FnMut(&Link) -> Result<()>) -> Result<()> {
        self.trail.verify(None, visit)
    }

    /// Like [`Unfiltered::verify`], in half the time: another connection to `file` takes the first
    /// half, and `visit` sees only the second. The chain must pass through `witness`.
    pub fn verify_in_halves(
        &self,
        file: &Path,
        witness: Option<Head>,
        visit: impl FnMut(&Link) -> Result<()>,
    ) -> Result<()> {
        self.trail.verify_in_halves(file, witness, visit)
    }
}
