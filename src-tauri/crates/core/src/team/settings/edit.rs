//! `config show` and `config set`, which edits the file and keeps its comments and layout.

use std::path::PathBuf;

use serde_json::{Map, Value};
use toml_edit::{DocumentMut, Item, Key, Table, TableLike};
use wakeline_host::{FileMode, real_path, replace_file};

use super::operator_name;
use crate::kernel::prelude::*;
use crate::kernel::{Config, Product};

/// Held from reading the file to saving it, so that two edits do not lose each other.
pub const EDIT_LOCK: &str = "config";
const BYTE_ORDER_MARK: &str = "\u{feff}";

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
    if let Some(Value::Array(endpoints)) = values.get_mut("endpoints") {
        for endpoint in endpoints {
            if let Some(key) = endpoint.get_mut("key") {
                *key = "[masked]".into();
            }
        }
    }
    Ok(ConfigData {
        path: config.path.clone(),
        operator: operator_name(reader, config)?,
        values,
        unknown_keys: config.unknown_keys(reader.product())?,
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
        let config = call.config()?;
        call.read(|reader| describe(reader, &config))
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
    /// It is how a faulty value is mended.
    const FOLLOWS_CONFIG: bool = false;
    type Data = ConfigData;

    fn run(self, call: &Call) -> Result<ConfigData> {
        let product = call.app.product();
        let _lock = call.lock(EDIT_LOCK)?;
        let before = Config::load(call.app.home())?;
        let after = Config::parse(before.path.clone(), self.applied_to(&before.text)?)?;
        self.expect_sound(product, &before, &after)?;
        save(&after)?;
        call.read(|reader| describe(reader, &without_faults(product, after)))
    }
}

impl SetConfig {
    /// Of a faulty setting only the entry that changes is judged, so that faults can be mended one
    /// at a time. Taking a key out of it is always allowed.
    fn expect_sound(&self, product: &Product, before: &Config, after: &Config) -> Result<()> {
        for (key, now) in &after.values {
            let was = before.values.get(key);
            let mut judged = only(after, key);
            let known = only(before, key).unknown_keys(product);
            if was == Some(now) || (known.is_err() && self.value.is_null()) {
                continue;
            }
            if known.is_err()
                && let Some(was) = was
                && let Value::Object(entries) = &mut judged.values[key]
            {
                entries.retain(|name, entry| was.get(name) != Some(entry));
            }
            let unknown = judged
                .unknown_keys(product)
                .map_err(|fault| fault.hint("The file was left as it is."))?;
            let known = known.unwrap_or_default();
            if let Some(key) = unknown.iter().find(|key| !known.contains(key)) {
                return Err(Code::Invalid.because(format!("the key {key:?} is not known")));
            }
        }
        Ok(())
    }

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
            let mut value = self
                .value
                .serialize(toml_edit::ser::ValueSerializer::new())
                .map_err(|cause| invalid(&cause))?;
            // A header's spacing does not suit a line with a value.
            if table.get(&last).is_some_and(|old| !old.is_value()) {
                table.remove(&last);
            }
            let item = table.entry(&last).or_insert(Item::None);
            // A comment at the end of the line belongs to the old value.
            *value.decor_mut() = item.as_value().map(|old| old.decor().clone()).unwrap_or_default();
            *item = Item::Value(value);
        }
        // The library ends each line with a line feed alone, except inside a string.
        let line_end = if text.contains("\r\n") { "\r\n" } else { "\n" };
        Ok(document.to_string().replace("\r\n", "\n").replace('\n', line_end))
    }
}

/// The config with one of its settings alone.
fn only(config: &Config, key: &str) -> Config {
    let setting = config.values.get(key).map(|value| (key.to_owned(), value.clone()));
    Config { path: config.path.clone(), text: String::new(), values: Map::from_iter(setting) }
}

/// Reports the settings that are still faulty, and leaves them out.
fn without_faults(product: &Product, config: Config) -> Config {
    let mut values = config.values.clone();
    for key in config.values.keys() {
        if let Err(fault) = only(&config, key).unknown_keys(product) {
            tracing::warn!("{fault}");
            values.retain(|kept, _| kept != key);
        }
    }
    Config { values, ..config }
}

/// A config's text with one dotted key set, or removed by null.
pub fn with_key(text: &str, key: &str, value: Value) -> Result<String> {
    SetConfig { key: key.into(), value }.applied_to(text)
}

pub(super) fn remove(config: &Config, key: &str) -> Result<()> {
    let text = with_key(&config.text, key, Value::Null)?;
    save(&Config::parse(config.path.clone(), text)?)
}

/// Replaces the file. The caller holds [`EDIT_LOCK`].
pub fn save(config: &Config) -> Result<()> {
    // A config that is a link stays one.
    let path = real_path(&config.path).unwrap_or_else(|_| config.path.clone());
    // Some editors need the mark to take the file for UTF-8.
    let is_marked =
        std::fs::read(&path).is_ok_and(|old| old.starts_with(BYTE_ORDER_MARK.as_bytes()));
    let mark = if is_marked { BYTE_ORDER_MARK } else { "" };
    replace_file(&path, format!("{mark}{}", config.text).as_bytes(), FileMode::Private)
        .map_err(Error::file(&config.path))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn set(text: &str, key: &str, value: Value) -> Result<String> {
        SetConfig { key: key.into(), value }.applied_to(text)
    }

    #[test]
    fn an_edit_keeps_comments_and_line_ends() {
        let edited = set("# Mine\r\noperator = \"a\" # me\r\n", "operator", "b".into()).unwrap();
        assert_eq!(edited, "# Mine\r\noperator = \"b\" # me\r\n");
    }

    #[test]
    fn null_removes_only_its_key() {
        assert_eq!(set("a = 1\nb = 2\n", "a", Value::Null).unwrap(), "b = 2\n");
    }

    #[test]
    fn a_value_is_not_turned_into_a_table() {
        assert_eq!(set("a = 1\n", "a.b", 2.into()).unwrap_err().code, Code::Invalid);
    }
}
