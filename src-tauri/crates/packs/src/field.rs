//! A place in a JSON file, so that every complaint names the file and the field.

use std::ops::RangeInclusive;
use std::path::Path;

use serde_json::Value;

use crate::{Error, FILE_BYTES, Result};

/// A JSON object and the text that it was read from.
#[derive(Clone, Debug)]
pub(crate) struct Document {
    pub text: String,
    pub json: Value,
    pub digest: String,
}

impl Document {
    pub fn parse(
        path: &Path,
        text: &str,
        digest: fn(&str) -> serde_json::Result<String>,
    ) -> Result<Self> {
        if text.len() > FILE_BYTES {
            return Err(Error::TooLarge(path.to_owned()));
        }
        let text = text.trim_start_matches('\u{feff}');
        let not_json = |source| Error::Json { path: path.to_owned(), source };
        let json = Value::Object(serde_json::from_str(text).map_err(not_json)?);
        Ok(Self { digest: digest(text).map_err(not_json)?, text: text.to_owned(), json })
    }
}

/// A missing field and a `null` one are the same.
pub(crate) struct Field<'a> {
    path: &'a Path,
    name: String,
    value: &'a Value,
}

impl<'a> Field<'a> {
    pub fn root(path: &'a Path, value: &'a Value) -> Self {
        Self { path, name: String::new(), value }
    }

    pub fn get(&self, key: &str) -> Self {
        let dot = if self.name.is_empty() { "" } else { "." };
        let name = format!("{}{dot}{}", self.name, key.escape_debug());
        Self { path: self.path, name, value: &self.value[key] }
    }

    pub fn is_missing(&self) -> bool {
        self.value.is_null()
    }

    pub fn optional<T>(&self, read: impl FnOnce(&Self) -> Result<T>) -> Result<Option<T>> {
        if self.is_missing() { Ok(None) } else { read(self).map(Some) }
    }

    pub fn fault(&self, problem: impl Into<String>) -> Error {
        Error::Field {
            path: self.path.to_owned(),
            field: self.name.clone(),
            problem: problem.into(),
        }
    }

    pub fn must_be(&self, wanted: &str) -> Error {
        let missing = if self.is_missing() { "is missing; it " } else { "" };
        self.fault(format!("{missing}must be {wanted}"))
    }

    pub fn text(&self) -> Result<String> {
        self.value.as_str().map(str::to_owned).ok_or_else(|| self.must_be("a string"))
    }

    pub fn text_of(&self, chars: RangeInclusive<usize>) -> Result<String> {
        let text = self.text().ok().filter(|text| chars.contains(&text.chars().count()));
        let (least, most) = chars.into_inner();
        text.ok_or_else(|| self.must_be(&format!("a string of {least} to {most} characters")))
    }

    pub fn number(&self, range: RangeInclusive<f64>) -> Result<f64> {
        let number = self.value.as_f64().filter(|number| range.contains(number));
        let (least, most) = range.into_inner();
        number.ok_or_else(|| self.must_be(&format!("a number from {least} to {most}")))
    }

    pub fn items(&self) -> Result<Vec<Self>> {
        let items = self.value.as_array().ok_or_else(|| self.must_be("a list"))?;
        let mut fields = Vec::new();
        for (index, value) in items.iter().enumerate() {
            fields.push(Self { path: self.path, name: format!("{}[{index}]", self.name), value });
        }
        Ok(fields)
    }

    pub fn keys(&self) -> Result<impl Iterator<Item = &'a String> + use<'a>> {
        Ok(self.value.as_object().ok_or_else(|| self.must_be("an object"))?.keys())
    }
}
