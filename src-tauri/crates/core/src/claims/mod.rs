//! Statements about the present, which go stale when their TTL ends or their source changes.

mod claim;
mod events;
mod operations;
mod probe;
mod source;
mod view;

pub use claim::{Claim, claim, open};
pub use events::{
    ClaimClass, ClaimClosed, ClaimLapsed, ClaimMade, ClaimObserved, ClaimState, Reading, Statement,
};
pub use operations::{AddClaim, ClaimList, CloseClaim, ListClaims, RefreshClaim};
pub use probe::read_probed;
pub use source::{Checks, Source, Sources};

use crate::attention::{AttentionItem, AttentionKind};
use crate::kernel::prelude::*;
use crate::peers::GROUP;
use crate::self_view::{Item, Section, Topic, quote};

/// How often a long-running process reads the sources of fresh claims.
const SOURCE_POLL: Span = Span::millis(5000);
const RECALLED: usize = 40;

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
        Ok(probe::probe(call, None)?.then(|| call.app.now() + SOURCE_POLL))
    }

    /// A stale claim needs a look until its peer wakes again, and sees it in its self-view.
    fn attention(&self, reader: &Reader) -> Result<Vec<AttentionItem>> {
        let woke_since = format!(
            "SELECT 1 FROM view.wakes WHERE peer IN {GROUP} AND at > ?2 AND at <= ?3 AND seq = wake"
        );
        let mut items = Vec::new();
        for claim in open(reader, None, usize::MAX)?.0 {
            let Some(at) = claim.stale_since else { continue };
            if !reader.exists(&woke_since, (&claim.peer.id, at, reader.moment))? {
                let text = format!(
                    "{} went stale: {}",
                    quote(&claim.text),
                    claim.reason.unwrap_or_default()
                );
                let (seq, peer, target) = (claim.state_seq, claim.peer, Some(claim.id));
                items.push(AttentionItem {
                    kind: AttentionKind::Stale,
                    seq,
                    at,
                    peer,
                    text,
                    target,
                });
            }
        }
        Ok(items)
    }

    fn open_work(&self, reader: &Reader, peer: &Id) -> Result<Vec<String>> {
        let (claims, _) = open(reader, Some(peer), usize::MAX)?;
        let held = |claim: &&Claim| {
            claim.class == ClaimClass::LaneState
                && claim.stale_since.is_none_or(|at| at >= reader.moment)
        };
        Ok(claims.iter().filter(held).map(|claim| quote(&claim.text)).collect())
    }

    fn recall(&self, reader: &Reader, peer: &Id) -> Result<Vec<Section>> {
        let (mut claims, omitted) = open(reader, Some(peer), RECALLED)?;
        claims.sort_by_key(|claim| claim.state == ClaimState::Stale);
        let item = |claim: &Claim| {
            let standing = match (claim.state, &claim.reading) {
                (ClaimState::Stale, _) => "Stale, no longer current".to_owned(),
                (ClaimState::Unverified, _) => "Unverified".to_owned(),
                (_, Some(_)) => format!("Fresh until {}, by a source read", claim.expires_at),
                (_, None) => format!("Fresh until {}, on its own word", claim.expires_at),
            };
            Item::new(format!("{standing}: {} ({})", quote(&claim.text), claim.id), claim.seq)
        };
        Ok(vec![Section {
            total: claims.len() + omitted,
            ..Section::whole(Topic::Claims, claims.iter().map(item).collect())
        }])
    }
}
