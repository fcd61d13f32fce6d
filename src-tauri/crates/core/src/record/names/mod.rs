//! How a peer came by its names. Another sketches one, the bearer answers, and anyone may veto.

mod events;
mod history;
mod likeness;
mod operations;
mod rounds;
mod sections;

pub use events::{
    NameAct, NameAssented, NameDeclined, NameObserved, NameSketched, NameVetoed, Naming,
};
pub use history::{NameEntry, NameHistory, NameHistoryData, Page, history};
pub use operations::{Assent, Decline, ListRounds, RoundList, Sketch, Veto};
pub use rounds::Round;
pub use sections::open_sketches;

use crate::contract::{Contributor, Marker, MarkerKind, ReviewItem, ReviewKind, Section};
use crate::kernel::prelude::*;
use crate::team::peers;

pub struct Names;

impl Concept for Names {
    fn operations(&self) -> Vec<OperationInfo> {
        operations![Sketch, Assent, Decline, Veto, ListRounds, NameHistory]
    }

    fn kinds(&self) -> Vec<KindInfo> {
        kinds![NameObserved, NameSketched, NameAssented, NameDeclined, NameVetoed]
    }

    /// The state of a round is its latest act.
    fn views(&self) -> &'static str {
        "CREATE TABLE view.name_acts (
             seq INTEGER PRIMARY KEY, peer TEXT NOT NULL, at INTEGER NOT NULL, act TEXT NOT NULL, round INTEGER
         );
         CREATE INDEX view.name_acts_by_peer ON view.name_acts (peer, at);
         CREATE INDEX view.name_acts_by_round ON view.name_acts (round);"
    }

    fn fold(&self, fold: &Fold, event: &Event) -> Result<()> {
        let (act, round) = if let Some(Entry { subject, seq, at, body, .. }) =
            event.decode::<NameObserved>()?
        {
            body.iter()
                .try_for_each(|name| peers::bear_name(fold, &subject, seq, at, &name.text))?;
            (NameAct::Observed, None)
        } else if event.is::<NameSketched>() {
            (NameAct::Sketched, Some(event.seq))
        } else if let Some(Entry { subject, seq, at, refs, body, .. }) =
            event.decode::<NameAssented>()?
        {
            body.iter()
                .try_for_each(|assent| peers::bear_name(fold, &subject, seq, at, &assent.name))?;
            (NameAct::Assented, Some(refs.round))
        } else if let Some(Entry { refs, .. }) = event.decode::<NameDeclined>()? {
            (NameAct::Declined, Some(refs.round))
        } else if let Some(Entry { refs, .. }) = event.decode::<NameVetoed>()? {
            let assents = fold.values(
                "SELECT seq FROM view.name_acts WHERE round = ?1 AND act = 'assented'",
                [refs.round],
            )?;
            assents.into_iter().try_for_each(|assent| peers::withdraw_name(fold, assent, event))?;
            (NameAct::Vetoed, Some(refs.round))
        } else {
            return Ok(());
        };
        fold.execute(
            "INSERT INTO view.name_acts (seq, peer, at, act, round) VALUES (?1, ?2, ?3, ?4, ?5)",
            (event.seq, &event.subject, event.at, act, round),
        )?;
        Ok(())
    }
}

impl Contributor for Names {
    fn review(&self, reader: &Reader) -> Result<Vec<ReviewItem>> {
        let item = |round| {
            let Round { peer, name, by, reason, at, warnings, .. } = Round::load(reader, round)?;
            let sketch =
                format!("Sketched by {by}: {}", text::headline(&reason.unwrap_or_default()));
            let detail = [sketch].into_iter().chain(warnings).collect::<Vec<_>>().join("\n");
            Ok(ReviewItem {
                id: round.to_string(),
                kind: ReviewKind::Name,
                peer,
                other: None,
                at,
                text: name,
                detail,
                evidence: vec![round],
            })
        };
        rounds::open(reader, None)?.into_iter().map(item).collect()
    }

    fn markers(&self, reader: &Reader, peer: &PeerId) -> Result<Vec<Marker>> {
        let marker = |NameEntry { act, at, seq, rename, .. }| {
            let label = format!(
                "named {}{}",
                rename?.to,
                if act == NameAct::Vetoed { " again" } else { "" }
            );
            Some(Marker { kind: MarkerKind::Name, at, seq: Some(seq), label })
        };
        let latest = history(
            reader,
            Some(peer),
            Page { offset: 0, limit: history::DEFAULT_LIMIT as usize },
        )?;
        Ok(latest.entries.into_iter().filter_map(marker).collect())
    }

    fn self_view_sections(&self, reader: &Reader, peer: &PeerId) -> Result<Vec<Section>> {
        sections::sections(reader, peer)
    }
}
