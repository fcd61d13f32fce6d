//! `drift`: a peer's figures, with the eras and markers of its timeline.

use super::{DirectionFigures, Figures, Grain, Move, Window, figures};
use crate::contract::{Marker, MarkerKind, Who, contributors};
use crate::kernel::prelude::*;
use crate::record::eras::{self, Era};
use crate::team::peers;

const DIRECTIONS_LIMIT: usize = 1000;
const WINDOWS_LIMIT: usize = 2000;
const MARKERS_LIMIT: usize = 100;
const MOVES_LIMIT: usize = 50;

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
    /// Whether there is enough work with directions to tell a change from chance.
    pub enough_work: bool,
    /// Oldest first.
    pub moves: Vec<Move>,
    /// How many of the oldest moves were left out.
    pub moves_omitted: usize,
    /// The distance of all moves, for each step from one active window to the next. Null with no move.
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
            let Figures { grain, mut directions, mut windows, mut moves, has_enough_work } =
                figures(reader, &peer, self.since, self.until, self.grain)?;
            let mut markers = move_markers(&moves);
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

            let evolution_rate = evolution_rate(&moves, &windows);
            let moves_omitted = keep_last(&mut moves, MOVES_LIMIT);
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
                enough_work: has_enough_work,
                moves,
                moves_omitted,
                evolution_rate,
                eras,
                markers,
                markers_omitted,
            })
        })
    }
}

fn evolution_rate(moves: &[Move], windows: &[Window]) -> Option<f64> {
    let active = windows.iter().filter(|window| window.v > 0.0).count();
    if moves.is_empty() || active < 2 {
        return None;
    }
    let distance: f64 = moves.iter().map(|found| found.distance).sum();
    Some(distance / (active - 1) as f64)
}

/// Returns how many were dropped from the front.
fn keep_last<T>(items: &mut Vec<T>, limit: usize) -> usize {
    let dropped = items.len().saturating_sub(limit);
    items.drain(..dropped);
    dropped
}

fn move_markers(moves: &[Move]) -> Vec<Marker> {
    let mut markers = Vec::new();
    for found in moves {
        let label = match &found.toward {
            Some(direction) => format!("toward {direction}"),
            None => found.heading(str::to_owned),
        };
        markers.push(Marker { kind: MarkerKind::Lane, at: found.at, label, seq: None });
    }
    markers
}
