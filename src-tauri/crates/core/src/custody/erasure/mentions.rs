//! Where others name a subject. Their text is theirs, so an erasure points it out and leaves it.

use std::collections::BTreeSet;

use regex::{Regex, RegexBuilder};
use serde_json::{Value, json};

use crate::kernel::prelude::*;
use crate::team::{peers, settings};

const LISTED: usize = 100;
const EVENTS_PER_STEP: Seq = 4096;

/// What stays although it names the subject. Private text is not searched.
#[derive(Default, Serialize, JsonSchema)]
pub struct Mentions {
    /// How many events of others do.
    pub events: usize,
    /// The first of them.
    pub seqs: Vec<Seq>,
    /// Whether `config.toml` does.
    pub config: bool,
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
        let any = |spell: fn(&String) -> String| {
            labels.iter().map(|label| regex::escape(&spell(label))).collect::<Vec<_>>().join("|")
        };
        let build = |pattern: &str| {
            let regex =
                RegexBuilder::new(pattern).case_insensitive(true).size_limit(usize::MAX).build();
            regex.map_err(|cause| Code::TooLarge.because(cause.to_string()))
        };
        let in_json = |label: &String| {
            let quoted = json!(label).to_string();
            quoted[1..quoted.len() - 1].to_owned()
        };
        let whole_word = format!("(?:^|[^[:alnum:]])(?:{})(?:$|[^[:alnum:]])", any(String::clone));
        Ok(Finder { stored: build(&any(in_json))?, whole_word: build(&whole_word)? })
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

/// `going` is what the erasure blanks, in order.
pub fn find(reader: &Reader, labels: &BTreeSet<String>, going: &[Seq]) -> Result<Mentions> {
    if labels.is_empty() {
        return Ok(Mentions::default());
    }
    let (finder, mut seqs) = (Finder::new(labels)?, Vec::new());
    for after in (0..reader.last_seq()).step_by(EVENTS_PER_STEP as usize) {
        let bodies =
            reader.shared_bodies(Filter::all().after(after).before(after + EVENTS_PER_STEP + 1))?;
        let naming = bodies
            .iter()
            .filter(|(seq, body)| going.binary_search(seq).is_err() && finder.in_body(body));
        seqs.extend(naming.map(|(seq, _)| *seq));
    }
    // An erased operator's own key is removed.
    let config = reader.config()?;
    let config = config
        .text
        .lines()
        .any(|line| !line.starts_with("operator") && finder.whole_word.is_match(line));
    Ok(Mentions { events: seqs.len(), seqs: seqs.into_iter().take(LISTED).collect(), config })
}
