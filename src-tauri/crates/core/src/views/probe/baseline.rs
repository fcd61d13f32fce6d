//! A new peer's time before exposure, in which its self-view shows it no picture to grow into.

use super::exposure::{Exposure, first_exposure};
use super::{ProbeStatus, status};
use crate::kernel::prelude::*;
use crate::team::peers;

#[derive(Serialize, Deserialize)]
pub struct BaselineSet {
    pub until: Time,
}

impl Kind for BaselineSet {
    const NAME: &str = "baseline.set";
    type Subject = PeerId;
    type Body = Empty;

    fn tell(entry: &Entry<Self>, _: &Reader) -> Result<Told> {
        Told::new("was given a baseline period", format!("Until {}", entry.refs.until.date()))
    }
}

/// `[probe]` in the config.
#[derive(Default, Deserialize)]
pub struct ProbeSettings {
    /// The baseline period of each peer that first wakes with too little baseline.
    baseline: Option<Span>,
}

impl Setting for ProbeSettings {
    const KEY: &str = "probe";
}

/// The end of the peer's baseline period, if it is in one at the reader's moment.
pub fn baseline_until(reader: &Reader, peer: &PeerId) -> Result<Option<Time>> {
    period_end(reader, peer, reader.now())
}

pub(super) fn period_end(db: &Db, peer: &PeerId, at: Time) -> Result<Option<Time>> {
    let end = "SELECT max(until) FROM view.baselines
               WHERE peer IN (SELECT value FROM json_each(?1)) AND since <= ?2 AND until > ?2";
    db.value(end, (peers::group(db, peer)?, at))
}

/// Gives the configured period to a peer that is waking, if it is new.
pub(super) fn offer(writer: &Writer, peer: &PeerId) -> Result<()> {
    let had_one = writer.exists(
        "SELECT 1 FROM view.baselines WHERE peer IN (SELECT value FROM json_each(?1))",
        [peers::group(writer, peer)?],
    )?;
    if had_one || first_exposure(writer, peer, None)?.is_some() {
        return Ok(());
    }
    if let Some(span) = writer.setting::<ProbeSettings>()?.baseline
        && super::run::evaluate(writer, peer)?.reading == super::Reading::TooLittleBaseline
    {
        writer.append(
            Draft::new(peer, BaselineSet { until: writer.now() + span }, Empty {})
                .by(Id::wakeline()),
        )?;
    }
    Ok(())
}

/// Give a new peer a period in which its self-view leaves out habits, lanes and self-descriptions
#[derive(Args, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SetBaseline {
    /// An id, a handle, or a name that only one peer bears
    pub peer: String,
    /// How long it lasts from now. It replaces a period that is running
    #[arg(long = "for", value_name = "D")]
    #[serde(rename = "for")]
    pub span: Span,
}

impl Operation for SetBaseline {
    const NAME: &str = "probe.baseline";
    const ACCESS: Access = Access::Operator;
    const EXAMPLE: &str = "probe baseline wren --for 14d";
    type Data = ProbeStatus;

    fn run(self, call: &Call) -> Result<ProbeStatus> {
        call.write(|writer| {
            let peer = peers::resolve(writer, &self.peer)?;
            if let Some(Exposure { seq, at }) = first_exposure(writer, &peer, None)? {
                let exposed = format!(
                    "{:?} was first shown its lanes or its own words on {}, and a baseline comes before that",
                    self.peer,
                    at.date()
                );
                return Err(Code::Conflict.because(exposed).at_seq(seq));
            }
            // A linked peer's own period would otherwise outlast this one.
            let running = "SELECT ?3 UNION SELECT peer FROM view.baselines
                           WHERE peer IN (SELECT value FROM json_each(?1)) AND until > ?2";
            let now = writer.now();
            let holders: Vec<PeerId> =
                writer.values(running, (peers::group(writer, &peer)?, now, &peer))?;
            for holder in holders {
                let period = BaselineSet { until: now + self.span };
                writer.append(Draft::new(&holder, period, Empty {}))?;
            }
            status(writer, &peer)
        })
    }
}
