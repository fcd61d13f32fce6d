//! The access key under which a server makes a call for another machine.

use clap::ValueEnum;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Event, Wakeline, named_variants};

/// The field of an event's refs that holds the id of its key.
const KEY_FIELD: &str = "accessKey";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema, ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum KeyScope {
    /// Reads all that the operator reads, and acts as the operator
    Operator,
    /// Reads what is shared, and writes nothing
    Viewer,
    /// Reads what is shared, and acts as the peers that it created or was given
    Agent,
}
named_variants!(KeyScope);

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct AccessKey {
    pub id: String,
    pub name: String,
    pub scope: KeyScope,
}

impl AccessKey {
    /// An event's refs, with this key's id among them.
    pub(super) fn sign(&self, refs: &str) -> String {
        let mut refs: Value = serde_json::from_str(refs).expect("a draft's refs are JSON");
        refs[KEY_FIELD] = self.id.as_str().into();
        refs.to_string()
    }

    /// The id of the key under which an event was appended. None if it was appended at the home.
    pub fn id_in(event: &Event) -> Option<String> {
        let refs: Value = serde_json::from_str(&event.refs).ok()?;
        Some(refs[KEY_FIELD].as_str()?.to_owned())
    }
}

impl Wakeline {
    /// Every call that `work` makes on this connection is held to the key's scope, and every event
    /// that it appends names the key.
    pub fn under_key<T>(&self, key: &AccessKey, work: impl FnOnce() -> T) -> T {
        let outer = self.key.replace(Some(key.clone()));
        let outcome = work();
        self.key.replace(outer);
        outcome
    }
}
