use std::path::PathBuf;

use serde_json::{Map, Value};
use toml_edit::{DocumentMut, Item, Key, Table, TableLike};
use wakeline_host::{FileMode, replace_file};

use super::operator_name;
use crate::kernel::Config;
use crate::kernel::prelude::*;

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ConfigData {
    pub path: PathBuf,
    pub operator: String,
    pub values: Map<String, Value>,
    /// Keys that this build does not know. They have no effect.
    pub unknown_keys: Vec<String>,
}

fn describe(reader: &Reader, config: &Config) -> Result<ConfigData> {
    let mut values = config.values.clone();
    let endpoints = values.get_mut("endpoints").and_then(Value::as_array_mut).into_iter().flatten();
    endpoints
        .filter_map(|endpoint| endpoint.get_mut("key"))
        .for_each(|key| *key = "[masked]".into());
    Ok(ConfigData {
        path: config.path.clone(),
        operator: operator_name(reader, config)?,
        values,
        unknown_keys: config.unknown_keys()?,
    })
}

/// Show the configuration
#[derive(Args, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ShowConfig {}

impl Operation for ShowConfig {
    const NAME: &str = "config.show";
    const ACCESS: Access = Access::Operator;
    const EXAMPLE: &str = "config show";
    type Data = ConfigData;

    fn run(self, call: &Call) -> Result<ConfigData> {
        call.read(|reader| describe(reader, &*call.config()?))
    }
}

/// Set one key of config.toml, keeping the rest of the file as it is
#[derive(Args, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SetConfig {
    /// A dotted TOML key. Quote a part that holds a dot or a space
    pub key: String,
    /// JSON, or else plain text. null removes the key
    #[arg(value_parser = json_or_text)]
    pub value: Value,
}

fn json_or_text(text: &str) -> Result<Value, std::convert::Infallible> {
    Ok(serde_json::from_str(text).unwrap_or_else(|_| text.into()))
}

impl Operation for SetConfig {
    const NAME: &str = "config.set";
    const ACCESS: Access = Access::Operator;
    const EXAMPLE: &str = "config set directions.docs '[\"docs/**\", \"*.md\"]'";
    type Data = ConfigData;

    fn run(self, call: &Call) -> Result<ConfigData> {
        // The write lock keeps two edits from losing each other.
        call.write(|writer| {
            let before = Config::load(call.app.home())?;
            let after = Config::parse(before.path.clone(), self.applied_to(&before.text)?)?;
            let known_before = before.unknown_keys()?;
            if let Some(key) =
                after.unknown_keys()?.into_iter().find(|key| !known_before.contains(key))
            {
                return Err(Code::Invalid.because(format!("the key {key:?} is not known")));
            }
            save(&after)?;
            describe(writer, &after)
        })
    }
}

impl SetConfig {
    fn applied_to(&self, text: &str) -> Result<String> {
        let invalid = |cause: &dyn std::fmt::Display| {
            Code::Invalid.because(cause.to_string()).within(&self.key)
        };
        let mut document: DocumentMut = text.parse().map_err(|cause| invalid(&cause))?;
        let mut path = Key::parse(&self.key).map_err(|cause| invalid(&cause.message()))?;
        let last = path.pop().ok_or_else(|| invalid(&"the key is empty"))?;
        let mut table: &mut dyn TableLike = document.as_table_mut();
        for key in &path {
            let mut implicit = Table::new();
            implicit.set_implicit(true);
            let inner = table.entry(key).or_insert(Item::Table(implicit)).as_table_like_mut();
            table = inner.ok_or_else(|| invalid(&format_args!("{key} is not a table")))?;
        }
        if self.value.is_null() {
            table.remove(&last);
        } else {
            let value = self
                .value
                .serialize(toml_edit::ser::ValueSerializer::new())
                .map_err(|cause| invalid(&cause))?;
            *table.entry(&last).or_insert(Item::None) = Item::Value(value);
        }
        Ok(document.to_string())
    }
}

pub(super) fn remove(config: &Config, key: &str) -> Result<()> {
    let text = SetConfig { key: key.into(), value: Value::Null }.applied_to(&config.text)?;
    save(&Config::parse(config.path.clone(), text)?)
}

fn save(config: &Config) -> Result<()> {
    // A config that is a link stays one.
    let path = config.path.canonicalize().unwrap_or_else(|_| config.path.clone());
    replace_file(&path, config.text.as_bytes(), FileMode::Private)
        .map_err(Error::file(&config.path))
}
