//! What an erasure will take, and how far it has come.

use std::collections::BTreeSet;
use std::path::PathBuf;

use super::mentions::{self, Mentions};
use super::{ErasureOrdered, scope};
use crate::kernel::prelude::*;
use crate::team::{leases, peers};
use crate::views::history::EventView;

/// Of so many named events, the text is looked for in others.
const EVENTS_SEARCHED: usize = 200;

const OUT_OF_REACH: [&str; 5] = [
    "Backups, which are purged only when one is restored into this home",
    "Exports",
    "Git: the commits, their authors and any persona's repository",
    "What other peers wrote in their own words",
    "What you wrote in config.toml and packs/, and their copies in replaced/",
];

#[derive(Serialize, JsonSchema)]
pub struct ErasureSubject {
    pub id: Id,
    /// Its names, handles and addresses. A receipt holds them only before the erasure.
    pub labels: Vec<String>,
    /// Whether it is linked into another of the subjects.
    pub linked: bool,
    /// Whether it has a live wake, which is ended first.
    pub awake: bool,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ErasureReport {
    /// The event that ordered it. A preview has none.
    pub erasure: Option<Seq>,
    /// Whether the text is in no file of the home any more, apart from `mentions` and `outOfReach`.
    pub complete: bool,
    /// What keeps an ordered erasure from being complete.
    pub obstacle: Option<String>,
    pub subjects: Vec<ErasureSubject>,
    /// The events that were named, with those that hold the same text, such as a co-author's deed.
    pub events: Vec<EventView>,
    /// How many events lose their text, self-views that quoted it included.
    pub bodies: usize,
    /// The other trails in the home, which it covers too.
    pub copies: Vec<PathBuf>,
    pub mentions: Mentions,
    pub out_of_reach: Vec<&'static str>,
}

impl ErasureSubject {
    fn of(reader: &Reader, id: &Id) -> Result<ErasureSubject> {
        let mut linked = false;
        let mut awake = false;
        if let Some(peer) = PeerId::from_id(id) {
            linked = peers::root(reader, &peer)? != peer;
            awake = leases::primary(reader, &peer)?.is_some_and(|lease| lease.peer == peer);
        }
        Ok(ErasureSubject { id: id.clone(), labels: mentions::labels(reader, id)?, linked, awake })
    }
}

impl ErasureReport {
    pub(super) fn preview(
        reader: &Reader,
        trail: &Unfiltered,
        order: &ErasureOrdered,
        copies: Vec<PathBuf>,
    ) -> Result<ErasureReport> {
        let going = scope::planned(trail, order)?;
        let mut subjects = Vec::new();
        let mut labels = BTreeSet::new();
        for id in &order.subjects {
            let subject = ErasureSubject::of(reader, id)?;
            labels.extend(subject.labels.iter().cloned());
            subjects.push(subject);
        }
        let mut events = Vec::new();
        for seq in scope::named(trail, order)? {
            let event = reader.event(seq)?;
            if order.subjects.is_empty() && events.len() < EVENTS_SEARCHED {
                labels.extend(mentions::texts(&event));
            }
            events.push(EventView::of(reader, event)?);
        }
        Ok(ErasureReport {
            erasure: None,
            complete: false,
            obstacle: None,
            subjects,
            events,
            bodies: going.len(),
            copies,
            mentions: mentions::find(reader, &labels, &going)?,
            out_of_reach: OUT_OF_REACH.into(),
        })
    }

    /// The report on the order `seq` as it stands now.
    pub(super) fn outcome(
        reader: &Reader,
        trail: &Unfiltered,
        seq: Seq,
        obstacle: Option<String>,
        mentions: Mentions,
        copies: Vec<PathBuf>,
    ) -> Result<ErasureReport> {
        let Erasure { bodies, completed_at, .. } = Erasure::of(reader, seq)?;
        let complete = completed_at.is_some();
        let order = reader.entry::<ErasureOrdered>(seq)?.refs;
        let report = ErasureReport::preview(reader, trail, &order, copies)?;
        Ok(ErasureReport {
            erasure: Some(seq),
            complete,
            obstacle: if complete { None } else { obstacle },
            bodies,
            mentions,
            ..report
        })
    }
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Erasure {
    /// The event that ordered it.
    pub seq: Seq,
    pub at: Time,
    /// The ids and seqs that it names.
    pub of: String,
    /// How many events have lost their text.
    pub bodies: usize,
    pub completed_at: Option<Time>,
}

impl Erasure {
    fn of(reader: &Reader, seq: Seq) -> Result<Erasure> {
        let order = reader.entry::<ErasureOrdered>(seq)?;
        let standing =
            reader.row("SELECT bodies, completed FROM view.erasures WHERE seq = ?1", [seq])?;
        let (bodies, completed): (u32, Option<Seq>) = standing.unwrap_or_default();
        let completed_at = match completed {
            Some(completion) => Some(reader.event(completion)?.at),
            None => None,
        };
        Ok(Erasure {
            seq,
            at: order.at,
            of: order.refs.describe(),
            bodies: bodies as usize,
            completed_at,
        })
    }
}

#[derive(Serialize, JsonSchema)]
pub struct ErasureList {
    /// Unfinished ones first, then the newest.
    pub erasures: Vec<Erasure>,
    pub total: i64,
    /// Whether every one is complete.
    pub complete: bool,
    /// What stood in the way of resuming.
    pub obstacle: Option<String>,
}

impl ErasureList {
    pub(super) fn read(
        reader: &Reader,
        limit: usize,
        obstacle: Option<String>,
    ) -> Result<ErasureList> {
        let seqs = reader.values(
            "SELECT seq FROM view.erasures ORDER BY completed NOT NULL, seq DESC LIMIT ?1",
            [limit as i64],
        )?;
        let mut erasures = Vec::new();
        for seq in seqs {
            erasures.push(Erasure::of(reader, seq)?);
        }
        Ok(ErasureList {
            erasures,
            total: reader.count("SELECT count(*) FROM view.erasures", [])?,
            complete: !reader.exists("SELECT 1 FROM view.erasures WHERE completed IS NULL", [])?,
            obstacle,
        })
    }
}
