//! The events that hold what a run said. All are in the `operator` tier, and none can be searched.

use crate::kernel::prelude::*;
use crate::team::peers;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum ExcerptKind {
    /// A prompt that asks for new work.
    Task,
    /// A prompt that answers a question, or adds to the task.
    FollowUp,
    /// The agent's last words of a turn.
    Answer,
    /// The last words of a turn that was not about the card's task.
    Detour,
    Title,
    /// What it needs permission for.
    Request,
    /// A question that it asks within a turn.
    Question,
    Error,
    /// What it did last, a step on each line, in a turn that did not finish.
    Steps,
}
named_variants!(ExcerptKind);

/// The run that a text is from.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Origin {
    /// `None` for a past run that is known from its log.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub wake: Option<WakeId>,
    /// The key of the agent's session, as usage has it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub session: Option<String>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ExcerptKept {
    pub kind: ExcerptKind,
    #[serde(flatten)]
    pub origin: Origin,
    /// The excerpt with the question that a follow-up answers.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub replies_to: Option<Seq>,
    /// The requests whose commands these steps may repeat.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub cites: Vec<Seq>,
    /// The last event before a detour began.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub after: Option<Seq>,
}

impl ExcerptKept {
    pub(super) fn new(kind: ExcerptKind, origin: Origin) -> ExcerptKept {
        ExcerptKept { kind, origin, replies_to: None, cites: Vec::new(), after: None }
    }
}

impl Kind for ExcerptKept {
    const NAME: &str = "excerpt.kept";
    const QUOTES: bool = true;
    type Subject = PeerId;
    type Body = Text;

    fn tell(entry: &Entry<Self>, _: &Reader) -> Result<Told> {
        let verb = match entry.refs.kind {
            ExcerptKind::Task => "was given a task",
            ExcerptKind::FollowUp => "was told more",
            ExcerptKind::Answer | ExcerptKind::Detour => "answered",
            ExcerptKind::Title => "named its work",
            ExcerptKind::Request => "asked for permission",
            ExcerptKind::Question => "asked a question",
            ExcerptKind::Error => "hit an error",
            ExcerptKind::Steps => "left off after",
        };
        Told::new(verb, entry.body.as_ref().map_or("", |body| body.text.as_str()))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum StepStatus {
    Pending,
    InProgress,
    Completed,
}

/// The whole plan after a change. Its body has only the texts that no earlier plan had.
#[derive(Serialize, Deserialize)]
pub struct PlanChanged {
    #[serde(flatten)]
    pub origin: Origin,
    pub steps: Vec<StepRef>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct StepRef {
    /// The agent's own number for it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub id: Option<u32>,
    pub status: StepStatus,
    /// The earlier plan whose body has its text, unless this one's has.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub source: Option<Seq>,
    /// Which of that body's texts it is.
    pub index: usize,
}

#[derive(Serialize, Deserialize)]
pub struct NewSteps {
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub texts: Vec<String>,
}

impl Kind for PlanChanged {
    const NAME: &str = "plan.changed";
    type Subject = PeerId;
    type Body = NewSteps;

    fn tell(entry: &Entry<Self>, _: &Reader) -> Result<Told> {
        let steps = &entry.refs.steps;
        let done = steps.iter().filter(|step| step.status == StepStatus::Completed).count();
        Told::new("updated its plan", format!("{done} of {} done", steps.len()))
    }
}

/// The operator has moved a task to this peer, who may now read the excerpts that it `lends`.
#[derive(Serialize, Deserialize)]
pub struct TaskCarried {
    pub from: PeerId,
    pub lends: Vec<Seq>,
}

impl Kind for TaskCarried {
    const NAME: &str = "task.carried";
    type Subject = PeerId;
    type Body = Empty;

    fn tell(entry: &Entry<Self>, reader: &Reader) -> Result<Told> {
        let from = peers::who(reader, &entry.refs.from)?;
        Told::new("took over a task", format!("From {}", from.name))
    }
}

/// Wakeline saw it, whoever is calling.
pub(super) fn draft<K: Kind<Subject = PeerId>>(peer: &PeerId, refs: K, body: K::Body) -> Draft {
    Draft::new(peer, refs, body).tier(Tier::Operator).by(Id::wakeline())
}
