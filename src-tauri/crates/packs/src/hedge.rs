//! The phrases with which a pack qualifies work that scored low.

use std::collections::BTreeMap;

use crate::field::Field;
use crate::{Pack, Result, Score};

/// Every array here has one entry for each band: strong, soft, qualifier.
const CEILINGS: [&str; 3] =
    ["hedge_threshold_strong", "hedge_threshold_soft", "qualified_band_high"];
const PREFERRED: [&str; 3] =
    ["preferred_hedge_strong", "preferred_hedge_soft", "preferred_qualifier"];
const PER_AXIS: [&str; 3] = ["strong", "soft", "qualifier"];

#[derive(Clone, Debug, Default)]
pub(crate) struct Hedges {
    ceilings: [Option<f64>; 3],
    /// How many bands are in use, from the strongest. `claim_strength` sets it.
    bands: usize,
    preferred: [Option<String>; 3],
    by_axis: BTreeMap<String, [Option<String>; 3]>,
}

impl Hedges {
    pub fn read(field: &Field<'_>) -> Result<Self> {
        let _must_be_an_object = field.keys()?;
        let strength = field.get("claim_strength");
        let bands = match strength.optional(Field::text)?.as_deref() {
            Some("affirmative") => 1,
            Some("balanced") | None => 2,
            Some("qualified") => 3,
            Some(_) => return Err(strength.must_be("balanced, qualified or affirmative")),
        };
        Ok(Self {
            ceilings: read_ceilings(field)?,
            bands,
            preferred: read_bands(field, PREFERRED, |name| name.optional(read_phrase))?,
            by_axis: field.get("axis_hedges").optional(read_axis_hedges)?.unwrap_or_default(),
        })
    }
}

impl Pack {
    /// The phrase to put before work with this score: that of the axis it strays from most, or
    /// else the pack's general one.
    pub fn hedge(&self, score: &Score) -> Option<&str> {
        let Hedges { ceilings, bands, preferred, by_axis } = &self.hedges;
        let value = score.score?;
        let band = ceilings[..*bands].iter().position(|top| top.is_some_and(|top| value < top))?;
        let of_axis = score.deviation_axes.iter().find_map(|axis| by_axis.get(axis));
        of_axis.unwrap_or(preferred)[band].as_deref()
    }
}

fn read_bands<T>(
    field: &Field<'_>,
    names: [&str; 3],
    read: impl Fn(&Field<'_>) -> Result<Option<T>>,
) -> Result<[Option<T>; 3]> {
    let [strong, soft, qualifier] = names.map(|name| read(&field.get(name)));
    Ok([strong?, soft?, qualifier?])
}

fn read_phrase(field: &Field<'_>) -> Result<String> {
    field.text_of(1..=64)
}

fn read_ceilings(field: &Field<'_>) -> Result<[Option<f64>; 3]> {
    let ceilings = read_bands(field, CEILINGS, |top| top.optional(|top| top.number(0.0..=1.0)))?;
    // Each ceiling that is given must be at most the next one that is.
    let mut previous: Option<(&str, f64)> = None;
    for (name, ceiling) in CEILINGS.into_iter().zip(ceilings) {
        let Some(ceiling) = ceiling else { continue };
        if let Some((lower_name, lower)) = previous
            && lower > ceiling
        {
            return Err(field.get(lower_name).must_be(&format!("at most {name}")));
        }
        previous = Some((name, ceiling));
    }
    Ok(ceilings)
}

fn read_axis_hedges(field: &Field<'_>) -> Result<BTreeMap<String, [Option<String>; 3]>> {
    let mut by_axis = BTreeMap::new();
    for axis in field.keys()? {
        let phrases = read_bands(&field.get(axis), PER_AXIS, |band| read_phrase(band).map(Some))?;
        by_axis.insert(axis.clone(), phrases);
    }
    Ok(by_axis)
}
