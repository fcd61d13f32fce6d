//! `drift`: a peer's figures, with the eras and markers of its timeline.

use super::{DirectionFigures, Figures, Grain, Window, figures};
use crate::contract::{Marker, MarkerKind, Who, contributors};
use crate::kernel::prelude::*;
use crate::record::eras::{self, Era};
use crate::team::peers;

const DIRECTIONS_LIMIT: usize = 1000;
const WINDOWS_LIMIT: usize = 2000;
const MARKERS_LIMIT: usize = 100;

/// Show how a peer's work has been changing, by direction
#[derive(Args, Default, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Drift {
    /// An id, a handle, or a name that only one peer bears
    pub peer: String,
    /// Only from this time on
    #[arg(long, value_name = "TIME")]
    pub since: Option<Time>,
    /// Only before this time
    #[arg(long, value_name = "TIME")]
    pub until: Option<Time>,
    /// The length of a window. By default it suits the span
    #[arg(long)]
    pub grain: Option<Grain>,
    /// Show it as it was at this time
    #[arg(long, value_name = "TIME")]
    pub as_of: Option<Time>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct DriftData {
    pub peer: Who,
    pub grain: Grain,
    /// Most motion first.
    pub directions: Vec<DirectionFigures>,
    pub directions_omitted: usize,
    /// Oldest first. Windows in which nothing happened are not listed.
    pub windows: Vec<Window>,
    /// How many of the oldest windows were left out.
    pub windows_omitted: usize,
    /// The mean `evolution` of the windows.
    pub evolution_rate: Option<f64>,
    pub eras: Vec<Era>,
    pub markers: Vec<Marker>,
    /// How many of the oldest markers were left out.
    pub markers_omitted: usize,
}

impl Operation for Drift {
    const NAME: &str = "drift";
    const ACCESS: Access = Access::Read;
    const EXAMPLE: &str = "drift heron --since 2026-01-01T00:00:00Z";
    type Data = DriftData;

    fn run(self, call: &Call) -> Result<DriftData> {
        let shown = self.since.unwrap_or(Time::MIN)..self.until.unwrap_or(Time::MAX);
        if shown.is_empty() {
            return Err(Code::Invalid.because("the span must end after it starts"));
        }
        call.read_as_of(self.as_of, |reader| {
            let peer = peers::resolve(reader, &self.peer)?;
            let Figures { grain, mut directions, mut windows } =
                figures(reader, &peer, self.since, self.until, self.grain)?;
            let mut markers = lane_markers(&directions, &windows);
            for contributor in contributors(reader) {
                for marker in contributor.markers(reader, &peer)? {
                    if shown.contains(&marker.at) {
                        markers.push(marker);
                    }
                }
            }
            markers.sort_by_key(|marker| marker.at);
            let mut eras = eras::list(reader, &peer)?;
            eras.retain(|era| {
                era.since < shown.end && era.until.is_none_or(|until| until > shown.start)
            });

            let evolution_rate = evolution_rate(&windows);
            let directions_omitted = directions.len().saturating_sub(DIRECTIONS_LIMIT);
            directions.truncate(DIRECTIONS_LIMIT);
            let windows_omitted = keep_last(&mut windows, WINDOWS_LIMIT);
            let markers_omitted = keep_last(&mut markers, MARKERS_LIMIT);
            Ok(DriftData {
                peer: peers::who(reader, &peer)?,
                grain,
                directions,
                directions_omitted,
                windows,
                windows_omitted,
                evolution_rate,
                eras,
                markers,
                markers_omitted,
            })
        })
    }
}

fn evolution_rate(windows: &[Window]) -> Option<f64> {
    let steps: Vec<f64> = windows.iter().filter_map(|window| window.evolution).collect();
    if steps.is_empty() {
        return None;
    }
    Some(steps.iter().sum::<f64>() / steps.len() as f64)
}

/// Returns how many were dropped from the front.
fn keep_last<T>(items: &mut Vec<T>, limit: usize) -> usize {
    let dropped = items.len().saturating_sub(limit);
    items.drain(..dropped);
    dropped
}

/// Where each charted lane began, unless that was near the start, when everything is new.
fn lane_markers(directions: &[DirectionFigures], windows: &[Window]) -> Vec<Marker> {
    let Some(settled) = windows.get(windows.len() / 8) else { return Vec::new() };
    let mut markers = Vec::new();
    for figures in directions.iter().take(settled.parts.len()) {
        if figures.lane.is_some()
            && let Some(at) = figures.first_at
            && at > settled.start
        {
            let label = format!("new lane: {}", figures.direction);
            markers.push(Marker { kind: MarkerKind::Lane, at, label, seq: None });
        }
    }
    markers
}
