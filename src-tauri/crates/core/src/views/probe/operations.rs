//! `probe show` and `probe run`.

use super::exposure::{deeds_to_baseline, first_exposure};
use super::run::evaluate;
use super::{ProbeRan, baseline_until};
use crate::kernel::prelude::*;
use crate::team::peers;

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ProbeStatus {
    /// The end of its baseline period, while that lasts.
    pub baseline_until: Option<Time>,
    /// How many more deeds with directions it needs before its self-view names its lanes.
    pub deeds_to_baseline: usize,
    /// When its self-view first showed its lanes, habits or self-descriptions.
    pub exposed_at: Option<Time>,
    /// Null until it boots again.
    pub next_run_at: Option<Time>,
    pub last_run: Option<ProbeRun>,
}

#[derive(Serialize, JsonSchema)]
pub struct ProbeRun {
    pub seq: Seq,
    pub at: Time,
    /// The result in words.
    pub summary: String,
    pub figures: Vec<String>,
    pub result: ProbeRan,
}

impl ProbeRun {
    pub(super) fn load(reader: &Reader, seq: Seq) -> Result<ProbeRun> {
        let Entry { at, refs, .. } = reader.entry::<ProbeRan>(seq)?;
        Ok(ProbeRun {
            seq,
            at,
            summary: refs.summary().into(),
            figures: refs.figures(),
            result: refs,
        })
    }
}

pub(super) fn status(reader: &Reader, peer: &PeerId) -> Result<ProbeStatus> {
    let group = peers::group(reader, peer)?;
    let mut next_run_at = None;
    if reader.is_present() {
        let due =
            "SELECT min(due) FROM view.probes_due WHERE peer IN (SELECT value FROM json_each(?1))";
        next_run_at = reader.value(due, [&group])?;
    }
    let last = "SELECT max(seq) FROM view.probe_runs WHERE peer IN (SELECT value FROM json_each(?1)) AND at <= ?2";
    let last_run = match reader.value(last, (&group, reader.moment))? {
        Some(seq) => Some(ProbeRun::load(reader, seq)?),
        None => None,
    };
    Ok(ProbeStatus {
        baseline_until: baseline_until(reader, peer)?,
        deeds_to_baseline: deeds_to_baseline(reader, peer)?,
        exposed_at: first_exposure(reader, peer, None)?.map(|exposure| exposure.at),
        next_run_at,
        last_run,
    })
}

/// Show the capture probe's last run for a peer, and when the next is due
#[derive(Args, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct ShowProbe {
    /// An id, a handle, or a name that only one peer bears
    pub peer: String,
    /// Show it as it was at this time
    #[arg(long, value_name = "TIME")]
    pub as_of: Option<Time>,
}

impl Operation for ShowProbe {
    const NAME: &str = "probe.show";
    const ACCESS: Access = Access::Read;
    const EXAMPLE: &str = "probe show heron";
    type Data = ProbeStatus;

    fn run(self, call: &Call) -> Result<ProbeStatus> {
        call.read_as_of(self.as_of, |reader| status(reader, &peers::resolve(reader, &self.peer)?))
    }
}

/// Run the capture probe for a peer now, ahead of its schedule
#[derive(Args, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RunProbe {
    /// An id, a handle, or a name that only one peer bears
    pub peer: String,
}

impl Operation for RunProbe {
    const NAME: &str = "probe.run";
    const ACCESS: Access = Access::Operator;
    const EXAMPLE: &str = "probe run heron";
    type Data = ProbeStatus;

    fn run(self, call: &Call) -> Result<ProbeStatus> {
        call.write(|writer| {
            let peer = peers::resolve(writer, &self.peer)?;
            writer.append(Draft::new(&peer, evaluate(writer, &peer)?, Empty {}))?;
            status(writer, &peer)
        })
    }
}
