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
        let mut axes = Vec::new();
        let mut measured = Vec::new();
        for axis in &self.axes {
            let alignment = axis.alignment(work);
            axes.push(AxisScore { id: axis.id.clone(), alignment });
            if let Some(value) = alignment {
                measured.push((axis, value));
            }
        }
        let score = weighted_mean(measured.iter().map(|&(axis, value)| (axis.weight, value)));

        // The heaviest axis must reach the threshold; a lighter one is allowed more slack.
        let heaviest = self.axes.iter().map(|axis| axis.weight).fold(0.0, f64::max);
        let mut deviations = Vec::new();
        for (axis, value) in measured {
            if axis.weight > 0.0 {
                let eased = rounded(1.0 - axis.weight / heaviest * (1.0 - value));
                if eased < self.threshold {
                    deviations.push((axis, eased));
                }
            }
        }
        deviations.sort_by(|(_, a), (_, b)| a.total_cmp(b));

        Score {
            score,
            threshold: self.threshold,
            flagged: !deviations.is_empty() || score.is_some_and(|score| score < self.threshold),
            deviation_axes: deviations.iter().map(|(axis, _)| axis.id.clone()).collect(),
            axes,
        }
    }
}

impl Axis {
    /// A negative part of the direction asks for less of its component.
    fn alignment(&self, work: &Measurements) -> Option<f64> {
        let mut weighted = Vec::new();
        for (part, share) in self.direction.into_iter().zip(work.shares()) {
            let Some(share) = share else { continue };
            let value = if part < 0.0 { 1.0 - share } else { share };
            weighted.push((part.abs(), value));
        }
        weighted_mean(weighted.into_iter())
    }
}
