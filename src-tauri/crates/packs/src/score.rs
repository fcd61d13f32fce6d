//! Weighs measured work by a pack. `docs/packs.md` gives the formula in prose.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::measure::{rounded, weighted_mean};
use crate::{Axis, Measurements, Pack};

/// Rises with any change to the formula. It is journaled with each result.
pub const SCORER_VERSION: u32 = 1;

/// A pack's advice about one stretch of work.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "WorkScore")]
pub struct Score {
    /// From 0 to 1. Null when there is nothing to measure that the pack gives weight to.
    pub score: Option<f64>,
    pub threshold: f64,
    /// The score is under the threshold, or an axis deviates.
    pub flagged: bool,
    /// The axes that the work strays from, the furthest first.
    pub deviation_axes: Vec<String>,
    pub axes: Vec<AxisScore>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "WorkAxisScore")]
pub struct AxisScore {
    pub id: String,
    /// From 0 to 1. Null when no component along the axis was measured.
    pub alignment: Option<f64>,
}

impl Pack {
    pub fn score(&self, work: &Measurements) -> Score {
        let alignments: Vec<_> =
            self.axes.iter().map(|axis| (axis, axis.alignment(work))).collect();
        let measured = || alignments.iter().filter_map(|&(axis, value)| Some((axis, value?)));
        let score = weighted_mean(measured().map(|(axis, value)| (axis.weight, value)));

        // The heaviest axis must reach the threshold; a lighter one is allowed more slack.
        let heaviest = self.axes.iter().map(|axis| axis.weight).fold(0.0, f64::max);
        let mut deviations: Vec<_> = measured()
            .filter(|(axis, _)| axis.weight > 0.0)
            .map(|(axis, value)| (axis, rounded(1.0 - axis.weight / heaviest * (1.0 - value))))
            .filter(|&(_, eased)| eased < self.threshold)
            .collect();
        deviations.sort_by(|(_, a), (_, b)| a.total_cmp(b));

        Score {
            score,
            threshold: self.threshold,
            flagged: !deviations.is_empty() || score.is_some_and(|score| score < self.threshold),
            deviation_axes: deviations.iter().map(|(axis, _)| axis.id.clone()).collect(),
            axes: alignments
                .iter()
                .map(|&(axis, alignment)| AxisScore { id: axis.id.clone(), alignment })
                .collect(),
        }
    }
}

impl Axis {
    /// A negative part of the direction asks for less of its component.
    fn alignment(&self, work: &Measurements) -> Option<f64> {
        weighted_mean(self.direction.into_iter().zip(work.shares()).filter_map(|(part, share)| {
            share.map(|share| (part.abs(), if part < 0.0 { 1.0 - share } else { share }))
        }))
    }
}
