//! Work in a file: pieces as a person lists them, or measurements as a receipt holds them.

use std::path::Path;

use serde_json::Value;

use crate::field::Field;
use crate::{Error, Measure, Measurements, Piece, Result};

const COMPONENTS: [&str; 3] = ["evidence", "standing", "scope"];

impl Measurements {
    pub fn parse(path: &Path, text: &str) -> Result<Self> {
        let not_json = |source| Error::Json { path: path.to_owned(), source };
        let json = Value::Object(serde_json::from_str(text).map_err(not_json)?);
        let root = Field::root(path, &json);
        let receipt = root.get("data");
        if receipt.is_missing() {
            let pieces = root.get("pieces").items()?;
            return Ok(Self::of(&pieces.iter().map(read_piece).collect::<Result<Vec<_>>>()?));
        }
        let measured = receipt.get("result").get("measurements");
        let [evidence, standing, scope] = read_components(&measured, read_measure)?;
        Ok(Self { evidence, standing, scope })
    }
}

fn read_components<T>(
    field: &Field<'_>,
    read: fn(&Field<'_>) -> Result<T>,
) -> Result<[Option<T>; 3]> {
    if let Some(stray) = field.keys()?.find(|key| !COMPONENTS.contains(&key.as_str())) {
        return Err(field.get(stray).fault("is not evidence, standing or scope"));
    }
    let [evidence, standing, scope] = COMPONENTS.map(|name| field.get(name).optional(read));
    Ok([evidence?, standing?, scope?])
}

fn read_piece(field: &Field<'_>) -> Result<Piece> {
    let [evidence, standing, scope] = read_components(field, |share| share.number(0.0..=1.0))?;
    Ok(Piece { evidence, standing, scope })
}

fn read_measure(field: &Field<'_>) -> Result<Measure> {
    let pieces = field.get("pieces").number(1.0..=u32::MAX.into())? as usize;
    Ok(Measure { share: field.get("share").number(0.0..=1.0)?, pieces })
}
