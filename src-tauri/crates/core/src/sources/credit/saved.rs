//! Sightings that hooks have saved, until whoever comes next enters them.

use std::collections::BTreeSet;
use std::path::PathBuf;

use super::lookout::{self, SavedSighting, Sighting};
use super::runs::{self, Maker};
use crate::kernel::prelude::*;
use crate::record::deeds;
use crate::sources::worktrees::Pace;
use crate::team::{peers, repositories};

pub struct Saved {
    pub file: PathBuf,
    pub sighting: Sighting,
    /// None while no hook of its run has reached the trail.
    pub maker: Option<Maker>,
}

/// All sightings, oldest first. Those of erased peers are removed instead.
fn all(call: &Call) -> Result<Vec<Saved>> {
    let mut all = Vec::new();
    for SavedSighting { file, sighting } in lookout::sightings(call.app.home()) {
        let maker = call.read(|reader| runs::maker_at(reader, &sighting.run, sighting.at))?;
        if let Some(Maker { peer, .. }) = &maker
            && call.read(|reader| peers::is_erased(reader, peer))?
        {
            lookout::remove(&file)?;
        } else {
            all.push(Saved { file, sighting, maker });
        }
    }
    Ok(all)
}

pub fn of_repository(call: &Call, id: &RepositoryId) -> Result<Vec<Saved>> {
    let mut found = Vec::new();
    for saved in all(call)? {
        if known_repository(call, &saved.sighting)?.as_ref() == Some(id) {
            found.push(saved);
        }
    }
    Ok(found)
}

fn known_repository(call: &Call, sighting: &Sighting) -> Result<Option<RepositoryId>> {
    call.read(|reader| repositories::known(reader, &sighting.tree()))
}

/// Traces each repository in which a hook has seen commits. It never fails what it is part of, and
/// what is left undone stays saved. The caller must hold no repository's turn.
pub fn enter_saved(call: &Call, pace: Pace) {
    let repositories = repositories_with_sightings(call, pace).unwrap_or_else(|error| {
        tracing::debug!("saved commits are left for later: {error}");
        BTreeSet::new()
    });
    for id in repositories {
        if let Err(error) = enter_in(call, &id, pace) {
            tracing::debug!("the saved commits of {id} are left for later: {error}");
        }
    }
}

fn enter_in(call: &Call, id: &RepositoryId, pace: Pace) -> Result<()> {
    let _turn = pace.take_turn(call, &id.to_id())?;
    super::trace(call, id, &[], pace)?;
    Ok(())
}

/// A repository that only a run has been in so far is added.
fn repositories_with_sightings(call: &Call, pace: Pace) -> Result<BTreeSet<RepositoryId>> {
    let mut ids = BTreeSet::new();
    for Saved { sighting, maker, .. } in all(call)? {
        if maker.is_none() {
            continue;
        }
        if known_repository(call, &sighting)?.is_none() {
            let history = Vec::from_iter(sighting.first_commit.clone());
            pace.write(call, |writer| {
                deeds::register_repository(writer, &sighting.main_tree(), &history, false)?;
                Ok(())
            })?;
        }
        ids.extend(known_repository(call, &sighting)?);
    }
    Ok(ids)
}

/// For an erasure: enters what can be entered, and removes the rest.
pub fn forget_saved(call: &Call) -> Result<()> {
    enter_saved(call, Pace::patient());
    lookout::remove_text(call.app.home())
}
