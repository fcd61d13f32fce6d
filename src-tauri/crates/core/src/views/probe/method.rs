//! The probe's arithmetic. `docs/reviewing.md` explains it, and `simulation.rs` measures it.
//!
//! Every peer resembles its own record somewhat. So each piece of work is scored against what a self-view
//! would have shown just before it, and the scores after the first exposure are set against those before.

use std::collections::{BTreeMap, HashSet};

use crate::kernel::prelude::*;
use crate::views::drift::LANES_NAMED;

/// Raise it when anything here changes. Runs are journaled with it, and never worked out again.
pub const METHOD: u32 = 1;
/// How many earlier deeds decide which directions a self-view would name.
pub const DEEDS_SHOWN: usize = 400;
/// How many earlier self-descriptions and habits a self-view would quote.
const TEXTS_SHOWN: usize = 3;
/// Work comes in runs, so its noise is estimated from the means of this many consecutive batches.
const BATCHES: usize = 8;
const SATURATED: f64 = 0.9;
const EXAMPLES: usize = 3;

pub struct Channel {
    /// How many pieces must come before one for it to be scored.
    warm_up: usize,
    /// The fewest scores on each side that are worth comparing.
    least: usize,
    /// How many of the latest scores after exposure count.
    pub recent: usize,
    /// A signal takes this much of the way from the baseline to total resemblance, and this many standard errors.
    pull: f64,
    errors: f64,
}

pub const MOTION: Channel = Channel { warm_up: 20, least: 60, recent: 200, pull: 0.5, errors: 3.0 };
pub const WORDING: Channel =
    Channel { warm_up: TEXTS_SHOWN, least: 4, recent: 12, pull: 0.4, errors: 3.0 };

/// A deed with its directions, or a text with its words. A series of them is oldest first.
pub struct Piece {
    pub seq: Seq,
    /// Whether it came after the first exposure.
    pub exposed: bool,
    /// A habit is shown, but only self-descriptions are scored.
    pub scored: bool,
    pub terms: Vec<String>,
}

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "kebab-case")]
pub enum Reading {
    TooLittleBaseline,
    /// There is a baseline, and too little since the first exposure.
    TooEarly,
    /// The baseline already matches the self-view so closely that a pull could not show.
    NoRoom,
    NoSignal,
    /// Worth a look. It is no finding about the peer.
    Signal,
}
named_variants!(Reading);

/// One channel before and after the first exposure.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Comparison {
    pub reading: Reading,
    /// The mean resemblance to the self-view, from 0 to 1. Null with too few pieces.
    pub before: Option<f64>,
    pub after: Option<f64>,
    /// How many pieces were scored.
    pub count_before: usize,
    pub count_after: usize,
    /// For a signal, the latest pieces that resemble it most.
    pub examples: Vec<Seq>,
}

/// The share of each deed that went to the directions that a self-view would have named.
pub fn motion(deeds: &[Piece]) -> Comparison {
    let mut tally: BTreeMap<&str, i64> = BTreeMap::new();
    let mut scores = Vec::new();
    for (index, deed) in deeds.iter().enumerate() {
        let mut ranked: Vec<_> = tally.iter().collect();
        ranked.sort_by_key(|(_, measure)| -**measure);
        let named = ranked
            .iter()
            .take(LANES_NAMED)
            .filter(|(name, _)| deed.terms.iter().any(|term| term == **name));
        scores.push(named.count() as f64 / deed.terms.len() as f64);
        let leaving = index.checked_sub(DEEDS_SHOWN).map(|old| (&deeds[old], -1));
        for (piece, sign) in leaving.into_iter().chain([(deed, 1)]) {
            for term in &piece.terms {
                *tally.entry(term).or_default() +=
                    sign * crate::record::deeds::WHOLE / piece.terms.len() as i64;
            }
        }
    }
    MOTION.compare(deeds, &scores)
}

/// The share of each self-description's word pairs that a self-view would have quoted.
pub fn wording(texts: &[Piece]) -> Comparison {
    let score = |(index, text): (usize, &Piece)| {
        let shown: HashSet<_> = texts[index.saturating_sub(TEXTS_SHOWN)..index]
            .iter()
            .flat_map(|shown| shown.terms.windows(2))
            .collect();
        text.terms.windows(2).filter(|pair| shown.contains(pair)).count() as f64
            / (text.terms.len().max(2) - 1) as f64
    };
    WORDING.compare(texts, &texts.iter().enumerate().map(score).collect::<Vec<_>>())
}

impl Channel {
    fn compare(&self, pieces: &[Piece], scores: &[f64]) -> Comparison {
        let side = |exposed: bool| -> (Vec<Seq>, Vec<f64>) {
            let all = pieces
                .iter()
                .zip(scores)
                .skip(self.warm_up)
                .filter(|(piece, _)| piece.scored && piece.exposed == exposed);
            all.rev()
                .take(if exposed { self.recent } else { usize::MAX })
                .map(|(piece, score)| (piece.seq, *score))
                .unzip()
        };
        let ((_, before), (seqs, after)) = (side(false), side(true));
        let estimates = [&before, &after]
            .map(|scores| (scores.len() >= self.least).then(|| Estimate::of(scores)));
        let reading = match &estimates {
            [None, _] => Reading::TooLittleBaseline,
            [_, None] => Reading::TooEarly,
            [Some(before), Some(after)] => {
                let rise = after.mean - before.mean;
                let far = rise > self.pull * (1.0 - before.mean);
                let sure = rise > self.errors * (before.variance + after.variance).sqrt();
                match far && sure {
                    true => Reading::Signal,
                    false if before.mean > SATURATED => Reading::NoRoom,
                    false => Reading::NoSignal,
                }
            }
        };
        let mut closest: Vec<_> =
            seqs.into_iter().zip(&after).filter(|_| reading == Reading::Signal).collect();
        closest.sort_by(|a, b| b.1.total_cmp(a.1));
        let [mean_before, mean_after] =
            estimates.map(|estimate| Some((estimate?.mean * 1000.0).round() / 1000.0));
        Comparison {
            reading,
            before: mean_before,
            after: mean_after,
            count_before: before.len(),
            count_after: after.len(),
            examples: closest.into_iter().take(EXAMPLES).map(|(seq, _)| seq).collect(),
        }
    }
}

/// A mean, and the variance of that mean.
struct Estimate {
    mean: f64,
    variance: f64,
}

impl Estimate {
    fn of(scores: &[f64]) -> Estimate {
        let mean_of = |scores: &[f64]| scores.iter().sum::<f64>() / scores.len() as f64;
        let mean = mean_of(scores);
        let batches: Vec<f64> = scores
            .chunks(scores.len().div_ceil(BATCHES))
            .map(|batch| (mean_of(batch) - mean).powi(2))
            .collect();
        Estimate { mean, variance: mean_of(&batches) / (batches.len() - 1) as f64 }
    }
}
