//! The branch that a repository's work is merged into.

use std::collections::BTreeMap;

use wakeline_git::{Branches, Repository, Tip};

use crate::kernel::prelude::*;
use crate::team::repositories;

/// The branch that work is merged into, by a repository's id or name.
#[derive(Default, Deserialize)]
pub struct BaseBranches(BTreeMap<String, String>);

impl Setting for BaseBranches {
    const KEY: &str = "base_branches";
}

/// The base branch that the operator named for a repository.
pub fn configured_base(reader: &Reader, repository: &RepositoryId) -> Result<Option<String>> {
    let BaseBranches(mut configured) = reader.setting()?;
    if let Some(branch) = configured.remove(repository.as_str()) {
        return Ok(Some(branch));
    }
    Ok(repositories::name(reader, repository)?.and_then(|name| configured.remove(&name)))
}

/// A repository's base branch: the local one, then that of `origin`, as far as they exist.
pub fn bases(call: &Call, repository: &RepositoryId, clone: &Repository) -> Result<Vec<Tip>> {
    let configured = call.read(|reader| configured_base(reader, repository))?;
    match clone.bases_in_files(configured.as_deref()) {
        Some(bases) => Ok(bases),
        None => Ok(clone.git.branches()?.bases(configured.as_deref())),
    }
}

/// Like [`bases`], but with the reason where there is none.
pub fn find_bases(branches: &Branches, configured: Option<&str>) -> Result<Vec<Tip>, String> {
    let bases = branches.bases(configured);
    if !bases.is_empty() {
        return Ok(bases);
    }
    Err(match configured {
        Some(name) => format!("the base branch {name}, which the config names, does not exist"),
        None => "no base branch was found".to_owned(),
    })
}

/// Why a repository that has branches has no base branch. The home need not know it yet.
pub fn why_no_base(call: &Call, repository: &Repository) -> Result<Option<String>> {
    let branches = repository.git.branches()?;
    if branches.is_empty() {
        return Ok(None);
    }
    let configured = call.read(|reader| match repositories::known(reader, repository)? {
        Some(id) => configured_base(reader, &id),
        None => Ok(reader.setting::<BaseBranches>()?.0.remove(&repository.name())),
    })?;
    Ok(find_bases(&branches, configured.as_deref()).err())
}
