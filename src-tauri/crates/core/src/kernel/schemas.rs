//! JSON Schemas of the operations, generated from their Rust types.

use schemars::generate::SchemaSettings;
use schemars::transform::{RecursiveTransform, Transform};
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde_json::{Map, Value, json};

use super::{Error, OperationInfo, Product, Receipt};

fn requests() -> SchemaGenerator {
    SchemaSettings::draft2020_12().for_deserialize().into_generator()
}

fn answers() -> SchemaGenerator {
    SchemaSettings::draft2020_12().for_serialize().into_generator()
}

fn standalone(
    mut generator: SchemaGenerator,
    describe: impl FnOnce(&mut SchemaGenerator) -> Schema,
) -> Schema {
    let mut schema = describe(&mut generator);
    schema.insert("$schema".into(), json!(generator.settings().meta_schema));
    if !generator.definitions().is_empty() {
        schema.insert("$defs".into(), generator.take_definitions(true).into());
    }
    schema
}

pub fn request(operation: &OperationInfo) -> Schema {
    standalone(requests(), operation.request_schema)
}

/// A request for a model to fill in. Some models' APIs take neither references nor unions, so
/// everything is inlined, an optional field is simply not required, and choices are one `enum`.
/// Of a value with several forms only the fullest is offered, though all are taken.
pub fn plain_request(operation: &OperationInfo) -> Schema {
    let settings = SchemaSettings::draft2020_12().for_deserialize();
    let mut generator =
        settings.with(|settings| settings.inline_subschemas = true).into_generator();
    let mut schema = (operation.request_schema)(&mut generator);
    RecursiveTransform(flatten_union).transform(&mut schema);
    schema.ensure_object().entry("properties").or_insert(json!({}));
    schema
}

/// A receipt's schema without the formats of Rust's numbers, which validators warn of.
pub fn plain_receipt(operation: &OperationInfo) -> Schema {
    let mut schema = receipt(operation);
    RecursiveTransform(remove_format).transform(&mut schema);
    schema
}

fn remove_format(schema: &mut Schema) {
    schema.remove("format");
}

fn flatten_union(schema: &mut Schema) {
    let Some(schema) = schema.as_object_mut() else { return };
    schema.retain(|key, value| key != "format" && !value.is_null());
    if let Some(Value::Array(types)) = schema.get("type")
        && let [only, null] = types.as_slice()
        && null == "null"
    {
        schema["type"] = only.clone();
    }
    while let Some(Value::Array(options)) = schema.shift_remove("anyOf") {
        let fullest = options.iter().find(|option| option["type"] == "object").or(options.first());
        let Some(Value::Object(fullest)) = fullest else { continue };
        for (key, value) in fullest {
            schema.entry(key).or_insert(value.clone());
        }
    }
    if let Some(Value::Array(choices)) = schema.get("oneOf").cloned()
        && choices.iter().all(|choice| choice["type"] == "string")
    {
        let mut names = Vec::new();
        for choice in &choices {
            match choice["enum"].as_array() {
                Some(several) => names.extend_from_slice(several),
                None => names.push(choice["const"].clone()),
            }
        }
        schema.shift_remove("oneOf");
        schema.insert("type".into(), json!("string"));
        schema.insert("enum".into(), names.into());
    }
    if let Some(Value::Array(names)) = schema.get_mut("enum") {
        names.retain(|name| !name.is_null());
    }
}

pub fn receipt(operation: &OperationInfo) -> Schema {
    standalone(answers(), |generator| {
        let mut envelope = Receipt::<()>::json_schema(generator).to_value();
        envelope["properties"]["schema"]["const"] = receipt_name(operation.name).into();
        envelope["properties"]["data"] = (operation.data_schema)(generator).into();
        envelope.try_into().expect("it is still an object")
    })
}

pub(crate) fn receipt_name(operation: &str) -> String {
    format!("wakeline.{operation}/v1")
}

/// The schema of a file that people write.
pub fn input(describe: impl FnOnce(&mut SchemaGenerator) -> Schema) -> Schema {
    standalone(requests(), describe)
}

/// The schema of an answer that is no operation's receipt.
pub fn output(describe: impl FnOnce(&mut SchemaGenerator) -> Schema) -> Schema {
    standalone(answers(), describe)
}

/// The schemas of an error, and of each request and receipt, by file name.
pub fn files(product: &Product) -> Vec<(String, Schema)> {
    let mut files = vec![("error.json".to_owned(), output(Error::json_schema))];
    for operation in product.operations() {
        files.push((format!("{}.request.json", operation.name), request(&operation)));
        files.push((format!("{}.receipt.json", operation.name), receipt(&operation)));
    }
    files
}

/// One schema of every operation's `request` and `data`, from which the UI's types are made.
pub fn bundle(product: &Product) -> Value {
    let mut requests = requests();
    let mut answers = answers();
    let mut described = Map::new();
    for operation in product.operations() {
        let mut parts = Map::new();
        parts.insert("request".into(), (operation.request_schema)(&mut requests).into());
        parts.insert("data".into(), (operation.data_schema)(&mut answers).into());
        described.insert(operation.name.to_owned(), object_requiring(parts));
    }
    let mut definitions = requests.take_definitions(true);
    definitions.extend(answers.take_definitions(true));
    definitions.sort_keys();
    let mut bundle = object_requiring(described);
    bundle["title"] = "Operations".into();
    bundle["$defs"] = definitions.into();
    bundle
}

fn object_requiring(properties: Map<String, Value>) -> Value {
    let required: Vec<&String> = properties.keys().collect();
    json!({"type": "object", "required": required, "properties": properties})
}
