//! Takes a tool's arguments as models really send them. A value that can mean only one thing in
//! its place is given the type that the schema asks for. Any other is left for the operation to refuse.

use serde_json::Value;

pub fn fit(value: &mut Value, schema: &Value) {
    if let Some(wanted) = schema["type"].as_str()
        && let Some(converted) = convert(value, wanted)
    {
        *value = converted;
    }
    match value {
        Value::Array(items) => {
            for item in items {
                fit(item, &schema["items"]);
            }
        }
        Value::Object(fields) => {
            let properties = &schema["properties"];
            // Models send null for an argument that they leave out.
            fields.retain(|name, field| !field.is_null() || properties[name].is_null());
            for (name, field) in fields {
                fit(field, &properties[name]);
            }
        }
        _ => {}
    }
}

fn convert(value: &Value, wanted: &str) -> Option<Value> {
    match (wanted, value) {
        ("string", Value::Number(number)) => Some(number.to_string().into()),
        // The self-view cites an event as #10.
        ("integer", Value::String(text)) => whole_number(text.trim().trim_start_matches('#')),
        ("integer", Value::Number(number)) => whole_number(&number.to_string()),
        ("number", Value::String(text)) => parsed(text).filter(Value::is_number),
        ("boolean", Value::String(text)) => parsed(&text.to_lowercase()).filter(Value::is_boolean),
        ("array", Value::String(text)) => parsed(text).filter(Value::is_array),
        ("object", Value::String(text)) => parsed(text).filter(Value::is_object),
        _ => None,
    }
}

fn whole_number(text: &str) -> Option<Value> {
    let number: i64 = text.strip_suffix(".0").unwrap_or(text).parse().ok()?;
    Some(number.into())
}

fn parsed(text: &str) -> Option<Value> {
    serde_json::from_str(text).ok()
}
