//! `persona show`: a peer's persona, its last wake and its checkpoints.

use wakeline_git::Git;

use super::checkpoint::Checkpoint;
use super::cycle::{self, Cycle, CycleView, RuntimeState};
use super::endpoints;
use super::events::{Binding, Checkpointed, Created, Waking};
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
    let (created, waking) = (
        cycle::latest::<Created>(reader, peer, 1)?.pop(),
        cycle::latest::<Waking>(reader, peer, 1)?.pop(),
    );
    let cycle = waking.as_ref().map(|waking| Cycle::of(reader, waking.refs.wake)).transpose()?;
    let bindings = [created.map(|it| (it.seq, it.body)), waking.map(|it| (it.seq, it.body))];
    let Some((_, Some(mut binding))) = bindings.into_iter().flatten().max_by_key(|(seq, _)| *seq)
    else {
        return Ok(None);
    };
    let own_checkpoint = cycle.as_ref().map(Cycle::body::<Checkpointed>).transpose()?.flatten();
    if let Some(checkpoint) = own_checkpoint.filter(|checkpoint| checkpoint.parent == binding.head)
    {
        binding.head = checkpoint.commit;
    }

    let committed = |Entry { seq, at, refs, body, .. }: Entry<Checkpointed>| {
        Some(CommittedCheckpoint { seq, at, wake: refs.wake, checkpoint: body? })
    };
    let checkpoints: Vec<_> =
        cycle::latest(reader, peer, limit)?.into_iter().filter_map(committed).collect();
    let all = "SELECT count(*) FROM view.persona_steps WHERE peer IN (SELECT value FROM json_each(?1)) AND kind = ?2";
    let last_wake = cycle.map(|cycle| cycle.view(reader)).transpose()?;
    Ok(Some(Persona {
        current_head: None,
        runtime_state: last_wake
            .as_ref()
            .map_or(RuntimeState::Dormant, |wake| wake.standing.runtime_state),
        endpoint_approved: endpoints::is_approved(reader, &binding.model_binding.endpoint()?)?,
        last_wake,
        checkpoints_omitted: reader.count(all, (peer, Checkpointed::NAME))?
            - checkpoints.len() as i64,
        checkpoints,
        binding,
    }))
}
