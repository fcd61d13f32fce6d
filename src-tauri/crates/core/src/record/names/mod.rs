//! How a peer came by its names. Another sketches one, the bearer answers, and anyone may veto.

mod entered;
mod events;
mod history;
mod likeness;
mod operations;
mod rounds;
mod sections;

pub use entered::{RecordName, enter, is_entered};
pub use events::{
    NameAct, NameAssented, NameDeclined, NameObserved, NameRecorded, NameSketched, NameVetoed,
    NameWithdrawn, Naming,
};
pub use history::{NameEntry, NameHistory, NameHistoryData, Page, history};
pub use operations::{Assent, Decline, ListRounds, RoundList, Sketch, Veto, Withdraw};
pub use rounds::{Proposal, Round, proposals};
pub use sections::open_sketches;

use crate::contract::{Contributor, Marker, MarkerKind, ReviewItem, ReviewKind, Section};
use crate::kernel::prelude::*;
use crate::team::peers::{self, HandleChanged};

pub struct Names;

impl Concept for Names {
    fn operations(&self) -> Vec<OperationInfo> {
        operations![Sketch, Assent, Decline, Veto, Withdraw, RecordName, ListRounds, NameHistory]
    }

    fn kinds(&self) -> Vec<KindInfo> {
        kinds![
            NameObserved,
            NameRecorded,
            NameSketched,
            NameAssented,
            NameDeclined,
            NameVetoed,
            NameWithdrawn
        ]
    }

    /// The state of a round is its latest act. `view.name_keys` has the keys of imported names and handles.
    fn views(&self) -> &'static str {
        "CREATE TABLE view.name_acts (
             seq INTEGER PRIMARY KEY, peer TEXT NOT NULL, at INTEGER NOT NULL, act TEXT NOT NULL, round INTEGER
         );
         CREATE INDEX view.name_acts_by_peer ON view.name_acts (peer, at);
         CREATE INDEX view.name_acts_by_round ON view.name_acts (round);
         CREATE TABLE view.name_keys (key TEXT PRIMARY KEY) WITHOUT ROWID;"
    }

    fn fold(&self, fold: &Fold, event: &Event) -> Result<()> {
        if let Some(observed) = event.decode::<NameObserved>()? {
            if let Some(name) = &observed.body {
                peers::bear_name(fold, &observed.subject, event.seq, event.at, &name.text)?;
            }
            insert_act(fold, event, NameAct::Observed, None)?;
        } else if let Some(recorded) = event.decode::<NameRecorded>()? {
            if let Some(naming) = &recorded.body {
                peers::bear_name(fold, &recorded.subject, event.seq, event.at, &naming.name)?;
            }
            peers::was_present(fold, &recorded.subject, event.at)?;
            entered::keep_key(fold, recorded.refs.key)?;
            insert_act(fold, event, NameAct::Recorded, None)?;
        } else if let Some(changed) = event.decode::<HandleChanged>()? {
            entered::keep_key(fold, changed.refs.key)?;
            insert_act(fold, event, NameAct::Handle, None)?;
        } else if let Some(withdrawn) = event.decode::<NameWithdrawn>()? {
            insert_act(fold, event, NameAct::Withdrawn, Some(withdrawn.refs.round))?;
        } else if event.is::<NameSketched>() {
            insert_act(fold, event, NameAct::Sketched, Some(event.seq))?;
        } else if let Some(assent) = event.decode::<NameAssented>()? {
            if let Some(naming) = &assent.body {
                // It follows the earlier assents, whatever the clock has done since.
                let latest =
                    "SELECT max(at) FROM view.name_acts WHERE peer = ?1 AND act = 'assented'";
                let earlier = fold.value(latest, [&assent.subject])?.unwrap_or(event.at);
                peers::bear_name(
                    fold,
                    &assent.subject,
                    event.seq,
                    event.at.max(earlier),
                    &naming.name,
                )?;
            }
            insert_act(fold, event, NameAct::Assented, Some(assent.refs.round))?;
        } else if let Some(declined) = event.decode::<NameDeclined>()? {
            insert_act(fold, event, NameAct::Declined, Some(declined.refs.round))?;
        } else if let Some(veto) = event.decode::<NameVetoed>()? {
            let assents = "SELECT seq FROM view.name_acts WHERE round = ?1 AND act = 'assented'";
            for assent in fold.values(assents, [veto.refs.round])? {
                peers::withdraw_name(fold, assent, event)?;
            }
            insert_act(fold, event, NameAct::Vetoed, Some(veto.refs.round))?;
        }
        Ok(())
    }
}

fn insert_act(fold: &Fold, event: &Event, act: NameAct, round: Option<Seq>) -> Result<()> {
    let insert =
        "INSERT INTO view.name_acts (seq, peer, at, act, round) VALUES (?1, ?2, ?3, ?4, ?5)";
    fold.execute(insert, (event.seq, &event.subject, event.at, act, round))?;
    Ok(())
}

impl Contributor for Names {
    fn review(&self, reader: &Reader) -> Result<Vec<ReviewItem>> {
        let mut items = Vec::new();
        for seq in rounds::open(reader, None)? {
            let round = Round::load(reader, seq)?;
            let reason = round.reason.unwrap_or_default();
            let mut lines = vec![format!("Proposed by {}: {}", round.by, text::headline(&reason))];
            lines.extend(round.warnings);
            items.push(ReviewItem {
                id: seq.to_string(),
                kind: ReviewKind::Name,
                peer: round.peer,
                other: None,
                at: round.at,
                text: round.name,
                detail: lines.join("\n"),
                evidence: vec![seq],
            });
        }
        Ok(items)
    }

    fn markers(&self, reader: &Reader, peer: &PeerId) -> Result<Vec<Marker>> {
        let page = Page { offset: 0, limit: history::DEFAULT_LIMIT as usize };
        let mut markers = Vec::new();
        for entry in history(reader, Some(peer), page)?.entries {
            let Some(rename) = entry.rename else { continue };
            if entry.act == NameAct::Handle {
                continue;
            }
            let again = if entry.act == NameAct::Vetoed { " again" } else { "" };
            let label = format!("named {}{again}", rename.to);
            markers.push(Marker {
                kind: MarkerKind::Name,
                at: entry.at,
                seq: Some(entry.seq),
                label,
            });
        }
        Ok(markers)
    }

    fn self_view_sections(&self, reader: &Reader, peer: &PeerId) -> Result<Vec<Section>> {
        sections::sections(reader, peer)
    }
}
