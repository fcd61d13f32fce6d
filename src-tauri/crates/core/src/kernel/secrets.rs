//! Masks the secrets in an event's body before it is stored.

use std::borrow::Cow;

use serde_json::Value;

/// In [`Kind::PLACES`](super::Kind::PLACES), for a body that holds nothing but places.
pub const EVERY_FIELD: &str = "*";

/// A text as it is stored, unless its field is one of its kind's places.
pub fn mask_secrets(text: &str) -> String {
    wakeline_secrets::mask(text).into_owned()
}

/// A path, branch or handle as it is stored.
pub fn mask_place(name: &str) -> String {
    wakeline_secrets::mask_name(name).into_owned()
}

/// The body with its strings masked, or `None` if it holds no secret.
pub(super) fn mask_json(json: &str, places: &[&str]) -> Option<String> {
    let mut body = serde_json::from_str(json).expect("a body was serialised a moment ago");
    if mask_strings(&mut body, places, places.contains(&EVERY_FIELD)) {
        Some(body.to_string())
    } else {
        None
    }
}

/// Says whether it masked anything.
fn mask_strings(value: &mut Value, places: &[&str], is_place: bool) -> bool {
    let mut has_masked = false;
    match value {
        Value::String(text) => {
            let mask = if is_place { wakeline_secrets::mask_name } else { wakeline_secrets::mask };
            if let Cow::Owned(masked) = mask(text) {
                *text = masked;
                has_masked = true;
            }
        }
        Value::Array(items) => {
            for item in items {
                has_masked |= mask_strings(item, places, is_place);
            }
        }
        Value::Object(fields) => {
            for (name, field) in fields {
                let is_place = is_place || places.contains(&name.as_str());
                has_masked |= mask_strings(field, places, is_place);
            }
        }
        _ => {}
    }
    has_masked
}
