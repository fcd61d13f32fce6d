//! `config.toml` on its way into a backup, and back into a home that may have one of its own.

use serde_json::{Map, Value, json};
use toml_edit::{DocumentMut, Item};

use crate::kernel::Config;
use crate::kernel::prelude::*;
use crate::record::intent::KeepText;
use crate::sources::readings::Checks;
use crate::team::settings::{OperatorName, with_key};

const ENDPOINTS: &str = "endpoints";
/// The key of a check that is false while it waits for the operator.
const APPROVED: &str = "approved";

/// A check that runs only once the operator has said yes.
#[derive(Serialize, JsonSchema)]
pub struct WaitingCheck {
    pub name: String,
    pub command: String,
    /// The key that `config set` takes, with the value `true`, to allow it.
    pub key: String,
}

/// The config without the endpoints' keys, which are stored nowhere but in the home.
pub fn without_endpoint_keys(config: &Config) -> Result<String> {
    if endpoints_with_keys(config).is_empty() {
        return Ok(config.text.clone());
    }
    let mut document: DocumentMut = config
        .text
        .parse()
        .map_err(|_| Code::Invalid.because("it is not valid TOML").within(config.path.display()))?;
    match document.get_mut(ENDPOINTS) {
        Some(Item::ArrayOfTables(tables)) => {
            for table in tables.iter_mut() {
                table.remove("key");
            }
        }
        Some(Item::Value(toml_edit::Value::Array(entries))) => {
            for table in entries.iter_mut().filter_map(|entry| entry.as_inline_table_mut()) {
                table.remove("key");
            }
        }
        _ => {}
    }
    Ok(document.to_string())
}

pub fn endpoints_with_keys(config: &Config) -> Vec<String> {
    urls_where(config, |endpoint| endpoint.get("key").is_some())
}

pub fn endpoints_without_keys(config: &Config) -> Vec<String> {
    urls_where(config, |endpoint| {
        endpoint.get("key").is_none() && endpoint.get("key_env").is_none()
    })
}

fn urls_where(config: &Config, holds: fn(&Value) -> bool) -> Vec<String> {
    let mut urls = Vec::new();
    for endpoint in endpoints(config) {
        if holds(endpoint) {
            urls.push(endpoint["url"].as_str().unwrap_or_default().to_owned());
        }
    }
    urls
}

fn endpoints(config: &Config) -> &[Value] {
    match config.values.get(ENDPOINTS) {
        Some(Value::Array(endpoints)) => endpoints,
        _ => &[],
    }
}

fn checks(config: &Config) -> Map<String, Value> {
    config.values.get(Checks::KEY).and_then(Value::as_object).cloned().unwrap_or_default()
}

pub fn waiting_checks(config: &Config) -> Vec<WaitingCheck> {
    let mut waiting = Vec::new();
    for (name, check) in checks(config) {
        if check[APPROVED] == false {
            let command = check["command"].as_str().unwrap_or_default().to_owned();
            let key = dotted(&[Checks::KEY, &name, APPROVED]);
            waiting.push(WaitingCheck { name, command, key });
        }
    }
    waiting
}

/// The home's config with the backup's settings laid over it. What only the home has stays, and so
/// do its operator, its endpoints and its "no" to excerpts.
/// A check that the home did not have just so must be approved.
pub fn merged(own: &Config, saved: &Config) -> Result<Config> {
    let mut offered = saved.text.clone();
    if own.values.contains_key(OperatorName::KEY) {
        offered = with_key(&offered, OperatorName::KEY, Value::Null)?;
    }
    if own.values.get(KeepText::KEY) == Some(&Value::Bool(false)) {
        offered = with_key(&offered, KeepText::KEY, Value::Null)?;
    }
    let own_checks = checks(own);
    for (name, check) in checks(saved) {
        let is_known = own_checks.get(&name).is_some_and(|known| is_same_check(known, &check));
        offered = if is_known {
            with_key(&offered, &dotted(&[Checks::KEY, &name]), Value::Null)?
        } else {
            with_key(&offered, &dotted(&[Checks::KEY, &name, APPROVED]), false.into())?
        };
    }
    let offered = Config::parse(own.path.clone(), offered)?;
    if own.text.trim().is_empty() {
        return Ok(offered);
    }
    Config::parse(own.path.clone(), laid_over(own, &offered)?)
}

fn is_same_check(one: &Value, other: &Value) -> bool {
    let apart_from_approval = |check: &Value| {
        let mut fields = check.as_object().cloned().unwrap_or_default();
        fields.remove(APPROVED);
        fields
    };
    apart_from_approval(one) == apart_from_approval(other)
}

fn laid_over(own: &Config, offered: &Config) -> Result<String> {
    let mut text = own.text.clone();
    for (key, value) in &offered.values {
        let present = own.values.get(key).unwrap_or(&Value::Null);
        if let Value::Object(entries) = value
            && (present.is_object() || present.is_null())
        {
            for (name, entry) in entries {
                if present[name] != *entry {
                    text = with_key(&text, &dotted(&[key, name]), entry.clone())?;
                }
            }
            continue;
        }
        let value = if key == ENDPOINTS { all_endpoints(own, offered) } else { value.clone() };
        if *present != value {
            text = with_key(&text, &dotted(&[key]), value)?;
        }
    }
    Ok(text)
}

fn all_endpoints(own: &Config, offered: &Config) -> Value {
    let mut all = endpoints(own).to_vec();
    for endpoint in endpoints(offered) {
        if !all.iter().any(|known| known["url"] == endpoint["url"]) {
            all.push(endpoint.clone());
        }
    }
    json!(all)
}

/// A dotted TOML key, with quotes around the parts that need them.
fn dotted(parts: &[&str]) -> String {
    let keys: Vec<String> =
        parts.iter().map(|part| toml_edit::Key::new(*part).to_string()).collect();
    keys.join(".")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn config(text: &str) -> Config {
        Config::parse("config.toml".into(), text.into()).unwrap()
    }

    #[test]
    fn a_key_is_left_out_however_its_endpoint_is_written() {
        for text in
            ["[[endpoints]]\nurl = 'a'\nkey = 'k-1'\n", "endpoints = [{ url = 'a', key = 'k-1' }]"]
        {
            let saved = config(&without_endpoint_keys(&config(text)).unwrap());
            assert_eq!(saved.values[ENDPOINTS], json!([{"url": "a"}]));
        }
    }

    #[test]
    fn a_backup_cannot_approve_its_own_checks() {
        let saved = config("checks.'a.b' = { command = 'make', approved = true }");
        let waiting = waiting_checks(&merged(&config(""), &saved).unwrap());
        assert_eq!(waiting[0].key, "checks.\"a.b\".approved");
    }

    #[test]
    fn a_backup_does_not_turn_excerpts_on_again() {
        let own = config("keep_text = false");
        assert_eq!(merged(&own, &config("keep_text = true")).unwrap().text, own.text);
    }

    #[test]
    fn a_config_is_unchanged_by_its_own_backup() {
        let own = config(
            "operator = 'Ada' # me\n[checks.a]\ncommand = 'make'\n[probe]\nbaseline = '7d'\n",
        );
        assert_eq!(merged(&own, &own).unwrap().text, own.text);
    }
}
