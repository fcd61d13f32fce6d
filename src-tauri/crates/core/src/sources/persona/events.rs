//! A persona's lifecycle on the trail. Each step names its wake, and cites the text of an earlier one.
//! Version 1 of a step repeated that text instead.

use std::path::PathBuf;

use wakeline_packs::Piece;

use super::checkpoint::{Checkpoint, HedgedFact};
use super::manifest::{GitIdentity, ModelBinding};
use crate::kernel::ERASED;
use crate::kernel::prelude::*;

/// A persona at one commit of its repository.
#[derive(Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "PersonaBinding")]
pub struct Binding {
    pub dir: PathBuf,
    pub head: String,
    pub responsible_human: String,
    /// The persona itself, as its commits name it.
    pub author: GitIdentity,
    pub model_binding: ModelBinding,
}

/// What is known about whether a model ran.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "kebab-case")]
pub enum Inference {
    NotStarted,
    /// A question may have been taken, and no completion came back.
    Unconfirmed,
    Confirmed,
}

impl From<wakeline_model::Inference> for Inference {
    fn from(inference: wakeline_model::Inference) -> Inference {
        match inference {
            wakeline_model::Inference::NotStarted => Inference::NotStarted,
            wakeline_model::Inference::Unconfirmed => Inference::Unconfirmed,
            wakeline_model::Inference::Confirmed => Inference::Confirmed,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(rename = "PersonaOutcome")]
pub enum Outcome {
    Checkpointed,
    Failed,
    Cancelled,
    /// It was killed, or lost its lease.
    Interrupted,
    /// It ended with no question asked.
    Slept,
}
named_variants!(Inference, Outcome);

#[derive(Serialize, Deserialize)]
pub(super) struct Created {}

impl Kind for Created {
    const NAME: &str = "persona.created";
    const PLACES: &[&str] = &["dir"];
    type Subject = PeerId;
    type Body = Binding;

    fn tell(entry: &Entry<Self>, _: &Reader) -> Result<Told> {
        Told::new("got a persona in", entry.text(|body| body.dir.to_string_lossy()))
    }
}

#[derive(Serialize, Deserialize)]
pub(super) struct Waking {
    pub wake: WakeId,
    /// The event that holds its binding, if only the commit differs from that.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub bound_as: Option<Seq>,
}

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
pub(super) enum Bound {
    Anew(Binding),
    AsBefore { head: String },
}

impl Kind for Waking {
    const NAME: &str = "persona.waking";
    const VERSION: u32 = 2;
    const PLACES: &[&str] = &["dir"];
    type Subject = PeerId;
    type Body = Bound;

    fn tell(entry: &Entry<Self>, _: &Reader) -> Result<Told> {
        let head = entry.text(|bound| match bound {
            Bound::Anew(Binding { head, .. }) | Bound::AsBefore { head } => head,
        });
        Told::new("began a verified wake at", head)
    }
}

/// The binding of a [`Created`] or a [`Waking`]. None if it was erased.
pub(super) fn binding_at(reader: &Reader, seq: Seq) -> Result<Option<Binding>> {
    let event = reader.event(seq)?;
    if let Some(created) = event.decode::<Created>()? {
        return Ok(created.body);
    }
    let Entry { refs, body, .. } = event.entry::<Waking>()?;
    match (body, refs.bound_as) {
        (Some(Bound::Anew(binding)), _) => Ok(Some(binding)),
        (Some(Bound::AsBefore { head }), Some(earlier)) => {
            Ok(binding_at(reader, earlier)?.map(|binding| Binding { head, ..binding }))
        }
        _ => Ok(None),
    }
}

/// Declares a step whose refs are the wake alone, and whose body is some paths.
macro_rules! step {
    ($kind:ident, $name:literal, $verb:literal) => {
        #[derive(Serialize, Deserialize)]
        pub(super) struct $kind {
            pub wake: WakeId,
        }

        impl Kind for $kind {
            const NAME: &str = $name;
            const PLACES: &[&str] = &["paths"];
            type Subject = PeerId;
            type Body = Paths;

            fn tell(entry: &Entry<Self>, _: &Reader) -> Result<Told> {
                Told::new($verb, entry.text(|body| body.paths.join(", ")))
            }
        }
    };
}

#[derive(Serialize, Deserialize)]
pub(super) struct Paths {
    pub paths: Vec<String>,
}

step!(BrainBound, "persona.brain_bound", "bound its brain");
step!(OrganActive, "persona.organ_active", "may read");

/// Written before the question leaves, so that no kill can hide an inference.
#[derive(Serialize, Deserialize)]
pub(super) struct Asking {
    pub wake: WakeId,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Asked {
    pub text: String,
    /// False where the checkpoint repeats the question, so that search finds it there.
    #[serde(default)]
    pub is_only_copy: bool,
}

impl Kind for Asking {
    const NAME: &str = "persona.asking";
    type Subject = PeerId;
    type Body = Asked;

    fn tell(entry: &Entry<Self>, _: &Reader) -> Result<Told> {
        Told::new("is asking its model", entry.text(|body| &body.text))
    }

    fn searchable(body: Asked) -> Option<String> {
        body.is_only_copy.then_some(body.text)
    }
}

#[derive(Serialize, Deserialize)]
pub(super) struct Answered {
    pub wake: WakeId,
    /// How each fact measured, whether or not the answer was accepted.
    pub pieces: Vec<Piece>,
}

impl Kind for Answered {
    const NAME: &str = "persona.answered";
    type Subject = PeerId;
    type Body = Empty;

    fn tell(entry: &Entry<Self>, _: &Reader) -> Result<Told> {
        Told::new("got an answer with", text::counted(entry.refs.pieces.len(), "fact"))
    }
}

/// Written before Git is touched, so that recovery knows which commit to look for.
#[derive(Serialize, Deserialize)]
pub(super) struct Prepared {
    pub wake: WakeId,
    /// The event that holds the question.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub asking: Option<Seq>,
}

/// A [`Checkpoint`] as it is stored.
#[derive(Serialize, Deserialize)]
pub(super) struct PreparedCheckpoint {
    pub commit: String,
    parent: String,
    path: String,
    /// Only in version 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    question: Option<String>,
    facts: Vec<HedgedFact>,
}

impl From<Checkpoint> for PreparedCheckpoint {
    fn from(Checkpoint { commit, parent, path, facts, .. }: Checkpoint) -> PreparedCheckpoint {
        PreparedCheckpoint { commit, parent, path, question: None, facts }
    }
}

impl Kind for Prepared {
    const NAME: &str = "persona.prepared";
    const VERSION: u32 = 2;
    const PLACES: &[&str] = &["path"];
    type Subject = PeerId;
    type Body = PreparedCheckpoint;

    fn tell(entry: &Entry<Self>, _: &Reader) -> Result<Told> {
        Told::new("prepared the checkpoint", entry.text(|body| &body.path))
    }

    fn searchable(body: PreparedCheckpoint) -> Option<String> {
        // Version 1 is found by its copy in the step that follows.
        if body.question.is_some() { None } else { Some(quotes(body.facts)) }
    }
}

fn quotes(facts: Vec<HedgedFact>) -> String {
    let quotes: Vec<String> = facts.into_iter().map(|hedged| hedged.fact.quote).collect();
    quotes.join("\n")
}

impl Entry<Prepared> {
    /// None if it was erased.
    pub(super) fn checkpoint(self, reader: &Reader) -> Result<Option<Checkpoint>> {
        let Some(PreparedCheckpoint { commit, parent, path, question, facts }) = self.body else {
            return Ok(None);
        };
        let question = match reader.optional_entry::<Asking>(self.refs.asking)? {
            Some(asking) => asking.text(|question| &question.text),
            None => question.unwrap_or_default(),
        };
        Ok(Some(Checkpoint { commit, parent, path, question, facts }))
    }
}

#[derive(Serialize, Deserialize)]
pub(super) struct Checkpointed {
    pub wake: WakeId,
    /// The event that holds the checkpoint.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub prepared: Option<Seq>,
}

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
pub(super) enum CheckpointedBody {
    /// Only in version 1.
    Repeated(Checkpoint),
    Cited(Empty),
}

impl Kind for Checkpointed {
    const NAME: &str = "persona.checkpointed";
    const VERSION: u32 = 2;
    type Subject = PeerId;
    type Body = CheckpointedBody;

    fn tell(entry: &Entry<Self>, reader: &Reader) -> Result<Told> {
        let question = entry.checkpoint(reader)?.map(|checkpoint| checkpoint.question);
        Told::new("checkpointed", question.unwrap_or_else(|| ERASED.into()))
    }

    fn searchable(body: CheckpointedBody) -> Option<String> {
        let CheckpointedBody::Repeated(Checkpoint { question, facts, .. }) = body else {
            return None;
        };
        Some(format!("{question}\n{}", quotes(facts)))
    }
}

impl Entry<Checkpointed> {
    /// None if it was erased.
    pub(super) fn checkpoint(&self, reader: &Reader) -> Result<Option<Checkpoint>> {
        match (&self.body, reader.optional_entry::<Prepared>(self.refs.prepared)?) {
            (Some(CheckpointedBody::Repeated(checkpoint)), _) => Ok(Some(checkpoint.clone())),
            (Some(CheckpointedBody::Cited(_)), Some(prepared)) => prepared.checkpoint(reader),
            _ => Ok(None),
        }
    }
}

#[derive(Serialize, Deserialize)]
pub(super) struct Dormant {
    pub wake: WakeId,
    pub outcome: Outcome,
    pub inference: Inference,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Cause {
    pub cause: Option<String>,
}

impl Kind for Dormant {
    const NAME: &str = "persona.dormant";
    type Subject = PeerId;
    type Body = Cause;

    fn tell(entry: &Entry<Self>, _: &Reader) -> Result<Told> {
        Told::new(
            "released its organ",
            entry.text(|body| body.cause.as_deref().unwrap_or_default()),
        )
    }
}
