//! A wake is scored when it ends, and the result is journaled. Replay serves that result, and scores nothing again.

use std::collections::BTreeSet;

use wakeline_packs::{Measurements, SCORER_VERSION, Score};

use super::{WakePack, pack_of, work};
use crate::claims::{ClaimMade, ClaimObserved};
use crate::deeds::DeedCommitted;
use crate::kernel::prelude::*;
use crate::leases::{self, LeaseLapsed, PeerState, Wake, WakeEnded};
use crate::peers::{self, Who};

#[derive(Serialize, Deserialize)]
pub(super) struct WakeScored {
    wake: Seq,
    digest: String,
    scorer: u32,
    measurements: Measurements,
}

impl Kind for WakeScored {
    const NAME: &str = "wake.scored";
    type Body = Score;

    fn tell(entry: &Entry<Self>, _: &Reader) -> Result<Told> {
        // No figure: the log can be quoted back to a peer, and a score is for the wake's page.
        Told::new(
            "had a wake's work checked against its pack",
            format!("Wake #{}", entry.refs.wake),
        )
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
}

#[derive(Serialize, JsonSchema)]
pub struct WakeReport {
    #[serde(flatten)]
    pub wake: Wake,
    pub who: Who,
    /// Null while the wake lasts.
    pub result: Option<WakeResult>,
}

pub fn wake_report(reader: &Reader, seq: Seq) -> Result<WakeReport> {
    let wake = leases::wake(reader, seq)?;
    let result = result_of(reader, seq)?.filter(|_| wake.state != PeerState::Awake);
    Ok(WakeReport { who: peers::who(reader, &wake.peer)?, wake, result })
}

fn result_of(reader: &Reader, wake: Seq) -> Result<Option<WakeResult>> {
    Ok(latest(reader, wake)?.and_then(|Entry { seq, refs, body, .. }| {
        Some(WakeResult {
            seq,
            scorer_version: refs.scorer,
            measurements: refs.measurements,
            score: body?,
        })
    }))
}

/// As they were journaled, or as they stand while the wake lasts.
pub(super) fn measurements(reader: &Reader, report: &WakeReport) -> Result<Measurements> {
    report
        .result
        .as_ref()
        .map_or_else(|| work::measure(reader, report.wake.seq), |result| Ok(result.measurements))
}

fn latest(reader: &Reader, wake: Seq) -> Result<Option<Entry<WakeScored>>> {
    let seq = reader.value("SELECT seq FROM view.wake_scores WHERE wake = ?1", [wake])?;
    seq.map(|seq| reader.entry(seq)).transpose()
}

pub(super) fn fold(fold: &Fold, event: &Event) -> Result<()> {
    if let Some(Entry { seq, refs, .. }) = event.decode::<WakeScored>()? {
        fold.execute("INSERT OR REPLACE INTO view.wake_scores VALUES (?1, ?2)", (refs.wake, seq))?;
    }
    Ok(())
}

/// The wake that an event of one of these kinds belongs to.
fn wake_of(event: &Event, kinds: &[&str]) -> Option<Seq> {
    #[derive(Deserialize)]
    struct OfWake {
        wake: Option<Seq>,
    }
    let refs = kinds.contains(&&*event.kind).then_some(&event.refs)?;
    serde_json::from_str::<OfWake>(refs).ok()?.wake
}

pub(super) fn score_at_end(writer: &Writer, event: &Event) -> Result<()> {
    wake_of(event, &[WakeEnded::NAME, LeaseLapsed::NAME])
        .map_or(Ok(()), |wake| score(writer, wake, Some(event.at)))
}

/// Work that is credited to a wake after its end, such as its last commits, changes the result.
pub(super) fn score_late_work(writer: &Writer, events: &[Event]) -> Result<()> {
    let work = [DeedCommitted::NAME, ClaimMade::NAME, ClaimObserved::NAME];
    for wake in events.iter().filter_map(|event| wake_of(event, &work)).collect::<BTreeSet<_>>() {
        if leases::wake(writer, wake)?.state != PeerState::Awake {
            score(writer, wake, None)?;
        }
    }
    Ok(())
}

fn score(writer: &Writer, seq: Seq, at: Option<Time>) -> Result<()> {
    let measurements = work::measure(writer, seq)?;
    let is_news =
        latest(writer, seq)?.is_none_or(|scored| scored.refs.measurements != measurements);
    let Some(pack) = pack_of(writer, seq)?.filter(|_| is_news) else { return Ok(()) };
    let Wake { peer, pack: WakePack { digest, .. }, .. } = leases::wake(writer, seq)?;
    let scored = WakeScored { wake: seq, digest, scorer: SCORER_VERSION, measurements };
    writer
        .append(Draft::new(&peer, scored, pack.score(&measurements)).at(at).by(Id::wakeline()))
        .map(drop)
}

/// Show one wake, with what its identity pack made of its work
#[derive(Args, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ShowWake {
    /// The wake's number, as `wake list` shows it
    pub wake: Seq,
}

impl Operation for ShowWake {
    const NAME: &str = "wake.show";
    const ACCESS: Access = Access::Read;
    const EXAMPLE: &str = "wake show 42";
    type Data = WakeReport;

    fn run(self, call: &Call) -> Result<WakeReport> {
        call.read(|reader| wake_report(reader, self.wake))
    }
}
