//! Statements about the present, which go stale when their TTL ends or their source changes.

mod automatic;
mod claim;
mod events;
mod findings;
mod lists;
mod news;
mod notices;
mod operations;
mod queries;
mod results;
mod source;
mod troubles;
mod view;

pub use automatic::{
    AUTOMATIC_TTL, Derived, Standing, close_automatic, close_own, peers_overlapping, standing,
    state,
};
pub use claim::{Claim, claim};
pub use events::{
    Aspect, ClaimClass, ClaimClosed, ClaimLapsed, ClaimMade, ClaimObserved, ClaimState,
    Observation, Reading, Statement, lapse,
};
pub use findings::{Finding, Findings, keep_findings};
pub use lists::{most_pressing, open};
pub use news::is_news;
pub use notices::is_open;
pub use operations::{ClaimList, CloseClaim, ListClaims, own_claim};
pub use queries::{
    Watched, folders_of_own_merges, is_running, last_claimed_at, overlap_readings, own_readings_in,
    own_unwatched, peers_with_tree_claims, watched,
};
pub use source::{CheckedState, Source, judge};
pub use troubles::{CLASH, Trouble, new_troubles};

use crate::contract::{AttentionItem, Contributor, Section};
use crate::kernel::prelude::*;
use crate::team::peers::PeerErased;

pub struct Claims;

impl Concept for Claims {
    fn operations(&self) -> Vec<OperationInfo> {
        operations![ListClaims, CloseClaim]
    }

    fn kinds(&self) -> Vec<KindInfo> {
        kinds![ClaimMade, ClaimObserved, ClaimLapsed, ClaimClosed]
    }

    fn views(&self) -> &'static str {
        view::TABLES
    }

    fn fold(&self, fold: &Fold, event: &Event) -> Result<()> {
        view::fold(fold, event)
    }

    fn react(&self, writer: &Writer, event: &Event) -> Result<()> {
        if event.is::<PeerErased>() {
            automatic::close_erased(writer, &event.subject())?;
        }
        Ok(())
    }

    fn next_due(&self, reader: &Reader) -> Result<Option<Time>> {
        reader.value("SELECT min(due_at) FROM view.claims WHERE due_at NOT NULL", [])
    }

    fn lapse(&self, writer: &Writer) -> Result<()> {
        let due = "SELECT claim, due_at FROM view.claims WHERE due_at <= ?1 ORDER BY due_at, claim";
        for (claim, at) in writer.rows(due, [writer.now()])? {
            events::lapse(writer, claim, Some(at), None)?;
        }
        // These already show as stale. Unless that is stored, they turn fresh when their date comes.
        if writer.clock_stayed_back()? {
            let ahead = "SELECT claim FROM view.claims WHERE due_at NOT NULL AND due_at - ttl > ?1";
            for claim in writer.values(ahead, [writer.latest_reading()])? {
                events::lapse(writer, claim, None, Some(events::AGE_UNKNOWN))?;
            }
        }
        Ok(())
    }
}

impl Contributor for Claims {
    fn attention(&self, reader: &Reader) -> Result<Vec<AttentionItem>> {
        notices::attention(reader)
    }

    fn open_work(&self, reader: &Reader, peer: &PeerId) -> Result<Vec<String>> {
        notices::open_work(reader, peer)
    }

    fn self_view_sections(&self, reader: &Reader, peer: &PeerId) -> Result<Vec<Section>> {
        notices::sections(reader, peer)
    }
}
