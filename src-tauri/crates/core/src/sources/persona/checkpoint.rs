//! A checkpoint: the file in Git, the commit that adds it, and the trail's record of both.

use serde_json::{Value, json};
use wakeline_git::{Pending, Repository};

use super::facts::Fact;
use super::manifest::{CHECKPOINTS, MANIFEST, Manifest, is_within};
use super::pinned::Pinned;
use crate::kernel::prelude::*;

const SCHEMA: &str = "wakeline.checkpoint/v1";
const SUBJECT_BYTES: usize = 72;

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "PersonaCheckpoint")]
pub struct Checkpoint {
    pub commit: String,
    pub parent: String,
    pub path: String,
    pub question: String,
    pub facts: Vec<HedgedFact>,
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct HedgedFact {
    #[serde(flatten)]
    pub fact: Fact,
    /// What the wake's pack puts before a statement that scored low.
    pub hedge: Option<String>,
}

/// A path from the repository's root, with its content.
pub(super) type File = (String, Vec<u8>);

impl Checkpoint {
    /// Makes the commit, which nothing refers to yet.
    pub(super) fn compose(
        call: &Call,
        pinned: &Pinned,
        question: String,
        facts: Vec<HedgedFact>,
    ) -> Result<Checkpoint> {
        let Pinned { repository, head, manifest, .. } = pinned;
        let path = next_path(pinned)?;
        let content = json!({
            "schema": SCHEMA,
            "personaId": manifest.persona_id,
            "question": question,
            "facts": Vec::from_iter(facts.iter().map(|shown| &shown.fact)),
            "statementsWrittenBy": manifest.model_binding.model_id,
            "quotedFrom": head,
            "previous": manifest.current_checkpoint,
            "trailHead": call.app.head()?,
        });
        let files = [json_file(&path, &content), json_file(MANIFEST, &manifest.pointing_at(&path))];
        let Pending { commit, .. } =
            compose(call, repository, Some(head), manifest, &subject(&question), &files)?;
        Ok(Checkpoint { commit, parent: head.clone(), path, question, facts })
    }

    pub(super) fn pending(&self) -> Pending {
        let paths = vec![self.path.clone(), MANIFEST.to_owned()];
        Pending { commit: self.commit.clone(), parent: Some(self.parent.clone()), paths }
    }
}

pub(super) fn subject(question: &str) -> String {
    text::clip(&format!("Checkpoint: {}", text::printable(question)), SUBJECT_BYTES)
}

/// If the file is a checkpoint, the quotes in it that came from other files. The rest is a question and
/// what a model wrote, which is no evidence. Nor is a quote from a checkpoint, which may be either.
pub(super) fn evidence_in(path: &str, text: &str) -> Option<Vec<String>> {
    let json: Value = serde_json::from_str(text).unwrap_or_default();
    if json["schema"] != SCHEMA && !is_within(path, CHECKPOINTS) {
        return None;
    }
    let mut quotes = Vec::new();
    for fact in json["facts"].as_array().into_iter().flatten() {
        if let (Some(path), Some(quote)) = (fact["path"].as_str(), fact["quote"].as_str())
            && !is_within(path, CHECKPOINTS)
        {
            quotes.push(quote.to_owned());
        }
    }
    Some(quotes)
}

/// What a new persona starts from.
pub(super) fn first(persona_id: &str) -> File {
    json_file(&path_of(0), &json!({"schema": SCHEMA, "personaId": persona_id, "facts": []}))
}

/// A commit under the persona's identity, which names the human who answers for it.
pub(super) fn compose(
    call: &Call,
    repository: &Repository,
    parent: Option<&str>,
    manifest: &Manifest,
    subject: &str,
    files: &[File],
) -> Result<Pending> {
    let message = &format!("{subject}\n\nResponsible-Human: {}\n", manifest.responsible_human);
    let at = call.app.host().now().as_second();
    let draft = wakeline_git::Draft { parent, files, author: &manifest.signature(), at, message };
    repository.compose(&draft).map_err(Error::from)
}

pub(super) fn json_file(path: &str, content: &impl Serialize) -> File {
    let text = serde_json::to_string_pretty(content).expect("it is plain data") + "\n";
    (path.to_owned(), text.into_bytes())
}

fn path_of(number: u64) -> String {
    format!("{CHECKPOINTS}/{number:06}.json")
}

/// One past the highest number, so a pointer that was moved back overwrites nothing.
fn next_path(pinned: &Pinned) -> Result<String> {
    let existing = pinned.repository.git.tree(&pinned.head, &[CHECKPOINTS])?;
    let highest = existing.keys().filter_map(|path| number_of(path)).max().unwrap_or(0);
    Ok(path_of(u64::from(highest) + 1))
}

fn number_of(path: &str) -> Option<u32> {
    let file = path.strip_prefix(CHECKPOINTS)?.strip_prefix('/')?;
    file.strip_suffix(".json")?.parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_numbered_file_of_the_folder_is_a_checkpoint() {
        assert_eq!(number_of(&path_of(42)), Some(42));
        assert_eq!(number_of(&format!("{CHECKPOINTS}/notes.json")), None);
        assert_eq!(number_of("000042.json"), None);
    }
}
