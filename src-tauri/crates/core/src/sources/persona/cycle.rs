//! One wake of a persona, read back from its steps on the trail.

use super::checkpoint::Checkpoint;
use super::events::{
    Answered, Asking, Binding, BrainBound, Checkpointed, Dormant, Inference, OrganActive, Outcome,
    Prepared, Waking, binding_at,
};
use crate::kernel::prelude::*;
use crate::record::packs;
use crate::team::leases::{self, PeerState};
use crate::team::peers;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum RuntimeState {
    Dormant,
    BoundNotInferencing,
    Inferencing,
    Checkpointing,
    /// Its cycle was cut short with a checkpoint prepared, which may or may not be in Git.
    NeedsRecovery,
}
named_variants!(RuntimeState, StepName);

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
#[schemars(rename = "PersonaStepName")]
pub enum StepName {
    Waking,
    BrainBound,
    OrganActive,
    Asking,
    Answered,
    Checkpointed,
    Dormant,
}

const STEPS: [(&str, StepName); 7] = [
    (Waking::NAME, StepName::Waking),
    (BrainBound::NAME, StepName::BrainBound),
    (OrganActive::NAME, StepName::OrganActive),
    (Asking::NAME, StepName::Asking),
    (Answered::NAME, StepName::Answered),
    (Checkpointed::NAME, StepName::Checkpointed),
    (Dormant::NAME, StepName::Dormant),
];

/// Where a persona stands. Every receipt about one says so.
#[derive(Clone, Copy, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Standing {
    pub runtime_state: RuntimeState,
    /// False only when it is certain that no model ran.
    pub model_inference_started: bool,
    pub inference: Inference,
}

impl Standing {
    pub(super) const AT_REST: Standing =
        Standing::new(RuntimeState::Dormant, Inference::NotStarted);

    pub(super) const fn new(runtime_state: RuntimeState, inference: Inference) -> Standing {
        Standing {
            runtime_state,
            model_inference_started: !matches!(inference, Inference::NotStarted),
            inference,
        }
    }
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "PersonaStep")]
pub struct Step {
    pub step: StepName,
    pub seq: Seq,
    pub at: Time,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "PersonaCycle")]
pub struct CycleView {
    pub wake: WakeId,
    #[serde(flatten)]
    pub standing: Standing,
    pub steps: Vec<Step>,
    /// Null until it is dormant again.
    pub outcome: Option<Outcome>,
    /// Why it ended without a checkpoint.
    pub cause: Option<String>,
}

pub(super) struct Cycle {
    pub wake: WakeId,
    steps: Vec<Event>,
}

impl Cycle {
    /// A wake that is not a persona's has no steps.
    pub fn of(reader: &Reader, wake: WakeId) -> Result<Cycle> {
        let seqs = reader.values("SELECT seq FROM view.persona_steps WHERE wake = ?1", [wake])?;
        let steps = reader.events(Filter::among(&seqs))?;
        Ok(Cycle { wake, steps })
    }

    /// The peer's cycles that have not returned to DORMANT.
    pub fn unfinished(reader: &Reader, peer: &PeerId) -> Result<Vec<Cycle>> {
        let wakes = reader.values(
            "SELECT wake FROM view.persona_wakes WHERE peer IN (SELECT value FROM json_each(?1))",
            [peers::group(reader, peer)?],
        )?;
        wakes.into_iter().map(|wake| Cycle::of(reader, wake)).collect()
    }

    pub fn has<K: Kind>(&self) -> bool {
        self.seq_of::<K>().is_some()
    }

    pub fn step<K: Kind>(&self) -> Result<Option<Entry<K>>> {
        for step in &self.steps {
            if step.kind == K::NAME {
                return Ok(Some(step.entry()?));
            }
        }
        Ok(None)
    }

    pub fn seq_of<K: Kind>(&self) -> Option<Seq> {
        self.steps.iter().find(|step| step.kind == K::NAME).map(|step| step.seq)
    }

