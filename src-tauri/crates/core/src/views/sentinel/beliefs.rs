//! What a peer says that it believes about itself, as it arrives.

use std::path::Path;

use serde::Deserializer;
use serde::de::Error as _;
use serde_json::Value;

use super::support::Fact;
use crate::kernel::mask_secrets;
use crate::kernel::prelude::*;

const FILE_LIMIT: u64 = 4 * 1024 * 1024;
const ITEMS_LIMIT: usize = 1000;
const EVIDENCE_LIMIT: usize = 100;

/// A text, or a text with the events that bear it out.
#[derive(Clone, JsonSchema)]
#[serde(untagged)]
pub enum Stated {
    Plain(String),
    Cited(Cited),
}

#[derive(Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(inline)]
pub struct Cited {
    text: String,
    /// The numbers of events on the trail.
    evidence: Option<Vec<Citation>>,
}

/// A derived one would not say what is wrong with an item.
impl<'de> Deserialize<'de> for Stated {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Stated, D::Error> {
        match Value::deserialize(deserializer)? {
            Value::String(text) => Ok(Stated::Plain(text)),
            item @ Value::Object(_) => {
                Cited::deserialize(item).map(Stated::Cited).map_err(D::Error::custom)
            }
            _ => Err(D::Error::custom(
                r#"an item must be a string or {"text": "…", "evidence": [SEQ]}"#,
            )),
        }
    }
}

/// An event's number, also as a self-view writes it: `"#3120"`.
#[derive(Clone, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "evidence must be the whole number of an event")]
pub enum Citation {
    Number(Seq),
    Written(String),
}

impl Citation {
    fn seq(self) -> Result<Seq> {
        match self {
            Citation::Number(seq) => Ok(seq),
            Citation::Written(written) => {
                written.trim().trim_start_matches('#').parse().map_err(|_| {
                    Code::Invalid.because(format!(
                        "the evidence {:?} is not the number of an event",
                        text::clip(&written, 40)
                    ))
                })
            }
        }
    }
}

pub struct Belief {
    pub text: String,
    pub is_masked: bool,
    pub evidence: Vec<Seq>,
}

impl Belief {
    pub fn cites(&self, fact: &Fact) -> bool {
        fact.seq.is_some_and(|seq| self.evidence.contains(&seq))
    }
}

/// Checked, and masked as the trail is, so that equal texts compare equal. Blank items hold nothing.
pub fn checked(stated: Vec<Stated>) -> Result<Vec<Belief>> {
    within("items", stated.len(), ITEMS_LIMIT)?;
    let mut beliefs = Vec::new();
    for item in stated {
        let (text, evidence) = match item {
            Stated::Plain(text) => (text, Vec::new()),
            Stated::Cited(Cited { text, evidence }) => (text, evidence.unwrap_or_default()),
        };
        within("pieces of evidence", evidence.len(), EVIDENCE_LIMIT)?;
        let evidence = evidence.into_iter().map(Citation::seq).collect::<Result<_>>()?;
        if let Some(text) = text::optional_prose("an item", Some(&text))? {
            let masked = mask_secrets(&text);
            beliefs.push(Belief { is_masked: masked != text, text: masked, evidence });
        }
    }
    Ok(beliefs)
}

fn within(what: &str, count: usize, limit: usize) -> Result<()> {
    if count > limit {
        return Err(Code::TooLarge.because(format!("{count} {what} are over the limit of {limit}")));
    }
    Ok(())
}

pub fn read(path: &Path) -> Result<super::Attest> {
    let text = text::read_file(path, FILE_LIMIT)?;
    let invalid = |cause: String| {
        let error = Code::Invalid.because(cause).within(path.display());
        error.hint(
            "An attestation is one JSON object with any of name, commitments, habits and lanes.",
        )
    };
    // Serde would also read a list, as the fields in their order.
    if !text.trim_start().starts_with('{') {
        return Err(invalid(match text.trim().lines().next() {
            Some(first) => format!("not a JSON object: it starts with {:?}", text::clip(first, 20)),
            None => "not a JSON object: it is empty".into(),
        }));
    }
    serde_json::from_str(&text).map_err(|cause| invalid(cause.to_string()))
}
