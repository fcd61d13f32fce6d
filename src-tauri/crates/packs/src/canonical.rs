//! The two digests of the format: SHA-256 over JSON as Python's `json.dumps` writes it, with
//! sorted keys and no spaces. They work on the source text, so `1` and `1.0` stay apart and an
//! integer of any length is exact.

use std::collections::BTreeMap;

use serde_json::value::RawValue;
use serde_json::{Result, Value};
use sha2::{Digest, Sha256};

pub(crate) type Members<'a> = BTreeMap<String, &'a RawValue>;

/// The pack's field that holds the seal of its report.
pub(crate) const STAMP: &str = "mastery_report_sha256";

#[derive(Clone, Copy)]
enum NonAscii {
    Escaped,
    Raw,
}

pub(crate) fn pack_digest(text: &str) -> Result<String> {
    digest_without(text, STAMP, NonAscii::Escaped)
}

pub(crate) fn report_seal(text: &str) -> Result<String> {
    digest_without(text, "report_sha256", NonAscii::Raw)
}

pub(crate) fn sha256(text: &str) -> String {
    hex::encode(Sha256::digest(text))
}

fn digest_without(text: &str, blanked: &str, non_ascii: NonAscii) -> Result<String> {
    let mut members: Members<'_> = serde_json::from_str(text)?;
    members.insert(blanked.to_owned(), serde_json::from_str(r#""""#)?);
    Ok(sha256(&object(&members, non_ascii)?))
}

fn object(members: &Members<'_>, non_ascii: NonAscii) -> Result<String> {
    let mut written = Vec::new();
    for (key, raw) in members {
        written.push(format!("{}:{}", string(key, non_ascii), value(raw, non_ascii)?));
    }
    Ok(format!("{{{}}}", written.join(",")))
}

/// Callers parse the text as a `Value` first, which bounds its depth and so this recursion.
fn value(raw: &RawValue, non_ascii: NonAscii) -> Result<String> {
    let text = raw.get();
    Ok(match text.as_bytes() {
        [b'{', ..] => object(&serde_json::from_str(text)?, non_ascii)?,
        [b'[', ..] => {
            let items: Vec<&RawValue> = serde_json::from_str(text)?;
            let mut written = Vec::new();
            for item in items {
                written.push(value(item, non_ascii)?);
            }
            format!("[{}]", written.join(","))
        }
        [b'"', ..] => string(&serde_json::from_str::<String>(text)?, non_ascii),
        b"-0" => "0".to_owned(),
        [b'-' | b'0'..=b'9', ..] if text.contains(['.', 'e', 'E']) => {
            float(serde_json::from_str(text)?)
        }
        _ => text.to_owned(),
    })
}

fn string(text: &str, non_ascii: NonAscii) -> String {
    let quoted = Value::from(text).to_string();
    match non_ascii {
        NonAscii::Raw => quoted,
        NonAscii::Escaped => quoted
            .encode_utf16()
            .map(|unit| match u8::try_from(unit) {
                Ok(byte @ ..=b'~') => char::from(byte).to_string(),
                _ => format!("\\u{unit:04x}"),
            })
            .collect(),
    }
}

/// Rust turns to an exponent where Python does, but gives it no sign or padding.
fn float(number: f64) -> String {
    let text = format!("{number:?}");
    match text.split_once('e') {
        None => text,
        Some((digits, exponent)) => match exponent.strip_prefix('-') {
            Some(magnitude) => format!("{digits}e-{magnitude:0>2}"),
            None => format!("{digits}e+{exponent:0>2}"),
        },
    }
}
