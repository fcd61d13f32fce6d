//! What a work tree is known by: its repository and Git's own id for it. Its path may change, and
//! another tree may take it.

use std::path::Path;
use std::time::{Duration, Instant};

use wakeline_git::{Git, Repository};

use super::WorkTree;
use crate::kernel::prelude::*;
use crate::team::repositories;

/// A vast history goes without its first commit, so that no hook waits for it.
const FIRST_COMMIT_LIMIT: Duration = Duration::from_millis(700);

/// All but the repository are HMACs. A folder outside Git has none of them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct TreeIdentity {
    pub repository: Option<RepositoryId>,
    pub git_id: Option<String>,
    /// Of the stamp of the repository's Git folder, which stays when that is moved.
    pub git_folder: Option<String>,
    pub first_commit: Option<String>,
}

impl TreeIdentity {
    /// `seen` are earlier identities, which save reading a history twice. It runs Git.
    pub fn observe(call: &Call, tree: &WorkTree, seen: &[&TreeIdentity]) -> Result<TreeIdentity> {
        let Some(repository) = &tree.repository else { return Ok(TreeIdentity::default()) };
        let stamp = wakeline_host::folder_stamp(&repository.common_dir);
        let mut identity = call.read(|reader| {
            Ok(TreeIdentity {
                repository: tree.known_repository(reader)?,
                git_id: Some(git_id(reader, &repository.tree_id())),
                git_folder: stamp.map(|stamp| reader.keyed("git folder's stamp", &[&stamp])),
                first_commit: None,
            })
        })?;
        for earlier in seen {
            if identity.first_commit.is_none() && identity.has_same_git_folder(earlier) {
                identity.first_commit.clone_from(&earlier.first_commit);
            }
        }
        if identity.first_commit.is_none()
            && let Some(commit) = first_commit(repository)
        {
            let key = call.read(|reader| Ok(reader.keyed("first commit", &[&commit])))?;
            identity.first_commit = Some(key);
        }
        Ok(identity)
    }

    pub fn is_same_repository(&self, other: &TreeIdentity) -> bool {
        if self.has_same_git_folder(other) {
            return true;
        }
        match (&self.first_commit, &other.first_commit) {
            // A repository's id follows its path, which another project may have taken.
            (Some(own), Some(theirs)) => own == theirs,
            _ => self.repository.is_some() && self.repository == other.repository,
        }
    }

    fn has_same_git_folder(&self, other: &TreeIdentity) -> bool {
        self.git_folder.is_some() && self.git_folder == other.git_folder
    }
}

fn git_id(db: &Db, id: &str) -> String {
    db.keyed("work tree's id", &[id])
}

/// A shallow clone does not have it.
fn first_commit(repository: &Repository) -> Option<String> {
    if repository.common_dir.join("shallow").exists() {
        return None;
    }
    let git = repository.git.clone().until(Instant::now() + FIRST_COMMIT_LIMIT);
    git.first_commit("HEAD").unwrap_or_default()
}

/// The ids of the work trees that exist in the same clone as `tree`.
pub fn present_git_ids(call: &Call, tree: &WorkTree) -> Result<Vec<String>> {
    let Some(repository) = &tree.repository else { return Ok(Vec::new()) };
    let ids = repository.present_tree_ids();
    call.read(|reader| Ok(ids.iter().map(|id| git_id(reader, id)).collect()))
}

/// Whether the work tree with this identity is still at `path`. It runs no Git.
pub fn is_tree_at(call: &Call, identity: &TreeIdentity, path: &Path) -> Result<bool> {
    let Some(found) = Repository::at_root(Git::at(path)) else { return Ok(false) };
    call.read(|reader| {
        let has_same_id =
            identity.git_id.as_ref().is_none_or(|id| *id == git_id(reader, &found.tree_id()));
        Ok(has_same_id && repositories::known(reader, &found)? == identity.repository)
    })
}
