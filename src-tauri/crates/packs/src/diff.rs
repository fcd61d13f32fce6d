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
            let by_id = self.axes.iter().enumerate().map(|(index, axis)| {
                let mut fields = axes[index].as_object().cloned().unwrap_or_default();
                fields.shift_remove("axis_id");
                (axis.id.clone(), Value::Object(fields))
            });
            *axes = Value::Object(by_id.collect());
        }
        Value::Object(fields)
    }
}

fn compare(path: &[&str], before: Option<&Value>, after: Option<&Value>, out: &mut Vec<Change>) {
    let (old, new) = (before.and_then(Value::as_object), after.and_then(Value::as_object));
    let removed = keys(old).filter(|key| !new.is_some_and(|new| new.contains_key(*key)));
    let keys: Vec<_> = keys(new).chain(removed).collect();
    if !keys.is_empty() && [before, after].into_iter().flatten().all(Value::is_object) {
        for key in keys {
            let [before, after] = [old, new].map(|fields| fields?.get(key));
            compare(&[path, &[key.as_str()]].concat(), before, after, out);
        }
    } else if before != after {
        let [before, after] = [before, after].map(|value| value.map(Value::to_string));
        out.push(Change { field: path.join("."), before, after });
    }
}

fn keys(fields: Option<&Map<String, Value>>) -> impl Iterator<Item = &String> {
    fields.into_iter().flat_map(Map::keys)
}
