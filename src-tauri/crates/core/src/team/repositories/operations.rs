use std::path::PathBuf;

use super::RepositoryLocated;
use super::folders::locations;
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

fn list(reader: &Reader) -> Result<RepositoryList> {
    let locations = locations(reader)?;
    let describe = |(id, name): (RepositoryId, Option<String>)| {
        let own = locations.iter().filter(|(repository, ..)| *repository == id);
        let locations = own.map(|(_, path, watched)| Location {
            path: path.clone(),
            watched: *watched,
            missing: !path.exists(),
        });
        RepositoryView {
            locations: locations.collect(),
            name: name.unwrap_or_else(|| ERASED.into()),
            id,
        }
    };
    let rows = reader.rows("SELECT id, name FROM view.repositories ORDER BY name, seq", [])?;
    Ok(RepositoryList { repositories: rows.into_iter().map(describe).collect() })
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
        call.read(list)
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
            let (repository, path, watched) = locations(writer)?
                .into_iter()
                .find(|(_, path, _)| *path == wanted)
                .ok_or_else(|| {
                    let error = Code::NotFound
                        .because(format!("{} has not been imported", wanted.display()));
                    error.hint("Run `wakeline import git` on it.")
                })?;
            if self.off || !watched {
                let located = RepositoryLocated { keys: Vec::new(), watched: Some(!self.off) };
                writer.append(Draft::new(
                    &repository,
                    located,
                    Text { text: path.display().to_string() },
                ))?;
            }
            list(writer)
        })
    }
}
