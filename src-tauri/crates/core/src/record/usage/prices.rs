//! What tokens cost: a dated table of list prices, and the operator's own beside it.

use std::collections::{BTreeMap, HashMap};
use std::sync::LazyLock;

use super::Tally;
use crate::kernel::prelude::*;
use crate::record::engines;

/// The sizes of request above which some models cost more. The sums are kept apart by these, so a
/// change needs new views.
const BANDS: [i64; 3] = [100_000, 200_000, 272_000];

static LIST: LazyLock<List> = LazyLock::new(|| {
    toml_edit::de::from_str(include_str!("prices.toml")).expect("the built-in prices are valid")
});

#[derive(Deserialize)]
struct List {
    date: String,
    source: String,
    prices: BTreeMap<String, Price>,
}

/// US dollars for a million tokens. A cache rate that is left out is that of plain input.
#[derive(Clone, Deserialize)]
struct Price {
    input: f64,
    output: f64,
    cache_read: Option<f64>,
    cache_write: Option<f64>,
    cache_write_hour: Option<f64>,
    /// How many times as much the faster tier costs.
    fast: Option<f64>,
    /// A request of more tokens than this has the rates of `long`.
    long_above: Option<i64>,
    long: Option<Box<Price>>,
}

impl Price {
    fn check(&self) -> Result<()> {
        let optional = [self.cache_read, self.cache_write, self.cache_write_hour, self.fast];
        let mut rates = optional.into_iter().flatten().chain([self.input, self.output]);
        if rates.any(|rate| rate < 0.0) {
            return Err(Code::Invalid.because("a price is negative"));
        }
        match (&self.long, self.long_above) {
            (None, None) => Ok(()),
            (Some(long), Some(above)) if BANDS.contains(&above) => long.check(),
            _ => Err(Code::Invalid.because(format!("`long` needs `long_above`, one of {BANDS:?}"))),
        }
    }

    fn of(&self, tally: &Tally) -> Option<f64> {
        let rates = match (&self.long, self.long_above) {
            (Some(long), Some(above)) if tally.band >= above => long.as_ref(),
            _ => self,
        };
        let multiple = if tally.fast { self.fast? } else { 1.0 };
        let cache_write = rates.cache_write.unwrap_or(rates.input);
        let millionths = tally.input as f64 * rates.input
            + tally.cache_read as f64 * rates.cache_read.unwrap_or(rates.input)
            + (tally.cache_write - tally.cache_write_hour) as f64 * cache_write
            + tally.cache_write_hour as f64 * rates.cache_write_hour.unwrap_or(cache_write)
            + tally.output as f64 * rates.output;
        Some(multiple * millionths / 1e6)
    }
}

/// `[prices.MODEL]` in the config. Each replaces that model's whole price.
#[derive(Default, Deserialize)]
pub(super) struct OwnPrices(BTreeMap<String, Price>);

impl Setting for OwnPrices {
    const KEY: &str = "prices";

    fn check(&self) -> Result<()> {
        for (model, price) in &self.0 {
            price.check().map_err(|error| error.within(model))?;
        }
        Ok(())
    }
}

pub(super) fn band_of(prompt: i64) -> i64 {
    BANDS.into_iter().rfind(|band| prompt > *band).unwrap_or(0)
}

/// The prices in effect.
pub struct Prices {
    by_engine_key: HashMap<String, Price>,
    /// Working out a model's key costs far more than pricing a tally.
    key_of_model: HashMap<String, String>,
}

impl Prices {
    pub fn load(call: &Call) -> Result<Prices> {
        Ok(Prices::with(&call.setting()?))
    }

    fn with(own: &OwnPrices) -> Prices {
        let mut by_engine_key = HashMap::new();
        for (model, price) in LIST.prices.iter().chain(&own.0) {
            by_engine_key.insert(engines::key(model), price.clone());
        }
        Prices { by_engine_key, key_of_model: HashMap::new() }
    }

    /// When the list prices were taken.
    pub fn date() -> &'static str {
        &LIST.date
    }

    pub fn source() -> &'static str {
        &LIST.source
    }

    /// In US dollars. `None` if the model, or its faster tier, has no price.
    pub fn cost(&mut self, tally: &Tally) -> Option<f64> {
        let model = tally.model.as_ref()?;
        let key = self.key_of_model.entry(model.clone()).or_insert_with(|| engines::key(model));
        self.by_engine_key.get(key.as_str())?.of(tally)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_listed_price_is_valid_and_under_a_key_of_its_own() {
        OwnPrices(LIST.prices.clone()).check().unwrap();
        assert_eq!(Prices::with(&OwnPrices::default()).by_engine_key.len(), LIST.prices.len());
    }

    #[test]
    fn a_band_begins_above_its_size() {
        assert_eq!(band_of(100_000), 0);
        assert_eq!(band_of(200_000), 100_000);
        assert_eq!(band_of(272_001), 272_000);
    }
}
