//! The branch that a repository's work is merged into.

use std::collections::BTreeMap;

use wakeline_git::{Branches, Tip};

use crate::kernel::prelude::*;
use crate::team::repositories;

/// The branch that work is merged into, by a repository's id or name.
#[derive(Default, Deserialize)]
pub struct BaseBranches(BTreeMap<String, String>);

impl Setting for BaseBranches {
    const KEY: &str = "base_branches";
}

/// A repository's base branch: the local one, then that of `origin`, as far as they exist.
pub fn bases(call: &Call, repository: &RepositoryId, branches: &Branches) -> Result<Vec<Tip>> {
    let BaseBranches(configured) = call.setting()?;
    let name = call.read(|reader| repositories::name(reader, repository))?;
    let configured = configured.get(repository.as_str()).or_else(|| configured.get(&name?));
    Ok(branches.bases(configured.map(String::as_str)))
}
