//! What a concept tells the kernel about itself, and the moments at which the kernel calls it.

use super::{
    Call, Event, Fold, KindInfo, Migrations, OperationInfo, PeerId, Reader, Result, SettingInfo,
    Time, Writer,
};

/// One part of the product, with its events, read models and operations. Every hook is optional.
#[expect(
    unused_variables,
    reason = "the default hooks do nothing, but their parameters document them"
)]
pub trait Concept: Sync {
    fn operations(&self) -> Vec<OperationInfo> {
        Vec::new()
    }

    fn kinds(&self) -> Vec<KindInfo> {
        Vec::new()
    }

    /// Its keys in `config.toml`.
    fn settings(&self) -> Vec<SettingInfo> {
        Vec::new()
    }

    /// SQL that creates its read models, named `view.NAME`. A rebuild drops them and folds the trail again.
    fn views(&self) -> &'static str {
        ""
    }

    /// Fills in what its new, empty read models need before the first event is folded.
    fn prepare_views(&self, fold: &Fold) -> Result<()> {
        Ok(())
    }

    /// Its runtime tables, which are not derived from the trail, and which a rebuild keeps.
    fn migrations(&self) -> Option<Migrations> {
        None
    }

    /// Applies one event to the read models. It reads no clock and no config.
    fn fold(&self, fold: &Fold, event: &Event) -> Result<()> {
        Ok(())
    }

    /// Follows `fold` and `forget`, for indexes and sums that are cheaper to fill in bulk. In an
    /// import or a rebuild, a batch is a whole transaction. Otherwise it is one event.
    fn fold_batch(&self, fold: &Fold, events: &[Event]) -> Result<()> {
        Ok(())
    }

    /// The body of `event` has just been erased, and this is its last copy. Leaves the read models
    /// as folding the event without its body would have.
    fn forget(&self, fold: &Fold, event: &Event) -> Result<()> {
        Ok(())
    }

    /// Appends what follows from a live event, in its transaction. A rebuild does not call this.
    fn react(&self, writer: &Writer, event: &Event) -> Result<()> {
        Ok(())
    }

    /// Like [`Concept::react`], once for all of a transaction's events, just before it commits.
    fn react_batch(&self, writer: &Writer, events: &[Event]) -> Result<()> {
        Ok(())
    }

    /// When [`Concept::lapse`] next has something to append. It runs before every call, so it must be cheap.
    fn next_due(&self, reader: &Reader) -> Result<Option<Time>> {
        Ok(None)
    }

    /// When a long-running process should look for lapses that no clock foretells, such as a process's exit.
    fn next_poll(&self, reader: &Reader) -> Result<Option<Time>> {
        Ok(None)
    }

    /// Looks outside the trail, just before a call appends the lapses that it has found due.
    fn before_lapses(&self, call: &Call) -> Result<()> {
        Ok(())
    }

    /// Appends what has fallen due, dated when it did.
    fn lapse(&self, writer: &Writer) -> Result<()> {
        Ok(())
    }

    /// Journals configuration that has changed. It runs before each of the operator's calls.
    fn follow_config(&self, call: &Call) -> Result<()> {
        Ok(())
    }

    /// Does work that an upgrade has made due. It runs before each of the operator's calls, so it
    /// must be cheap when there is none. A long-running process leaves it to [`Concept::tend`].
    fn catch_up(&self, call: &Call) -> Result<()> {
        Ok(())
    }

    /// Looks at its sources for one card, or for the team, before an operation that asked for that.
    fn refresh(&self, call: &Call, peer: Option<&PeerId>) -> Result<()> {
        Ok(())
    }

    /// Background work for a long-running process. Returns when it wants to run again.
    fn tend(&self, call: &Call) -> Result<Option<Time>> {
        Ok(None)
    }
}
