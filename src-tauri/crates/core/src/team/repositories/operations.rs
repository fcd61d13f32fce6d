//! Lists the repositories, and chooses which of their folders are watched.

use std::path::{Path, PathBuf};

use super::RepositoryLocated;
use super::folders::folders;
use crate::kernel::ERASED;
use crate::kernel::prelude::*;

#[derive(Serialize, JsonSchema)]
pub struct RepositoryList {
    pub repositories: Vec<RepositoryView>,
}

#[derive(Serialize, JsonSchema)]
pub struct RepositoryView {
    pub id: RepositoryId,
    pub name: String,
    pub locations: Vec<Location>,
}

/// A clone or work tree.
#[derive(Serialize, JsonSchema)]
pub struct Location {
    pub path: PathBuf,
    /// Whether the window imports its new commits.
    pub watched: bool,
    /// Whether the folder is gone. What was imported from it stays.
    pub missing: bool,
}

/// The folders are looked for after the transaction, since one may be on a drive that does not answer.
fn list(call: &Call) -> Result<RepositoryList> {
    let (folders, names) = call.read(|reader| {
        let names: Vec<(RepositoryId, Option<String>)> =
            reader.rows("SELECT id, name FROM view.repositories ORDER BY name, seq", [])?;
        Ok((folders(reader)?, names))
    })?;
    let mut repositories = Vec::new();
    for (id, name) in names {
        let mut locations = Vec::new();
        for folder in folders.iter().filter(|folder| folder.repository == id) {
            let path = PathBuf::from(&folder.path);
            let missing = !wakeline_git::on_disk(&path).exists();
            locations.push(Location { watched: folder.watched, missing, path });
        }
        let name = name.unwrap_or_else(|| ERASED.into());
        repositories.push(RepositoryView { id, name, locations });
    }
    Ok(RepositoryList { repositories })
}

/// List the repositories that the team works in
#[derive(Args, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ListRepositories {}

impl Operation for ListRepositories {
    const NAME: &str = "repository.list";
    const ACCESS: Access = Access::Read;
    const EXAMPLE: &str = "repository list";
    type Data = RepositoryList;

    fn run(self, call: &Call) -> Result<RepositoryList> {
        list(call)
    }
}

/// Choose whether the window imports new commits from an imported folder
#[derive(Args, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct WatchRepository {
    /// A folder that has been imported
    pub path: PathBuf,
    /// Stop watching it
    #[arg(long)]
    #[serde(default)]
    pub off: bool,
}

impl Operation for WatchRepository {
    const NAME: &str = "repository.watch";
    const ACCESS: Access = Access::Operator;
    const EXAMPLE: &str = "repository watch ~/code/shop --off";
    type Data = RepositoryList;

    fn run(self, call: &Call) -> Result<RepositoryList> {
        // A folder that is gone can still be named.
        let wanted = wakeline_host::real_path(&self.path)
            .or_else(|_| std::path::absolute(&self.path))
            .map_err(Error::file(&self.path))?;
        call.write(|writer| {
            let known = folders(writer)?;
            let Some(folder) = known.iter().find(|folder| Path::new(&folder.path) == wanted) else {
                let cause = format!("{} has not been imported", wanted.display());
                return Err(Code::NotFound.because(cause).hint("Run `wakeline import git` on it."));
            };
            if self.off || !folder.watched {
                let located = RepositoryLocated {
                    keys: Vec::new(),
                    watched: Some(!self.off),
                    elsewhere: false,
                };
                let path = Text { text: folder.path.clone() };
                writer.append(Draft::new(&folder.repository, located, path))?;
            }
            Ok(())
        })?;
        list(call)
    }
}
