//! Operations: each is declared once, and every door is built from that declaration.

use std::borrow::Cow;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value;

use super::{Call, Caller, Code, Head, PeerId, Progress, Result, Time, Wakeline};

/// Who may call an operation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    /// It only reads, so even a run without a lease may.
    Read,
    /// The operator, or a peer that holds its lease.
    Member,
    /// A peer that holds its lease.
    Peer,
    Operator,
}

/// Something that can be asked of Wakeline. The implementing type is the request: its fields are the
/// CLI's arguments and the JSON request's fields, and its doc comments are their help.
pub trait Operation: clap::Args + DeserializeOwned + JsonSchema {
    /// Dots separate the words of the command: `claim.add` is `wakeline claim add`.
    const NAME: &'static str;
    const ACCESS: Access;
    /// A command line for `--help`, after `wakeline`.
    const EXAMPLE: &'static str;
    /// False for what must work when the config or the views are damaged.
    const FOLLOWS_CONFIG: bool = true;
    /// Whether an agent's access key may do this for its own peers, although it is no operator.
    const FOR_AGENTS_KEY: bool = false;
    type Data: Serialize + JsonSchema;

    /// The sources outside the trail that its answer rests on. They are looked at before `run`.
    fn refresh(&self, _call: &Call) -> Result<Option<Refresh>> {
        Ok(None)
    }

    fn run(self, call: &Call) -> Result<Self::Data>;
}

/// Whose work trees and claims a read shows, so that their sources can be looked at first.
pub struct Refresh {
    /// One card, or else the whole team.
    pub peer: Option<PeerId>,
    /// The moment that is shown. The past has no sources to look at.
    pub as_of: Option<Time>,
}

impl Refresh {
    pub fn team(as_of: Option<Time>) -> Refresh {
        Refresh { peer: None, as_of }
    }

    pub fn card(peer: PeerId, as_of: Option<Time>) -> Refresh {
        Refresh { peer: Some(peer), as_of }
    }
}

/// Always `true`: Wakeline is a record to navigate by, and decides nothing.
#[derive(Clone, Copy, Debug, Default)]
pub struct NotAuthority;

impl Serialize for NotAuthority {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bool(true)
    }
}

impl<'de> Deserialize<'de> for NotAuthority {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<NotAuthority, D::Error> {
        bool::deserialize(deserializer)?;
        Ok(NotAuthority)
    }
}

impl JsonSchema for NotAuthority {
    fn schema_name() -> Cow<'static, str> {
        "NotAuthority".into()
    }
    fn inline_schema() -> bool {
        true
    }
    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({"type": "boolean", "const": true})
    }
}

/// The answer of an operation.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Receipt<D = Value> {
    pub schema: String,
    pub not_authority: NotAuthority,
    /// False, and present only, while an identity pack that is not ratified is in effect.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ratified: Option<bool>,
    /// True, and present only, if this call stored text with a secret replaced by `[masked]`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub masked: Option<bool>,
    /// The moment that it shows.
    pub as_of: Time,
    /// The last event of the trail when it was drawn.
    pub head: Head,
    pub data: D,
}

type Describe = fn(&mut SchemaGenerator) -> Schema;

/// An [`Operation`] without its type, for doors that speak JSON.
pub struct OperationInfo {
    pub name: &'static str,
    pub access: Access,
    pub request_schema: Describe,
    pub data_schema: Describe,
    pub(super) run: fn(&Wakeline, &Caller, Value, &Progress) -> Result<Receipt>,
}

impl OperationInfo {
    pub fn of<O: Operation>() -> OperationInfo {
        OperationInfo {
            name: O::NAME,
            access: O::ACCESS,
            request_schema: O::json_schema,
            data_schema: SchemaGenerator::subschema_for::<O::Data>,
            run: run_json::<O>,
        }
    }
}

/// An operation's request, from JSON.
pub fn parse_request<O: Operation>(request: Value) -> Result<O> {
    serde_json::from_value(request)
        .map_err(|cause| Code::Invalid.because(cause.to_string()).within(O::NAME))
}

fn run_json<O: Operation>(
    app: &Wakeline,
    caller: &Caller,
    request: Value,
    progress: &Progress,
) -> Result<Receipt> {
    let request: O = parse_request(request)?;
    let Receipt { schema, not_authority, ratified, masked, as_of, head, data } =
        app.run(caller, request, progress)?;
    let data =
        serde_json::to_value(data).map_err(|cause| Code::Invalid.because(cause.to_string()))?;
    Ok(Receipt { schema, not_authority, ratified, masked, as_of, head, data })
}

/// The most rows that one request may ask for.
const PAGE_LIMIT: u32 = 1_000_000;

/// How many rows a request gets.
pub fn page_size(asked: Option<u32>, default: u32) -> Result<usize> {
    let size = asked.unwrap_or(default);
    if size > PAGE_LIMIT {
        let cause = format!("a limit of {size} is over the most, {PAGE_LIMIT}");
        return Err(Code::TooLarge.because(cause));
    }
    Ok(size as usize)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_page_has_the_asked_size_up_to_the_limit() {
        assert_eq!(page_size(None, 20).unwrap(), 20);
        assert_eq!(page_size(Some(0), 20).unwrap(), 0);
        assert_eq!(page_size(Some(1_000_000), 20).unwrap(), 1_000_000);
        assert_eq!(page_size(Some(1_000_001), 20).unwrap_err().code, Code::TooLarge);
    }
}
