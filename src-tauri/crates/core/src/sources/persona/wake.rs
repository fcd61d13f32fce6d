//! `persona wake`: checks the repository, takes the peer's lease and binds the brain. No model is asked.

use std::path::PathBuf;

use super::cycle::{self, Cycle, CycleView};
use super::events::{
    Binding, Bound, BrainBound, Created, OrganActive, Paths, Prepared, Waking, binding_at,
};
use super::manifest::{Manifest, ModelBinding};
use super::pinned::{Pinned, repository_at};
use crate::contract::Who;
use crate::kernel::prelude::*;
use crate::record::eras::{self, Declaration, EraDeclared};
use crate::record::packs::{self, PackChoice, WakePack};
use crate::record::{deeds, engines};
use crate::sources::{commits, worktrees};
use crate::team::leases::{self, Place, Terms};
use crate::team::peers;

/// Verify a persona's repository and take its peer's lease. This starts no inference
#[derive(Args, Deserialize, JsonSchema)]
pub struct WakePersona {
    /// The root of the persona's repository
    pub dir: PathBuf,
    /// The full hash that HEAD must have
    #[arg(long, value_name = "SHA")]
    pub head: String,
    /// How long the run lasts without a renewal [default: 15m]
    #[arg(long, value_name = "D")]
    pub ttl: Option<Span>,
    #[command(flatten)]
    #[serde(flatten)]
    pub pack: PackChoice,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct PersonaWoken {
    /// Shown only this once.
    pub token: String,
    pub fence: i64,
    pub expires_at: Time,
    pub peer: Who,
    pub pack: WakePack,
    #[serde(flatten)]
    pub binding: Binding,
    #[serde(flatten)]
    pub cycle: CycleView,
}

impl Operation for WakePersona {
    const NAME: &str = "persona.wake";
    const ACCESS: Access = Access::Operator;
    const EXAMPLE: &str = "persona wake wren --head \"$(git -C wren rev-parse HEAD)\"";
    type Data = PersonaWoken;

    fn run(self, call: &Call) -> Result<PersonaWoken> {
        let pinned = Pinned::verify(repository_at(&self.dir)?, &self.head)?;
        let manifest = &pinned.manifest;
        let binding = pinned.binding();
        let history = Vec::from_iter(pinned.repository.git.first_commit(&pinned.head)?);
        let _admitted = leases::admit_wake(call)?;
        // A refusal of the pack comes after that of the lease.
        let found_pack = self.pack.admit(call);
        worktrees::observe_tree(call, &binding.dir);
        call.write(|writer| {
            let peer = peer_of(writer, manifest)?;
            let repository =
                deeds::register_repository(writer, &pinned.repository, &history, false)?;
            leases::expect_free(writer, &peer)?;
            let pack = packs::bind(writer, &found_pack?)?;
            let place = Place { worktree: Some(binding.dir.clone()), ..Place::default() };
            let terms =
                Terms { ttl: self.ttl, process: None, repository: Some(repository), place, pack };
            let lease = leases::grant(writer, &peer, terms)?;
            expect_recovered(writer, &peer)?;
            follow_binding(writer, &peer, &binding.model_binding)?;

            let wake = lease.wake;
            let brain = vec![manifest.brain_entry.clone(), manifest.current_checkpoint.clone()];
            writer.append(waking(writer, &peer, wake, &binding)?)?;
            writer.append(Draft::new(&peer, BrainBound { wake }, Paths { paths: brain }))?;
            writer.append(Draft::new(
                &peer,
                OrganActive { wake },
                Paths { paths: manifest.organ().path_allowlist.clone() },
            ))?;
            Ok(PersonaWoken {
                token: leases::issue_token(writer, &lease)?,
                fence: lease.fence,
                expires_at: lease.expires_at,
                peer: peers::who(writer, &peer)?,
                pack: packs::wake_pack(writer, pack)?,
                binding,
                cycle: Cycle::of(writer, wake)?.view(writer)?,
            })
        })
    }
}

/// It cites the event that holds the peer's last binding, unless more than the commit has changed.
fn waking(reader: &Reader, peer: &PeerId, wake: WakeId, binding: &Binding) -> Result<Draft> {
    let last = match cycle::latest::<Waking>(reader, peer, 1)?.pop() {
        Some(waking) => Some(waking.refs.bound_as.unwrap_or(waking.seq)),
        None => cycle::latest::<Created>(reader, peer, 1)?.pop().map(|created| created.seq),
    };
    let head = binding.head.clone();
    // A linked peer's text could be erased without this peer's.
    if let Some(seq) = last
        && reader.event(seq)?.subject == peer.as_str()
        && let Some(earlier) = binding_at(reader, seq)?
        && *binding == (Binding { head: head.clone(), ..earlier })
    {
        return Ok(Draft::new(peer, Waking { wake, bound_as: last }, Bound::AsBefore { head }));
    }
    Ok(Draft::new(peer, Waking { wake, bound_as: None }, Bound::Anew(binding.clone())))
}

/// The peer that has the manifest's handle. A persona that is new to this home is born into it.
pub(super) fn peer_of(writer: &Writer, manifest: &Manifest) -> Result<PeerId> {
    let handle = text::label("personaId", &manifest.persona_id)?;
    let peer = match peers::by_handle(writer, &handle)? {
        Some(peer) => peer,
        None => peers::born(writer, &handle, &handle, None)?,
    };
    commits::sign_as(writer, &peer, &manifest.signature())?;
    Ok(peer)
}

fn expect_recovered(reader: &Reader, peer: &PeerId) -> Result<()> {
    if !Cycle::unfinished(reader, peer)?.iter().any(Cycle::has::<Prepared>) {
        return Ok(());
    }
    let error =
        Code::Conflict.because("the last cycle was cut short while it committed its checkpoint");
    Err(error.hint("Run `wakeline persona recover DIR`."))
}

/// The manifest is the operator's word, so a change opens an era however brief it turns out to be.
fn follow_binding(writer: &Writer, peer: &PeerId, binding: &ModelBinding) -> Result<()> {
    let Some(engine) = engines::engine_name(&binding.model_id)? else { return Ok(()) };
    let last = match cycle::latest::<Waking>(writer, peer, 1)?.pop() {
        Some(waking) => binding_at(writer, waking.seq)?,
        None => None,
    };
    let is_running = eras::current_engine(writer, peer)?
        .is_some_and(|current| engines::same_engine(&current, &engine));
    if !is_running || last.is_some_and(|last| last.model_binding != *binding) {
        let era = Declaration {
            engine,
            harness: Some(binding.provider_id.clone()),
            ..Declaration::default()
        };
        let now = writer.now();
        let declared = EraDeclared { since: now, until: None, declared_at: Some(now) };
        writer.append(Draft::new(peer, declared, era))?;
    }
    Ok(())
}
