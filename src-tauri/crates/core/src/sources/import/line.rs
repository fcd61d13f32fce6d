//! The rules for one line of JSON Lines input, as far as they need no trail.

use std::collections::HashMap;

use sha2::{Digest, Sha256};

use super::labels::Label;
use crate::kernel::prelude::*;
use crate::record::deeds::Recorded;
use crate::team::peers;

pub const LINE_LIMIT: usize = 1024 * 1024;

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object with peer, at and text")]
struct Line {
    peer: String,
    at: Time,
    text: Option<String>,
    name: Option<String>,
    handle: Option<String>,
    directions: Option<Vec<String>>,
    engine: Option<String>,
    key: Option<String>,
}

/// A line that is sound in itself, and agrees with the lines before it.
pub struct ValidLine {
    pub handle: String,
    pub at: Time,
    /// The name and the handle that the peer took then.
    pub labels: Vec<Label>,
    pub deed: Option<ValidDeed>,
}

pub struct ValidDeed {
    pub id: LineId,
    /// The id that Wakeline 0.1 gave the line, if that was another.
    pub old_id: Option<LineId>,
    /// Not yet masked.
    pub recorded: Recorded,
}

/// What a line is recognised by when it is imported again. It derives from unmasked content, so
/// that no change to the masking rules makes an old line look new.
#[derive(Debug, PartialEq)]
pub enum LineId {
    Keyed { owner: String, key: String },
    Unkeyed { content: Fingerprint, occurrence: u32 },
}

impl LineId {
    /// The key that the line's deed has on this trail.
    pub fn retry_key(&self, db: &Db) -> String {
        match self {
            LineId::Keyed { owner, key } => db.keyed("imported key", &[owner, key]),
            LineId::Unkeyed { content, occurrence } => {
                db.keyed("imported line", &[&hex::encode(content), &occurrence.to_string()])
            }
        }
    }

    /// The id of the same line with `owner`, in lower case, as its `peer`.
    pub fn under(&self, owner: &str, at: Time, recorded: &Recorded) -> LineId {
        match self {
            LineId::Keyed { key, .. } => {
                LineId::Keyed { owner: owner.to_owned(), key: key.clone() }
            }
            LineId::Unkeyed { occurrence, .. } => LineId::Unkeyed {
                content: fingerprint(&(owner, at, recorded)),
                occurrence: *occurrence,
            },
        }
    }
}

/// Short, so that a million lines fit in memory.
type Fingerprint = [u8; 12];

fn fingerprint(value: &impl Serialize) -> Fingerprint {
    let digest = Sha256::digest(serde_json::to_vec(value).expect("a line is plain data"));
    std::array::from_fn(|index| digest[index])
}

#[derive(Default)]
pub struct Checker {
    /// The content that each key came with.
    keyed: HashMap<Fingerprint, Fingerprint>,
    /// How often each line without a key has occurred. Two equal lines are two deeds, in every import.
    unkeyed: HashMap<Fingerprint, u32>,
}

impl Checker {
    /// A blank line is `None`.
    pub fn check(&mut self, bytes: &[u8]) -> Result<Option<ValidLine>> {
        let Some(line) = parse(bytes)? else { return Ok(None) };
        let handle = peers::valid_handle(&line.peer)?;
        let mut labels = Vec::new();
        if let Some(name) = &line.name {
            labels.push(Label::Name(text::label("the name", name)?));
        }
        if let Some(handle) = &line.handle {
            labels.push(Label::Handle(peers::valid_handle(handle)?));
        }
        let deed = match &line.text {
            Some(text) => Some(self.check_deed(&handle, text, &line)?),
            None if labels.is_empty() => {
                return Err(Code::Invalid.because("missing field `text`, `name` or `handle`"));
            }
            None if line.directions.is_some() || line.engine.is_some() => {
                return Err(Code::Invalid.because("`directions` and `engine` need a `text`"));
            }
            None => None,
        };
        Ok(Some(ValidLine { handle, at: line.at, labels, deed }))
    }

