//! A clone on another machine, which is known by what that machine says of it.

use wakeline_git::Repository;

use super::RepositoryLocated;
use super::folders::{add_named, by_key, first_commit_key};
use crate::kernel::prelude::*;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct RemoteClone {
    name: String,
    /// Its main folder over there.
    pub folder: String,
    /// What clones of one repository have in common. None before there is one, or if Git was too slow.
    pub first_commit: Option<String>,
}

impl RemoteClone {
    /// On the machine that has it.
    pub fn observe(repository: &Repository) -> RemoteClone {
        RemoteClone {
            name: repository.name(),
            folder: repository.main_folder().to_string_lossy().into_owned(),
            first_commit: repository.git.first_commit("HEAD").unwrap_or_default(),
        }
    }

    /// Stands for this clone on that machine, wherever text may not be kept.
    pub fn key(&self, db: &Db, machine: &str) -> String {
        db.keyed("remote clone", &[machine, &self.folder])
    }

    /// The id of its repository, which is added if it is new.
    pub fn register(&self, writer: &Writer, machine: &str) -> Result<RepositoryId> {
        let mut keys = vec![self.key(writer, machine)];
        if let Some(first) = &self.first_commit {
            keys.push(first_commit_key(writer, first));
        }
        let mut holders = Vec::new();
        for key in &keys {
            holders.push(by_key(writer, key)?);
        }
        let id = match holders.iter().flatten().next_back() {
            Some(id) => id.clone(),
            None => add_named(writer, text::label("the repository's name", &self.name)?)?,
        };
        if holders.iter().any(|holder| holder.as_ref() != Some(&id)) {
            let located = RepositoryLocated { keys, watched: None, elsewhere: true };
            let text = text::headline(&format!("{machine}:{}", self.folder));
            writer.append(Draft::new(&id, located, Text { text }))?;
        }
        Ok(id)
    }
}
