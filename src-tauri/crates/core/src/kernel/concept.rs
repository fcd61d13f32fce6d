use super::{
    Call, Event, Fold, Id, KindInfo, OperationInfo, Reader, Result, SettingInfo, Time, Writer,
};
use crate::attention::AttentionItem;
use crate::drift::Marker;
use crate::review::ReviewItem;
use crate::self_view::Section;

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

    /// SQL that creates its read models, named `view.NAME`. Runtime state that a rebuild keeps
    /// is named plainly, and created `IF NOT EXISTS`.
    fn tables(&self) -> &'static str {
        ""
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

    /// Appends what has fallen due, dated when it did.
    fn lapse(&self, writer: &Writer) -> Result<()> {
        Ok(())
    }

    /// Journals configuration that has changed. It runs before each of the operator's calls.
    fn follow_config(&self, call: &Call) -> Result<()> {
        Ok(())
    }

    /// Background work for a long-running process. Returns when it wants to run again.
    fn tend(&self, call: &Call) -> Result<Option<Time>> {
        Ok(None)
    }

    /// What needs the operator's look.
    fn attention(&self, reader: &Reader) -> Result<Vec<AttentionItem>> {
        Ok(Vec::new())
    }

    /// Work that a peer whose wake lapsed still has open, a few words each.
    fn open_work(&self, reader: &Reader, peer: &Id) -> Result<Vec<String>> {
        Ok(Vec::new())
    }

    /// What waits for a reviewer's judgement.
    fn review(&self, reader: &Reader) -> Result<Vec<ReviewItem>> {
        Ok(Vec::new())
    }

    /// Moments to mark on the peer's timeline.
    fn markers(&self, reader: &Reader, peer: &Id) -> Result<Vec<Marker>> {
        Ok(Vec::new())
    }

    /// Its part of the peer's self-view.
    fn recall(&self, reader: &Reader, peer: &Id) -> Result<Vec<Section>> {
        Ok(Vec::new())
    }
}