    fn check_deed(&mut self, handle: &str, text: &str, line: &Line) -> Result<ValidDeed> {
        let directions = line.directions.as_deref().unwrap_or_default();
        let recorded = Recorded::new(text, directions, line.engine.as_deref())?;
        let owner = handle.to_ascii_lowercase();
        // Wakeline 0.1 went by the content as it masked it, and what it imported must import again.
        let old_content = fingerprint(&(&owner, line.at, recorded.masked_by_first_rules()));
        let mut old_id = None;
        let id = match &line.key {
            Some(key) => self.keyed_id(owner, key, old_content)?,
            None => {
                let content = fingerprint(&(&owner, line.at, &recorded));
                if old_content != content {
                    old_id = Some(self.unkeyed_id(old_content));
                }
                self.unkeyed_id(content)
            }
        };
        Ok(ValidDeed { id, old_id, recorded })
    }

    fn keyed_id(&mut self, owner: String, key: &str, content: Fingerprint) -> Result<LineId> {
        let key = text::label("the key", key)?;
        let first_content = self.keyed.entry(fingerprint(&(&owner, &key))).or_insert(content);
        if *first_content != content {
            let cause = format!("an earlier line has the key {key:?}, with other content");
            return Err(Code::Conflict.because(cause));
        }
        Ok(LineId::Keyed { owner, key })
    }

    fn unkeyed_id(&mut self, content: Fingerprint) -> LineId {
        let seen = self.unkeyed.entry(content).or_default();
        let occurrence = *seen;
        *seen += 1;
        LineId::Unkeyed { content, occurrence }
    }
}

fn parse(bytes: &[u8]) -> Result<Option<Line>> {
    if bytes.len() > LINE_LIMIT {
        let cause = format!("the line is over the limit of {LINE_LIMIT} bytes");
        return Err(Code::TooLarge.because(cause));
    }
    let json = text::decode(bytes)?.trim();
    if json.is_empty() {
        return Ok(None);
    }
    // Serde would take an array's items for the fields in their order.
    if json.starts_with('[') {
        return Err(Code::Invalid.because("each line must be an object, and this is an array"));
    }
    match serde_json::from_str::<Line>(json) {
        Ok(line) => Ok(Some(line)),
        // The parser counts lines too, and to it every line is the first.
        Err(cause) => {
            Err(Code::Invalid.because(cause.to_string().replace("line 1 column", "column")))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn line(peer: &str, text: &str, key: Option<&str>) -> Vec<u8> {
        let line = serde_json::json!({"peer": peer, "at": "2026-01-02T03:04:05Z", "text": text, "key": key});
        line.to_string().into_bytes()
    }

    fn deed(checker: &mut Checker, bytes: &[u8]) -> ValidDeed {
        checker.check(bytes).unwrap().unwrap().deed.unwrap()
    }

    fn refusal(checker: &mut Checker, bytes: &[u8]) -> Code {
        checker.check(bytes).err().expect("the line is refused").code
    }

    #[test]
    fn a_blank_line_is_skipped() {
        assert!(Checker::default().check(b" \r\n").unwrap().is_none());
    }

    #[test]
    fn only_an_object_within_the_limit_is_a_line() {
        let mut checker = Checker::default();
        let array = br#"["wren", "2026-01-02T03:04:05Z", "Fixed it", null, null, null]"#;
        assert_eq!(refusal(&mut checker, array), Code::Invalid);
        assert_eq!(refusal(&mut checker, br#"{"peer": "wren"}"#), Code::Invalid);
        assert_eq!(refusal(&mut checker, &vec![b' '; LINE_LIMIT + 1]), Code::TooLarge);
    }

    #[test]
    fn equal_lines_without_a_key_are_numbered_from_zero() {
        let mut checker = Checker::default();
        for expected in 0..3 {
            let valid = deed(&mut checker, &line("wren", "Fixed it", None));
            assert!(
                matches!(valid.id, LineId::Unkeyed { occurrence, .. } if occurrence == expected)
            );
        }
    }

    #[test]
    fn a_key_stands_for_one_content_of_one_peer() {
        let mut checker = Checker::default();
        let first = deed(&mut checker, &line("wren", "Fixed it", Some("k")));
        let repeat = deed(&mut checker, &line("wren", "Fixed it", Some("k")));
        assert_eq!(first.id, repeat.id);
        assert_eq!(refusal(&mut checker, &line("wren", "Broke it", Some("k"))), Code::Conflict);
        assert!(checker.check(&line("heron", "Broke it", Some("k"))).is_ok());
    }
}
