//! A model's answer, checked against the files that it was given.

use std::collections::BTreeSet;

use serde_json::Value;
use wakeline_model::without_thinking;
use wakeline_packs::Piece;

use super::pinned::Source;
use crate::kernel::prelude::*;

pub const MOST_FACTS: usize = 12;
pub const STATEMENT_CHARS: usize = 400;
/// What is accepted from an endpoint that ignores the schema.
const ACCEPTED_FACTS: usize = 100;
const ANSWER_BYTES: usize = 32 * 1024;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "PersonaFact")]
pub struct Fact {
    /// Written by the model, and checked by no one.
    pub statement: String,
    pub path: String,
    /// The evidence: it is in that file at the pinned commit.
    pub quote: String,
}

/// The facts of an answer, before anyone knows whether they hold.
#[derive(Deserialize)]
pub struct Answer {
    facts: Vec<Fact>,
}

#[derive(Clone, Copy)]
enum Fault {
    Path,
    Quote,
    /// The quote is in a checkpoint, and is no quote there.
    NotEvidence,
    Statement,
}

impl Answer {
    /// No message quotes the answer: text that was rejected is stored nowhere.
    pub fn read(json: Value) -> Result<Answer> {
        let shape = r#"the model's answer is not {"facts": [{"statement", "path", "quote"}]}"#;
        let mut answer: Answer =
            serde_json::from_value(json).map_err(|_| Code::Invalid.because(shape))?;
        for fact in &mut answer.facts {
            fact.statement = without_thinking(&fact.statement);
            fact.quote = fact.quote.trim().replace("\r\n", "\n");
        }
        let bytes: usize =
            answer.facts.iter().map(|fact| fact.statement.len() + fact.quote.len()).sum();
        if answer.facts.len() > ACCEPTED_FACTS || bytes > ANSWER_BYTES {
            let limits = format!(
                "the model's answer is over the limit of {ACCEPTED_FACTS} facts and {ANSWER_BYTES} bytes"
            );
            return Err(Code::TooLarge.because(limits));
        }
        // Small models repeat themselves.
        answer.facts.dedup();
        Ok(answer)
    }

    /// What an identity pack weighs, for each fact.
    pub fn pieces(&self, sources: &[Source]) -> Vec<Piece> {
        let piece = |fact: &Fact| match fact.fault(sources) {
            Some(Fault::Path) => Piece { evidence: Some(0.0), standing: None, scope: Some(0.0) },
            Some(Fault::Quote | Fault::NotEvidence) => {
                Piece { evidence: Some(0.0), standing: Some(0.0), scope: Some(1.0) }
            }
            Some(Fault::Statement) | None => {
                Piece { evidence: Some(fact.support()), standing: Some(1.0), scope: Some(1.0) }
            }
        };
        self.facts.iter().map(piece).collect()
    }

    /// All the facts, with secrets masked, or none.
    pub fn accept(self, sources: &[Source], mask: impl Fn(&str) -> String) -> Result<Vec<Fact>> {
        for (index, fact) in self.facts.iter().enumerate() {
            let Some(fault) = fact.fault(sources) else { continue };
            let number = index + 1;
            let fault = match fault {
                Fault::Path => "cites a path that is not among the allowlisted files".to_owned(),
                Fault::Quote => format!("has a quote that is not in {:?}", fact.path),
                Fault::NotEvidence => {
                    format!(
                        "quotes a question or a model's words in {:?}, which are no evidence",
                        fact.path
                    )
                }
                Fault::Statement => "has no statement".to_owned(),
            };
            return Err(
                Code::Invalid.because(format!("the answer is rejected: fact {number} {fault}"))
            );
        }
        let masked = |Fact { statement, path, quote }| Fact {
            statement: mask(&statement),
            path,
            quote: mask(&quote),
        };
        Ok(self.facts.into_iter().map(masked).collect())
    }
}

impl Fact {
    fn fault(&self, sources: &[Source]) -> Option<Fault> {
        let Some(source) = sources.iter().find(|source| source.path == self.path) else {
            return Some(Fault::Path);
        };
        if self.quote.is_empty() || !source.text.contains(&self.quote) {
            Some(Fault::Quote)
        } else if !source.quotable().iter().any(|part| part.contains(&self.quote)) {
            Some(Fault::NotEvidence)
        } else if self.statement.is_empty() {
            Some(Fault::Statement)
        } else {
            None
        }
    }

    /// How far the statement is about its quote: full when half its words are the quote's. This
    /// catches a true quote beside an unrelated statement. It cannot tell whether one follows from the other.
    fn support(&self) -> f64 {
        let said = stems(&self.statement);
        let quoted = stems(&self.quote);
        let shared = said.intersection(&quoted).count();
        (2.0 * shared as f64 / said.len().max(1) as f64).min(1.0)
    }
}

/// The first five letters of each word. Short words are left out, unless there are no others.
fn stems(text: &str) -> BTreeSet<String> {
    let words = text::normalised(text);
    let is_telling =
        |word: &&str| word.len() > 3 || !word.bytes().all(|byte| byte.is_ascii_alphabetic());
    let has_telling = words.split_whitespace().any(|word| is_telling(&word));
    let kept = words.split_whitespace().filter(|word| !has_telling || is_telling(word));
    kept.map(|word| word.chars().take(5).collect()).collect()
}
