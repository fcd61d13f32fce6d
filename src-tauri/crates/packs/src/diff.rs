//! What would change if one pack took the place of another.

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Map, Value};

use crate::Pack;
use crate::canonical::STAMP;

/// One field that differs. The values are JSON text, and null where the field is absent.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[schemars(rename = "PackChange")]
pub struct Change {
    pub field: String,
    pub before: Option<String>,
    pub after: Option<String>,
}

impl Pack {
    /// Every difference from `before`, unknown fields included. With none, every field is new.
    pub fn changes_from(&self, before: Option<&Self>) -> Vec<Change> {
        let mut changes = Vec::new();
        let before = before.map(Self::comparable);
        compare(&[], before.as_ref(), Some(&self.comparable()), &mut changes);
        changes
    }

    /// Axes are keyed by id, so that adding one does not show as a change to all after it.
    fn comparable(&self) -> Value {
        let mut fields = self.document.json.as_object().cloned().unwrap_or_default();
        fields.shift_remove(STAMP);
        if let Some(axes) = fields.get_mut("value_axes") {
            let mut by_id = Map::new();
            for (index, axis) in self.axes.iter().enumerate() {
                let mut fields = axes[index].as_object().cloned().unwrap_or_default();
                fields.shift_remove("axis_id");
                by_id.insert(axis.id.clone(), Value::Object(fields));
            }
            *axes = Value::Object(by_id);
        }
        Value::Object(fields)
    }
}

fn compare(path: &[&str], before: Option<&Value>, after: Option<&Value>, out: &mut Vec<Change>) {
    let old = before.and_then(Value::as_object);
    let new = after.and_then(Value::as_object);
    let mut all_keys: Vec<&String> = keys(new).collect();
    for key in keys(old) {
        if !new.is_some_and(|new| new.contains_key(key)) {
            all_keys.push(key);
        }
    }
    let only_objects = before.is_none_or(Value::is_object) && after.is_none_or(Value::is_object);
    if only_objects && !all_keys.is_empty() {
        for key in all_keys {
            let before = old.and_then(|fields| fields.get(key));
            let after = new.and_then(|fields| fields.get(key));
            compare(&[path, &[key.as_str()]].concat(), before, after, out);
        }
    } else if before != after {
        out.push(Change {
            field: path.join("."),
            before: before.map(Value::to_string),
            after: after.map(Value::to_string),
        });
    }
}

fn keys(fields: Option<&Map<String, Value>>) -> impl Iterator<Item = &String> {
    fields.into_iter().flat_map(Map::keys)
}
