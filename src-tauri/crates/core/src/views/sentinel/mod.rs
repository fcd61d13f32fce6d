//! The drift sentinel: compares what a peer believes about itself with the trail. It reports, and realigns nothing.

mod attest;
mod beliefs;
mod compare;
mod events;
mod findings;
mod matching;
mod support;

pub use attest::{Attest, Attestation};
pub use beliefs::{Citation, Stated};
pub use events::{Aspect, Diverged, DivergenceClass, SelfAttested};
pub use findings::{Divergences, Finding, ShowDivergences};
pub use matching::comparable;

use crate::contract::{AttentionItem, Contributor, Marker, ReviewItem, Section};
use crate::kernel::prelude::*;
use crate::record::deeds::{RecordAdded, RecordRetired};
use crate::record::names::{NameAssented, NameObserved};
use crate::views::review::{ReviewResolved, Verdict};

pub struct Sentinel;

impl Concept for Sentinel {
    fn operations(&self) -> Vec<OperationInfo> {
        operations![Attest, ShowDivergences]
    }

    fn kinds(&self) -> Vec<KindInfo> {
        kinds![SelfAttested, Diverged]
    }

    /// `lost` is the event that recorded a lost commitment, habit or name. `grown_at` is when it became
    /// growth, by its evidence or by a reviewer's verdict. `about` is the record in whose place a belief stands.
    fn views(&self) -> &'static str {
        "CREATE TABLE view.attestations (peer TEXT, at INTEGER, seq INTEGER, PRIMARY KEY (peer, at, seq)) WITHOUT ROWID;
         CREATE TABLE view.divergences (
             seq INTEGER PRIMARY KEY, peer TEXT NOT NULL, at INTEGER NOT NULL, key TEXT NOT NULL,
             class TEXT NOT NULL, aspect TEXT NOT NULL, lost INTEGER, about INTEGER,
             grown_at INTEGER NOT NULL, cleared_at INTEGER NOT NULL, resolved_at INTEGER NOT NULL
         );
         CREATE INDEX view.divergences_by_peer ON view.divergences (peer);
         CREATE INDEX view.divergences_open ON view.divergences (min(cleared_at, grown_at, resolved_at));
         CREATE INDEX view.divergences_by_key ON view.divergences (key);
         CREATE INDEX view.divergences_by_lost ON view.divergences (lost) WHERE lost NOT NULL;"
    }

    fn fold(&self, fold: &Fold, event: &Event) -> Result<()> {
        if let Some(Entry { seq, subject, at, refs, .. }) = event.decode::<SelfAttested>()? {
            fold.execute(
                "INSERT INTO view.attestations (peer, at, seq) VALUES (?1, ?2, ?3)",
                (subject, at, seq),
            )?;
            let clear =
                "UPDATE view.divergences SET cleared_at = min(cleared_at, ?2) WHERE seq = ?1";
            for cleared in refs.cleared {
                fold.execute(clear, (cleared, at))?;
            }
        } else if let Some(diverged) = event.decode::<Diverged>()? {
            add_divergence(fold, diverged)?;
        } else if let Some(Entry { refs, .. }) = event.decode::<RecordRetired>()? {
            clear_loss_of(fold, refs.record, event.at)?;
        } else if let Some(Entry { refs, .. }) = event.decode::<RecordAdded>()? {
            if let Some(replaced) = refs.replaces {
                clear_loss_of(fold, replaced, event.at)?;
            }
        } else if event.is::<NameAssented>() || event.is::<NameObserved>() {
            let clear = "UPDATE view.divergences SET cleared_at = min(cleared_at, ?2)
                         WHERE peer = ?1 AND aspect = 'name' AND class = 'LOSS'";
            // An observed name is dated by its commit, which may be long before the loss.
            let at = if event.is::<NameAssented>() { event.at } else { event.recorded_at };
            fold.execute(clear, (&event.subject, at))?;
        } else if let Some(Entry { at, refs, .. }) = event.decode::<ReviewResolved>()? {
            fold.execute(
                "UPDATE view.divergences SET resolved_at = ?2, grown_at = iif(?3, ?2, grown_at)
                 WHERE seq = ?1",
                (refs.item, at, refs.verdict == Verdict::Growth),
            )?;
        }
        Ok(())
    }
}

fn clear_loss_of(fold: &Fold, record: Seq, at: Time) -> Result<()> {
    let clear = "UPDATE view.divergences SET cleared_at = min(cleared_at, ?2) WHERE lost = ?1";
    fold.execute(clear, (record, at))?;
    Ok(())
}

fn add_divergence(fold: &Fold, diverged: Entry<Diverged>) -> Result<()> {
    let Entry { seq, subject, at, refs, .. } = diverged;
    let is_lost_record = refs.class == DivergenceClass::Loss && refs.aspect != Aspect::Lane;
    let lost = if is_lost_record { refs.evidence.first() } else { None };
    let grown_at = if refs.class == DivergenceClass::Growth { at.millis() } else { FOREVER };
    let insert = "
        INSERT INTO view.divergences
            (seq, peer, at, key, class, aspect, lost, grown_at, cleared_at, resolved_at, about)
        VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?9, ?10)";
    fold.execute(
        insert,
        (seq, subject, at, &refs.key, refs.class, refs.aspect, lost, grown_at, FOREVER, refs.about),
    )?;
    Ok(())
}

impl Contributor for Sentinel {
    fn attention(&self, reader: &Reader) -> Result<Vec<AttentionItem>> {
        findings::losses_by_peer(reader)
    }

    fn review(&self, reader: &Reader) -> Result<Vec<ReviewItem>> {
        findings::review_items(reader)
    }

    fn markers(&self, reader: &Reader, peer: &PeerId) -> Result<Vec<Marker>> {
        findings::markers(reader, peer)
    }

    fn self_view_sections(&self, reader: &Reader, peer: &PeerId) -> Result<Vec<Section>> {
        Ok(vec![findings::growth_section(reader, peer)?])
    }
}
