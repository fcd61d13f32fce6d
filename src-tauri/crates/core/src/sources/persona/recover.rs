//! `persona recover`: after a kill, finishes the cycle or rolls it back, once.

use std::path::PathBuf;

use wakeline_git::Repository;

use super::conclusion::{Ending, conclude};
use super::cycle::{self, Cycle, RuntimeState, Standing};
use super::events::{Binding, Dormant, Waking, binding_at};
use super::pinned::{landing_in, repository_at};
use crate::kernel::prelude::*;
use crate::team::leases::{self, PeerState};

/// Finish or roll back a cycle that was cut short, and free its lease. Your own edits are kept
#[derive(Args, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RecoverPersona {
    /// The root of the persona's repository
    pub dir: PathBuf,
}

#[derive(Clone, Copy, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[schemars(rename = "PersonaRecovery")]
pub enum Recovery {
    /// The checkpoint had reached HEAD, and is now in the work tree and on the trail too.
    Finished,
    /// It had not, and nothing of it is left.
    RolledBack,
    NothingToDo,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct PersonaRecovered {
    pub recovery: Recovery,
    /// The checkpoint's commit, if it was finished.
    pub commit: Option<String>,
    /// The checkpoint's paths where a person's edit was left in place.
    pub kept_edits: Vec<String>,
    #[serde(flatten)]
    pub standing: Standing,
}

impl Operation for RecoverPersona {
    const NAME: &str = "persona.recover";
    const ACCESS: Access = Access::Operator;
    const EXAMPLE: &str = "persona recover wren";
    type Data = PersonaRecovered;

    fn run(self, call: &Call) -> Result<PersonaRecovered> {
        let repository = repository_at(&self.dir)?;
        // Holding it proves that no cycle is running here.
        let landing = landing_in(&repository)?;
        let mut receipt = PersonaRecovered {
            recovery: Recovery::NothingToDo,
            commit: None,
            kept_edits: Vec::new(),
            standing: Standing::AT_REST,
        };
        for cycle in cut_short_in(call, &repository)? {
            let ending = Ending::abandoned(&cycle, Some("it was cut short, and rolled back"))?;
            receipt.standing = Standing::new(RuntimeState::Dormant, ending.inference);
            match conclude(call, Some(&landing), cycle.wake, ending)? {
                Some(landed) => {
                    receipt.recovery = Recovery::Finished;
                    receipt.commit = Some(landed.checkpoint.commit);
                    receipt.kept_edits = landed.kept;
                }
                None => {
                    receipt.recovery = Recovery::RolledBack;
                    receipt.commit = None;
                    receipt.kept_edits.clear();
                }
            }
        }
        Ok(receipt)
    }
}

/// The cycles that were cut short in this work tree. Git is asked only after the read has ended.
fn cut_short_in(call: &Call, repository: &Repository) -> Result<Vec<Cycle>> {
    let mut cycles = Vec::new();
    for (cycle, binding) in call.read(cut_short)? {
        if is_here(&binding, repository) {
            cycles.push(cycle);
        }
    }
    Ok(cycles)
}

/// Each persona's last cycle, with where it ran, if its organ or its lease was never released.
fn cut_short(reader: &Reader) -> Result<Vec<(Cycle, Binding)>> {
    let mut cycles: Vec<(Cycle, Binding)> = Vec::new();
    for peer in reader.values::<PeerId>("SELECT DISTINCT peer FROM view.persona_steps", [])? {
        let Some(Entry { seq, refs, .. }) = cycle::latest::<Waking>(reader, &peer, 1)?.pop() else {
            continue;
        };
        let Some(binding) = binding_at(reader, seq)? else { continue };
        if cycles.iter().any(|(known, _)| known.wake == refs.wake) {
            continue;
        }
        let cycle = Cycle::of(reader, refs.wake)?;
        let latest = leases::latest_wake(reader, &peer)?;
        let shows_as_lapsed =
            latest.is_some_and(|wake| wake.id == cycle.wake && wake.state == PeerState::Lapsed);
        if shows_as_lapsed || !cycle.has::<Dormant>() {
            cycles.push((cycle, binding));
        }
    }
    Ok(cycles)
}

/// A repository that was moved is known by the commit that the wake was pinned to.
fn is_here(binding: &Binding, repository: &Repository) -> bool {
    let Binding { dir, head, .. } = binding;
    dir == repository.root() || (!dir.exists() && repository.git.resolve(head).is_ok())
}
