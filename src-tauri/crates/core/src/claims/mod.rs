//! Statements about the present, which go stale when their TTL ends or their source changes.

mod automatic;
mod checks;
mod claim;
mod events;
mod notices;
mod operations;
mod probe;
mod source;
mod sources;
mod view;

pub use automatic::{AUTOMATIC_TTL, Derived, close_automatic, close_merged, standing, state};
pub use checks::{Check, Checks};
pub use claim::{Claim, claim, most_pressing, open, owners};
pub use events::{
    Aspect, ClaimClass, ClaimClosed, ClaimLapsed, ClaimMade, ClaimObserved, ClaimState, Reading,
    Statement,
};
pub use notices::is_open;
pub use operations::{AddClaim, ClaimList, CloseClaim, ListClaims, RefreshClaim};
pub use probe::read_probed;
pub use source::Source;
pub use sources::{Sources, name_paths, paths_digest};

use crate::attention::AttentionItem;
use crate::kernel::prelude::*;
use crate::peers::PeerErased;
use crate::self_view::Section;
use crate::survey::Occasion;

/// How often a long-running process reads the sources of fresh claims.
const SOURCE_POLL: Span = Span::millis(5000);

pub struct Claims;

impl Concept for Claims {
    fn operations(&self) -> Vec<OperationInfo> {
        operations![AddClaim, ListClaims, RefreshClaim, CloseClaim]
    }

    fn kinds(&self) -> Vec<KindInfo> {
        kinds![ClaimMade, ClaimObserved, ClaimLapsed, ClaimClosed]
    }

    fn settings(&self) -> Vec<SettingInfo> {
        vec![SettingInfo::of::<Checks>()]
    }

    fn tables(&self) -> &'static str {
        view::TABLES
    }

    fn fold(&self, fold: &Fold, event: &Event) -> Result<()> {
        view::fold(fold, event)
    }

    fn react(&self, writer: &Writer, event: &Event) -> Result<()> {
        if event.kind == PeerErased::NAME {
            automatic::close_erased(writer, &Id(event.subject.clone()))?;
        }
        Ok(())
    }

    fn next_due(&self, reader: &Reader) -> Result<Option<Time>> {
        Ok(reader.value("SELECT min(due_at) FROM view.claims WHERE due_at NOT NULL", [])?)
    }

    fn lapse(&self, writer: &Writer) -> Result<()> {
        let due = "SELECT claim, due_at FROM view.claims WHERE due_at <= ?1 ORDER BY due_at, claim";
        for (claim, at) in writer.rows(due, [writer.now()])? {
            events::lapse(writer, claim, Some(at), None)?;
        }
        Ok(())
    }

    fn tend(&self, call: &Call) -> Result<Option<Time>> {
        Ok(probe::probe(call, None, Occasion::Timer)?.then(|| call.app.now() + SOURCE_POLL))
    }

    fn attention(&self, reader: &Reader) -> Result<Vec<AttentionItem>> {
        notices::attention(reader)
    }

    fn open_work(&self, reader: &Reader, peer: &Id) -> Result<Vec<String>> {
        notices::open_work(reader, peer)
    }

    fn recall(&self, reader: &Reader, peer: &Id) -> Result<Vec<Section>> {
        notices::recall(reader, peer)
    }
}
