//! `persona show`: a peer's persona, its last wake and its checkpoints.

use wakeline_git::Git;

use super::checkpoint::Checkpoint;
use super::cycle::{self, Cycle, CycleView, RuntimeState};
use super::endpoints;
use super::events::{Binding, Checkpointed, Created, Waking, binding_at};
use crate::kernel::prelude::*;
use crate::team::peers;

/// Show a peer's persona, its last wake and its checkpoints
#[derive(Args, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ShowPersona {
    /// An id, a handle, or a name that only one peer bears
    pub peer: String,
    /// How many checkpoints to list [default: 10]
    #[arg(long, value_name = "N")]
    pub limit: Option<u32>,
}

#[derive(Serialize, JsonSchema)]
pub struct PersonaShown {
    /// Null for a peer that has none.
    pub persona: Option<Persona>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Persona {
    /// As it was last created or woken, with `head` moved on by its own checkpoint.
    #[serde(flatten)]
    pub binding: Binding,
    /// What HEAD is now. Null if the repository cannot be read.
    pub current_head: Option<String>,
    pub runtime_state: RuntimeState,
    pub endpoint_approved: bool,
    pub last_wake: Option<CycleView>,
    /// Newest first.
    pub checkpoints: Vec<CommittedCheckpoint>,
    pub checkpoints_omitted: i64,
}

#[derive(Serialize, JsonSchema)]
pub struct CommittedCheckpoint {
    pub seq: Seq,
    pub at: Time,
    pub wake: WakeId,
    #[serde(flatten)]
    pub checkpoint: Checkpoint,
}

impl Operation for ShowPersona {
    const NAME: &str = "persona.show";
    const ACCESS: Access = Access::Read;
    const EXAMPLE: &str = "persona show wren";
    type Data = PersonaShown;

    fn run(self, call: &Call) -> Result<PersonaShown> {
        let limit = page_size(self.limit, 10)?;
        let mut persona =
            call.read(|reader| persona(reader, &peers::resolve(reader, &self.peer)?, limit))?;
        if let Some(persona) = &mut persona {
            persona.current_head = Git::at(&persona.binding.dir).head().unwrap_or_default();
        }
        Ok(PersonaShown { persona })
    }
}

fn persona(reader: &Reader, peer: &PeerId, limit: usize) -> Result<Option<Persona>> {
    let created = cycle::latest::<Created>(reader, peer, 1)?.pop();
    let waking = cycle::latest::<Waking>(reader, peer, 1)?.pop();
    let cycle = match &waking {
        Some(waking) => Some(Cycle::of(reader, waking.refs.wake)?),
        None => None,
    };
    let latest_binding = match (created, waking) {
        (Some(created), Some(waking)) if created.seq > waking.seq => created.body,
        (_, Some(waking)) => binding_at(reader, waking.seq)?,
        (Some(created), None) => created.body,
        (None, None) => None,
    };
    let Some(mut binding) = latest_binding else { return Ok(None) };

    let mut runtime_state = RuntimeState::Dormant;
    let mut last_wake = None;
    if let Some(cycle) = cycle {
        if cycle.has::<Checkpointed>()
            && let Some(checkpoint) = cycle.checkpoint(reader)?
            && checkpoint.parent == binding.head
        {
            binding.head = checkpoint.commit;
        }
        let view = cycle.view(reader)?;
        runtime_state = view.standing.runtime_state;
        last_wake = Some(view);
    }

    let mut checkpoints = Vec::new();
    for entry in cycle::latest::<Checkpointed>(reader, peer, limit)? {
        if let Some(checkpoint) = entry.checkpoint(reader)? {
            let Entry { seq, at, refs, .. } = entry;
            checkpoints.push(CommittedCheckpoint { seq, at, wake: refs.wake, checkpoint });
        }
    }
    let count_steps = "SELECT count(*) FROM view.persona_steps
                       WHERE peer IN (SELECT value FROM json_each(?1)) AND kind = ?2";
    let total = reader.count(count_steps, (peers::group(reader, peer)?, Checkpointed::NAME))?;
    Ok(Some(Persona {
        current_head: None,
        runtime_state,
        endpoint_approved: endpoints::is_approved(reader, &binding.model_binding.endpoint()?)?,
        last_wake,
        checkpoints_omitted: total - checkpoints.len() as i64,
        checkpoints,
        binding,
    }))
}
