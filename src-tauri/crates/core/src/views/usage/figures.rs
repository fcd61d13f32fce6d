//! Adds tallies up, and keeps what has no price apart from what is free.

use std::collections::HashSet;

use crate::kernel::prelude::*;
use crate::record::usage::Tally;

/// The four counts of tokens do not overlap.
#[derive(Clone, Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct UsageFigures {
    pub input: i64,
    pub cache_read: i64,
    pub cache_write: i64,
    /// With reasoning.
    pub output: i64,
    /// An estimate in US dollars, of the tokens that have a price. Null if none has.
    pub cost: Option<f64>,
    /// The tokens that `cost` leaves out.
    pub unpriced_tokens: i64,
    /// The agents' sessions that used them.
    pub runs: usize,
}

impl UsageFigures {
    pub fn tokens(&self) -> i64 {
        self.input + self.cache_read + self.cache_write + self.output
    }
}

#[derive(Default)]
pub struct Sum<'t> {
    figures: UsageFigures,
    sessions: HashSet<&'t str>,
}

impl<'t> Sum<'t> {
    pub fn add(&mut self, tally: &'t Tally, cost: Option<f64>) {
        let figures = &mut self.figures;
        let before = figures.tokens();
        figures.input += tally.input;
        figures.cache_read += tally.cache_read;
        figures.cache_write += tally.cache_write;
        figures.output += tally.output;
        match cost {
            Some(cost) => figures.cost = Some(figures.cost.unwrap_or(0.0) + cost),
            None => figures.unpriced_tokens += figures.tokens() - before,
        }
        self.sessions.insert(&tally.session);
    }

    pub fn figures(self) -> UsageFigures {
        // To a billionth of a dollar, so that the order of adding does not show.
        let cost = self.figures.cost.map(|cost| (cost * 1e9).round() / 1e9);
        UsageFigures { cost, runs: self.sessions.len(), ..self.figures }
    }
}
