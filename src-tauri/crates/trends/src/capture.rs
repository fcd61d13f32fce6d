//! The probe's arithmetic. `docs/change.md` explains it, and `tests/capture.rs` measures it.
//!
//! Every peer resembles its own record somewhat. So each piece of work is scored against what a self-view
//! would have shown just before it, and the scores after the first exposure are set against those before.

use std::collections::{BTreeMap, HashSet};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::LANES_NAMED;

/// The number of an event.
type Seq = i64;

/// One deed in a tally. Every count up to 22 divides it, so ties do not depend on rounding.
const WHOLE: i64 = 232_792_560;

/// Raise it when anything here changes. Runs are journaled with it, and never worked out again.
pub const METHOD: u32 = 2;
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

pub const MOTION: Channel = Channel { warm_up: 20, least: 60, recent: 200, pull: 0.5, errors: 2.5 };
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
        if index >= DEEDS_SHOWN {
            add_to_tally(&mut tally, &deeds[index - DEEDS_SHOWN], -WHOLE);
        }
        add_to_tally(&mut tally, deed, WHOLE);
    }
    MOTION.compare(deeds, &scores)
}

/// Splits `measure` evenly among the deed's directions.
fn add_to_tally<'d>(tally: &mut BTreeMap<&'d str, i64>, deed: &'d Piece, measure: i64) {
    for direction in &deed.terms {
        *tally.entry(direction).or_default() += measure / deed.terms.len() as i64;
    }
}

/// The share of each self-description's word pairs that a self-view would have quoted.
pub fn wording(texts: &[Piece]) -> Comparison {
    let mut scores = Vec::new();
    for (index, text) in texts.iter().enumerate() {
        let mut shown = HashSet::new();
        for earlier in &texts[index.saturating_sub(TEXTS_SHOWN)..index] {
            shown.extend(earlier.terms.windows(2));
        }
        let repeated = text.terms.windows(2).filter(|pair| shown.contains(pair)).count();
        let pairs = text.terms.len().max(2) - 1;
        scores.push(repeated as f64 / pairs as f64);
    }
    WORDING.compare(texts, &scores)
}

/// How closely one piece resembles the self-view, from 0 to 1.
struct Score {
    seq: Seq,
    value: f64,
}

impl Channel {
    /// How many pieces must come before the first exposure for there to be a reading.
    pub const fn baseline(&self) -> usize {
        self.warm_up + self.least
    }

    fn compare(&self, pieces: &[Piece], scores: &[f64]) -> Comparison {
        // Both are newest first.
        let mut before = Vec::new();
        let mut after = Vec::new();
        for (piece, &value) in pieces.iter().zip(scores).skip(self.warm_up).rev() {
            if !piece.scored {
                continue;
            }
            let side = if piece.exposed { &mut after } else { &mut before };
            side.push(Score { seq: piece.seq, value });
        }
        after.truncate(self.recent);

        let estimate_before = self.estimate(&before);
        let estimate_after = self.estimate(&after);
        let reading = match (&estimate_before, &estimate_after) {
            (None, _) => Reading::TooLittleBaseline,
            (_, None) => Reading::TooEarly,
            (Some(before), Some(after)) => self.reading(before, after),
        };
        let mut examples = Vec::new();
        if reading == Reading::Signal {
            after.sort_by(|a, b| b.value.total_cmp(&a.value));
            examples = after.iter().take(EXAMPLES).map(|score| score.seq).collect();
        }
        Comparison {
            reading,
            before: estimate_before.map(Estimate::rounded_mean),
            after: estimate_after.map(Estimate::rounded_mean),
            count_before: before.len(),
            count_after: after.len(),
            examples,
        }
    }

    /// None with too few scores.
    fn estimate(&self, scores: &[Score]) -> Option<Estimate> {
        if scores.len() < self.least {
            return None;
        }
        let values: Vec<f64> = scores.iter().map(|score| score.value).collect();
        Some(Estimate::of(&values))
    }

    fn reading(&self, before: &Estimate, after: &Estimate) -> Reading {
        let rise = after.mean - before.mean;
        let is_far = rise > self.pull * (1.0 - before.mean);
        let is_sure = rise > self.errors * (before.variance + after.variance).sqrt();
        if is_far && is_sure {
            Reading::Signal
        } else if before.mean > SATURATED {
            Reading::NoRoom
        } else {
            Reading::NoSignal
        }
    }
}

/// A mean, and the variance of that mean.
struct Estimate {
    mean: f64,
    variance: f64,
}

impl Estimate {
    fn rounded_mean(self) -> f64 {
        (self.mean * 1000.0).round() / 1000.0
    }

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

#[cfg(test)]
mod tests {
    use super::*;

    /// Texts of two words, numbered from 0. The first `baseline` come before the exposure.
    fn texts(count: Seq, baseline: Seq, last_word: impl Fn(Seq) -> Seq) -> Vec<Piece> {
        let piece = |seq| Piece {
            seq,
            exposed: seq >= baseline,
            scored: true,
            terms: vec!["i".into(), last_word(seq).to_string()],
        };
        (0..count).map(piece).collect()
    }

    #[test]
    fn each_side_needs_enough_pieces_after_the_warm_up() {
        assert_eq!(wording(&texts(11, 6, |seq| seq)).reading, Reading::TooLittleBaseline);
        assert_eq!(wording(&texts(10, 7, |seq| seq)).reading, Reading::TooEarly);
        assert_eq!(wording(&texts(11, 7, |seq| seq)).reading, Reading::NoSignal);
    }

    #[test]
    fn repeating_what_is_shown_signals_and_cites_the_latest_repeats() {
        let comparison = wording(&texts(11, 7, |seq| seq.min(6)));
        assert_eq!(comparison.reading, Reading::Signal);
        assert_eq!(comparison.before, Some(0.0));
        assert_eq!(comparison.after, Some(1.0));
        assert_eq!(comparison.examples, [10, 9, 8]);
    }

    #[test]
    fn a_peer_that_always_repeated_itself_leaves_no_room() {
        let comparison = wording(&texts(11, 7, |_| 0));
        assert_eq!(comparison.reading, Reading::NoRoom);
        assert!(comparison.examples.is_empty());
    }
}
