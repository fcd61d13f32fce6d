//! Where others name a subject, or the same words were written again. That text is theirs, so an
//! erasure points it out and leaves it.

use std::collections::BTreeSet;

use regex::{Regex, RegexBuilder};
use serde_json::{Value, json};

use crate::kernel::prelude::*;
use crate::team::{peers, repositories, settings};

const LISTED: usize = 100;
const EVENTS_PER_STEP: Seq = 4096;
/// The fields of a body that say what its event is about.
const TELLING_FIELDS: [&str; 7] =
    ["text", "message", "question", "reason", "name", "handle", "branch"];
/// How many bytes of a text are looked for.
const SOUGHT_BYTES: usize = 240;

/// What stays although it names the subject, or has the words of a named event. Private text is not searched.
#[derive(Default, Serialize, JsonSchema)]
pub struct Mentions {
    /// How many events of others do.
    pub events: usize,
    /// The first of them.
    pub seqs: Vec<Seq>,
    /// Whether `config.toml` does.
    pub config: bool,
    /// The repositories that have such a name. It is the project's, though the peer of a main work tree takes it.
    pub repositories: Vec<String>,
}

/// The words by which an event's text would be recognised elsewhere: the start of each first line.
pub fn texts(event: &Event) -> Vec<String> {
    let Some(json) = &event.body else { return Vec::new() };
    let body: Value = serde_json::from_str(json).unwrap_or_default();
    let mut texts = Vec::new();
    for field in TELLING_FIELDS {
        let Some(mut line) = body[field].as_str().and_then(|text| text.lines().next()) else {
            continue;
        };
        if line.len() > SOUGHT_BYTES {
            // Only whole words are matched.
            let start = &line[..line.floor_char_boundary(SOUGHT_BYTES)];
            line = start.rsplit_once(' ').map_or(start, |(words, _)| words);
        }
        if !line.trim().is_empty() {
            texts.push(line.to_owned());
        }
    }
    texts
}

/// Every name, handle and address that a subject has had.
pub fn labels(reader: &Reader, subject: &Id) -> Result<Vec<String>> {
    if let Some(peer) = PeerId::from_id(subject) {
        return peers::labels(reader, &peer);
    }
    match OperatorId::from_id(subject) {
        Some(operator) => Ok(Vec::from_iter(settings::name_of_operator(reader, &operator)?)),
        None => Ok(Vec::new()),
    }
}

struct Finder {
    /// Matches stored JSON, and rules out most bodies without parsing them.
    stored: Regex,
    whole_word: Regex,
}

impl Finder {
    fn new(labels: &BTreeSet<String>) -> Result<Finder> {
        let mut as_written = Vec::new();
        let mut as_stored = Vec::new();
        for label in labels {
            as_written.push(regex::escape(label));
            let quoted = json!(label).to_string();
            as_stored.push(regex::escape(&quoted[1..quoted.len() - 1]));
        }
        let any_label = as_written.join("|");
        let whole_word = format!("(?:^|[^[:alnum:]])(?:{any_label})(?:$|[^[:alnum:]])");
        Ok(Finder {
            stored: in_any_case(&as_stored.join("|"))?,
            whole_word: in_any_case(&whole_word)?,
        })
    }

    /// An erased operator's own key is removed, so it does not count.
    fn in_config(&self, config: &str) -> bool {
        config.lines().any(|line| !line.starts_with("operator") && self.whole_word.is_match(line))
    }

    fn in_value(&self, value: &Value) -> bool {
        match value {
            Value::String(text) => self.whole_word.is_match(text),
            Value::Array(items) => items.iter().any(|item| self.in_value(item)),
            Value::Object(fields) => fields.values().any(|field| self.in_value(field)),
            _ => false,
        }
    }

    fn in_body(&self, body: &str) -> bool {
        self.stored.is_match(body)
            && serde_json::from_str(body).is_ok_and(|body| self.in_value(&body))
    }
}

fn in_any_case(pattern: &str) -> Result<Regex> {
    let regex = RegexBuilder::new(pattern).case_insensitive(true).size_limit(usize::MAX).build();
    regex.map_err(|cause| Code::TooLarge.because(cause.to_string()))
}

/// `going` is what the erasure blanks, in order.
pub fn find(reader: &Reader, labels: &BTreeSet<String>, going: &[Seq]) -> Result<Mentions> {
    if labels.is_empty() {
        return Ok(Mentions::default());
    }
    let finder = Finder::new(labels)?;
    let mut seqs = Vec::new();
    for after in (0..reader.last_seq()).step_by(EVENTS_PER_STEP as usize) {
        let step = Filter::all().after(after).before(after + EVENTS_PER_STEP + 1);
        for (seq, body) in reader.shared_bodies(step)? {
            let stays = going.binary_search(&seq).is_err();
            if stays && finder.in_body(&body) {
                seqs.push(seq);
            }
        }
    }
    let events = seqs.len();
    seqs.truncate(LISTED);
    Ok(Mentions {
        events,
        seqs,
        config: finder.in_config(&reader.config()?.text),
        repositories: namesake_repositories(reader, labels, going)?,
    })
}

fn namesake_repositories(db: &Db, labels: &BTreeSet<String>, going: &[Seq]) -> Result<Vec<String>> {
    let labels: BTreeSet<String> = labels.iter().map(|label| label.to_lowercase()).collect();
    let mut names = BTreeSet::new();
    for (seq, body) in db.shared_bodies(Filter::of::<repositories::RepositoryAdded>())? {
        let Ok(Text { text: name }) = serde_json::from_str(&body) else { continue };
        if going.binary_search(&seq).is_err() && labels.contains(&name.to_lowercase()) {
            names.insert(name);
        }
    }
    Ok(Vec::from_iter(names))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn finder(label: &str) -> Finder {
        Finder::new(&BTreeSet::from([label.to_owned()])).unwrap()
    }

    #[test]
    fn a_mention_is_a_whole_word_of_a_value_in_any_case() {
        let finder = finder("wren");
        assert!(finder.in_body(r#"{"text": "Ask WREN."}"#));
        assert!(finder.in_body(r#"{"notes": [{"text": "Ask\nwren"}]}"#));
        assert!(!finder.in_body(r#"{"text": "A wrench"}"#));
        assert!(!finder.in_body(r#"{"wren": "A key"}"#));
    }

    #[test]
    fn a_label_is_text_and_no_pattern() {
        let finder = finder(r#"A. "Wren""#);
        assert!(finder.in_body(r#"{"text": "By A. \"Wren\""}"#));
        assert!(!finder.in_body(r#"{"text": "By Al \"Wren\""}"#));
    }

    #[test]
    fn the_operators_own_key_is_no_mention() {
        assert!(!finder("ada").in_config("operator = 'ada'"));
        assert!(finder("ada").in_config("operator = 'ada'\n# Ask Ada"));
    }
}