    /// None if it was erased.
    pub fn binding(&self, reader: &Reader) -> Result<Option<Binding>> {
        match self.seq_of::<Waking>() {
            Some(waking) => binding_at(reader, waking),
            None => Ok(None),
        }
    }

    /// The checkpoint that it prepared, which may or may not be in Git.
    pub fn checkpoint(&self, reader: &Reader) -> Result<Option<Checkpoint>> {
        match self.step::<Prepared>()? {
            Some(prepared) => prepared.checkpoint(reader),
            None => Ok(None),
        }
    }

    pub fn inference(&self) -> Result<Inference> {
        let inference = match self.step::<Dormant>()? {
            Some(dormant) => dormant.refs.inference,
            None if self.has::<Answered>() => Inference::Confirmed,
            None if self.has::<Asking>() => Inference::Unconfirmed,
            None => Inference::NotStarted,
        };
        Ok(inference)
    }

    pub fn standing(&self, reader: &Reader) -> Result<Standing> {
        let is_awake = leases::wake(reader, self.wake)?.state == PeerState::Awake;
        let state = if self.has::<Dormant>() {
            RuntimeState::Dormant
        } else if !is_awake && self.has::<Prepared>() {
            RuntimeState::NeedsRecovery
        } else if !is_awake {
            RuntimeState::Dormant
        } else if self.has::<Answered>() {
            RuntimeState::Checkpointing
        } else if self.has::<Asking>() {
            RuntimeState::Inferencing
        } else {
            RuntimeState::BoundNotInferencing
        };
        Ok(Standing::new(state, self.inference()?))
    }

    pub fn view(&self, reader: &Reader) -> Result<CycleView> {
        let mut steps = Vec::new();
        for event in &self.steps {
            if let Some(&(_, step)) = STEPS.iter().find(|(kind, _)| *kind == event.kind) {
                steps.push(Step { step, seq: event.seq, at: event.at });
            }
        }
        let dormant = self.step::<Dormant>()?;
        Ok(CycleView {
            wake: self.wake,
            standing: self.standing(reader)?,
            steps,
            outcome: dormant.as_ref().map(|dormant| dormant.refs.outcome),
            cause: dormant.and_then(|dormant| dormant.body?.cause),
        })
    }
}

/// The peer's latest steps of one kind, newest first.
pub(super) fn latest<K: Kind>(
    reader: &Reader,
    peer: &PeerId,
    limit: usize,
) -> Result<Vec<Entry<K>>> {
    let newest = "SELECT seq FROM view.persona_steps
                  WHERE peer IN (SELECT value FROM json_each(?1)) AND kind = ?2
                  ORDER BY seq DESC LIMIT ?3";
    let seqs = reader.values(newest, (peers::group(reader, peer)?, K::NAME, limit as i64))?;
    seqs.into_iter().map(|seq| reader.entry(seq)).collect()
}

pub(super) fn fold(fold: &Fold, event: &Event) -> Result<()> {
    if !event.kind.starts_with("persona.") {
        return Ok(());
    }
    let step = (event.seq, &event.subject, &event.kind, &event.refs);
    fold.execute(
        "INSERT INTO view.persona_steps (seq, peer, kind, wake) VALUES (?1, ?2, ?3, ?4 ->> 'wake')",
        step,
    )?;
    if let Some(Entry { subject, refs, .. }) = event.decode::<Waking>()? {
        fold.execute(
            "INSERT INTO view.persona_wakes (wake, peer) VALUES (?1, ?2)",
            (refs.wake, subject),
        )?;
    } else if let Some(Entry { refs, .. }) = event.decode::<Answered>()? {
        packs::keep_measured_facts(fold, refs.wake, event.seq, &refs.pieces)?;
    } else if let Some(Entry { refs, .. }) = event.decode::<Dormant>()? {
        fold.execute("DELETE FROM view.persona_wakes WHERE wake = ?1", [refs.wake])?;
    }
    Ok(())
}

/// Whether this very peer has taken any step as a persona.
pub fn is_persona(db: &Db, peer: &PeerId) -> Result<bool> {
    db.exists("SELECT 1 FROM view.persona_steps WHERE peer = ?1", [peer])
}
