//! A persona's lifecycle on the trail. Each step names its wake.

use std::path::PathBuf;

use wakeline_packs::Piece;

use super::checkpoint::Checkpoint;
use super::manifest::{GitIdentity, ModelBinding};
use crate::kernel::prelude::*;

/// A persona at one commit of its repository.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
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

/// Declares a step whose refs are the wake alone.
macro_rules! step {
    ($kind:ident, $name:literal, $body:ty, $verb:literal, $text:expr $(, places: $places:expr)?) => {
        #[derive(Serialize, Deserialize)]
        pub(super) struct $kind {
            pub wake: WakeId,
        }

        impl Kind for $kind {
            const NAME: &str = $name;
            $(const PLACES: &[&str] = &$places;)?
            type Subject = PeerId;
            type Body = $body;

            fn tell(entry: &Entry<Self>, _: &Reader) -> Result<Told> {
                Told::new($verb, entry.text($text))
            }
        }
    };
}

#[derive(Serialize, Deserialize)]
pub(super) struct Paths {
    pub paths: Vec<String>,
}

step!(Waking, "persona.waking", Binding, "began a verified wake at", |body| &body.head, places: ["dir"]);
step!(BrainBound, "persona.brain_bound", Paths, "bound its brain", |body| body.paths.join(", "), places: ["paths"]);
step!(OrganActive, "persona.organ_active", Paths, "may read", |body| body.paths.join(", "), places: ["paths"]);
// Written before the question leaves, so that no kill can hide an inference.
step!(Asking, "persona.asking", Text, "is asking its model", |body| &body.text);
// Written before Git is touched, so that recovery knows which commit to look for.
step!(Prepared, "persona.prepared", Checkpoint, "prepared the checkpoint", |body| &body.path, places: ["path"]);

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

#[derive(Serialize, Deserialize)]
pub(super) struct Checkpointed {
    pub wake: WakeId,
}

impl Kind for Checkpointed {
    const NAME: &str = "persona.checkpointed";
    const PLACES: &[&str] = &["path"];
    type Subject = PeerId;
    type Body = Checkpoint;

    fn tell(entry: &Entry<Self>, _: &Reader) -> Result<Told> {
        Told::new("checkpointed", entry.text(|body| &body.question))
    }

    fn searchable(body: Checkpoint) -> Option<String> {
        let mut lines = vec![body.question];
        for hedged in body.facts {
            lines.push(hedged.fact.quote);
        }
        Some(lines.join("\n"))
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
