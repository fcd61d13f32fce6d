//! A wake is scored when it ends, and the result is journaled. Replay serves that result, and scores nothing again.

use std::collections::BTreeSet;

use wakeline_packs::{Measurements, SCORER_VERSION, Score};

use super::shortfall::{Shortfall, ShownShortfall};
use super::{pack_of, wake_pack, work};
use crate::kernel::prelude::*;
use crate::record::claims::{ClaimMade, ClaimObserved};
use crate::record::deeds::DeedCommitted;
use crate::team::leases::{self, LeaseLapsed, PeerState, Wake, WakeEnded};

const SHORTFALLS_LIMIT: usize = 50;

#[derive(Serialize, Deserialize)]
pub(super) struct WakeScored {
    wake: WakeId,
    digest: String,
    scorer: u32,
    measurements: Measurements,
    /// The version of the rules that it was measured by. The first did not say.
    rules: Option<u32>,
    #[serde(default)]
    shortfalls: Vec<Shortfall>,
    #[serde(default)]
    omitted: usize,
}

impl Kind for WakeScored {
    const NAME: &str = "wake.scored";
    type Subject = PeerId;
    type Body = Score;

    fn tell(entry: &Entry<Self>, _: &Reader) -> Result<Told> {
        // No figure: the log can be quoted back to a peer, and a score is for the wake's page.
        Told::new("had its work checked against its pack", format!("Run #{}", entry.refs.wake))
    }
}

/// A pack's advice about one wake's work. It says nothing about the peer.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct WakeResult {
    /// The event that holds it.
    pub seq: Seq,
    pub scorer_version: u32,
    pub measurements: Measurements,
    #[serde(flatten)]
    pub score: Score,
    /// The pieces behind any flag: each that fell short, up to 50.
    pub shortfalls: Vec<ShownShortfall>,
    pub shortfalls_omitted: usize,
}

/// None while the wake lasts.
pub fn result_of(reader: &Reader, wake: &Wake) -> Result<Option<WakeResult>> {
    if wake.state == PeerState::Awake {
        return Ok(None);
    }
    let Some(Entry { seq, refs, body: Some(score), .. }) = latest(reader, wake.id)? else {
        return Ok(None);
    };
    let mut shortfalls = Vec::new();
    for shortfall in refs.shortfalls {
        shortfalls.push(shortfall.show(reader)?);
    }
    Ok(Some(WakeResult {
        seq,
        scorer_version: refs.scorer,
        measurements: refs.measurements,
        score,
        shortfalls,
        shortfalls_omitted: refs.omitted,
    }))
}

/// The events that hold a score by this version of a pack.
pub fn scores_by(db: &Db, digest: &str) -> Result<Vec<Seq>> {
    let mut scores = db.refs::<WakeScored>(Filter::of::<WakeScored>())?;
    scores.retain(|scored| scored.refs.digest == digest);
    Ok(scores.iter().map(|scored| scored.seq).collect())
}

/// The latest wake that had work to measure.
pub(super) fn latest_measured(reader: &Reader) -> Result<Option<WakeId>> {
    for wake in reader.values("SELECT wake FROM view.wake_scores ORDER BY wake DESC", [])? {
        let score = latest(reader, wake)?.and_then(|scored| scored.body);
        if score.is_some_and(|score| score.score.is_some()) {
            return Ok(Some(wake));
        }
    }
    Ok(None)
}

/// As they were journaled, or as they stand while the wake lasts.
pub(super) fn measurements(reader: &Reader, wake: &Wake) -> Result<Measurements> {
    match result_of(reader, wake)? {
        Some(result) => Ok(result.measurements),
        None => Ok(work::measure(reader, wake.id)?.measurements()),
    }
}

fn latest(reader: &Reader, wake: WakeId) -> Result<Option<Entry<WakeScored>>> {
    let seq = reader.value("SELECT seq FROM view.wake_scores WHERE wake = ?1", [wake])?;
    reader.optional_entry(seq)
}

pub(super) fn fold(fold: &Fold, event: &Event) -> Result<()> {
    if let Some(Entry { seq, refs, .. }) = event.decode::<WakeScored>()? {
        fold.execute(
            "INSERT OR REPLACE INTO view.wake_scores (wake, seq) VALUES (?1, ?2)",
            (refs.wake, seq),
        )?;
    }
    Ok(())
}

/// The wake that an event of one of these kinds belongs to.
fn wake_of(event: &Event, kinds: &[&str]) -> Option<WakeId> {
    #[derive(Deserialize)]
    struct OfWake {
        wake: Option<WakeId>,
    }
    if !kinds.contains(&&*event.kind) {
        return None;
    }
    serde_json::from_str::<OfWake>(&event.refs).ok()?.wake
}

pub(super) fn score_at_end(writer: &Writer, event: &Event) -> Result<()> {
    if let Some(wake) = wake_of(event, &[WakeEnded::NAME, LeaseLapsed::NAME]) {
        score(writer, wake, Some(event.at))?;
    }
    Ok(())
}

/// Work that is credited to a wake after its end, such as its last commits, changes the result.
pub(super) fn score_late_work(writer: &Writer, events: &[Event]) -> Result<()> {
    let work = [DeedCommitted::NAME, ClaimMade::NAME, ClaimObserved::NAME];
    let wakes: BTreeSet<WakeId> = events.iter().filter_map(|event| wake_of(event, &work)).collect();
    for wake in wakes {
        if leases::wake(writer, wake)?.state != PeerState::Awake {
            score(writer, wake, None)?;
        }
    }
    Ok(())
}

fn score(writer: &Writer, wake: WakeId, at: Option<Time>) -> Result<()> {
    let work = work::measure(writer, wake)?;
    let measurements = work.measurements();
    if latest(writer, wake)?.is_some_and(|scored| scored.refs.measurements == measurements) {
        return Ok(());
    }
    let Some(pack) = pack_of(writer, wake)? else { return Ok(()) };
    let Wake { peer, pack: bound, .. } = leases::wake(writer, wake)?;
    let digest = wake_pack(writer, bound)?.digest;
    let scored = WakeScored {
        wake,
        digest,
        scorer: SCORER_VERSION,
        measurements,
        rules: Some(work::RULES_VERSION),
        omitted: work.shortfalls.len().saturating_sub(SHORTFALLS_LIMIT),
        shortfalls: work.shortfalls.into_iter().take(SHORTFALLS_LIMIT).collect(),
    };
    writer
        .append(Draft::new(&peer, scored, pack.score(&measurements)).at(at).by(Id::wakeline()))?;
    Ok(())
}
