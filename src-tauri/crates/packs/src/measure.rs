//! What is measured about work, before any pack has a say.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// One deed, claim or fact. Each component runs from 0 to 1, and is `None` where it does not apply.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Piece {
    /// How far it has evidence that resolves.
    pub evidence: Option<f64>,
    /// How far it stood when a source was read.
    pub standing: Option<f64>,
    /// How far it kept to its declared sources.
    pub scope: Option<f64>,
}

/// The mean of one component over the pieces that it applies to.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "WorkMeasure")]
pub struct Measure {
    pub share: f64,
    pub pieces: usize,
}

/// The three components of some work, in the order of an axis's direction.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "WorkMeasurements")]
pub struct Measurements {
    pub evidence: Option<Measure>,
    pub standing: Option<Measure>,
    pub scope: Option<Measure>,
}

impl Measurements {
    pub fn of(pieces: &[Piece]) -> Self {
        let mean = |component: fn(&Piece) -> Option<f64>| {
            let values: Vec<f64> = pieces.iter().filter_map(component).collect();
            let share = weighted_mean(values.iter().map(|&value| (1.0, value)))?;
            Some(Measure { share, pieces: values.len() })
        };
        Self {
            evidence: mean(|piece| piece.evidence),
            standing: mean(|piece| piece.standing),
            scope: mean(|piece| piece.scope),
        }
    }

    pub(crate) fn shares(&self) -> [Option<f64>; 3] {
        [self.evidence, self.standing, self.scope].map(|measure| Some(measure?.share))
    }
}

/// Of (weight, value) pairs. `None` when nothing has weight.
pub(crate) fn weighted_mean(pairs: impl Iterator<Item = (f64, f64)>) -> Option<f64> {
    let mut total = 0.0;
    let mut sum = 0.0;
    for (weight, value) in pairs {
        total += weight;
        sum += weight * value;
    }
    if total > 0.0 { Some(rounded(sum / total)) } else { None }
}

/// Figures are compared as they are shown, to four places, so binary noise decides nothing.
pub(crate) fn rounded(figure: f64) -> f64 {
    (figure * 1e4).round() / 1e4
}
