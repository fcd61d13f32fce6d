//! `import git`: the commits of a repository's history become deeds.

use std::collections::HashSet;
use std::path::PathBuf;

use wakeline_git::{Git, Repository};

use super::is_future;
use crate::kernel::prelude::*;
use crate::record::deeds;
use crate::sources::commits::{self, Marks};
use crate::sources::credit;
use crate::sources::worktrees::Pace;
use crate::team::tombstones;

/// Read the history of a repository's HEAD. Only new commits are added, so it is safe to stop and to repeat
#[derive(Args, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ImportGit {
    /// Any folder of the repository
    #[arg(value_name = "REPO")]
    pub path: PathBuf,
}

#[derive(Serialize, JsonSchema)]
pub struct GitImported {
    /// Non-merge commits that were newly read.
    pub commits: u64,
    pub deeds: u64,
    /// New deeds from outside a wake that are dated over a day ahead.
    pub future: u64,
    /// New commits that a coding tool made alone. They are kept, and count for no peer.
    #[serde(rename = "byTools")]
    pub by_tools: u64,
    /// The repository's id.
    pub repository: RepositoryId,
    pub name: String,
}

impl Operation for ImportGit {
    const NAME: &str = "import.git";
    const ACCESS: Access = Access::Operator;
    const EXAMPLE: &str = "import git ~/code/shop";
    type Data = GitImported;

    fn run(self, call: &Call) -> Result<GitImported> {
        let marks = Marks::new(call.setting()?)?;
        let repository = Repository::find(Git::at(self.path))?;
        let history = match repository.git.head()? {
            Some(tip) => repository.history(&tip)?,
            None => Vec::new(),
        };
        let id =
            call.write(|writer| deeds::register_repository(writer, &repository, &history, false))?;
        let mut keys = HashSet::new();
        let mut unread = Vec::new();
        let mut read_before = Vec::new();
        let read_at = call.read(|reader| {
            for commit in &history {
                let key = deeds::commit_key(reader, commit);
                if is_counted(reader, &key)? {
                    read_before.push(commit.clone());
                } else {
                    unread.push(commit.clone());
                }
                keys.insert(key);
            }
            Ok(reader.last_seq())
        })?;
        let mut imported = GitImported {
            commits: 0,
            deeds: 0,
            future: 0,
            by_tools: 0,
            repository: id,
            name: repository.name(),
        };
        let also = std::slice::from_ref(&repository);
        if credit::trace(call, &imported.repository, also, Pace::patient())? {
            call.read(|reader| {
                for commit in &unread {
                    imported.count_if_traced(reader, commit)?;
                }
                Ok(())
            })?;
        }
        if !unread.is_empty() {
            let commits = commits::stream(&repository, &unread, marks)?.map(|commit| {
                let mut commit = commit?;
                commit.mask_body();
                Ok(commit)
            });
            let mut own_last_seq = read_at;
            let mut others_wrote = false;
            call.write_each(commits, unread.len() as u64, |writer, commit| {
                let key = deeds::commit_key(writer, &commit.body.commit);
                // Whoever else has written since may be importing the same history.
                if writer.last_seq() != own_last_seq {
                    others_wrote = true;
                }
                if !others_wrote || !is_counted(writer, &key)? {
                    let deeds = commit.write(writer, &imported.repository, &key)?;
                    if deeds > 0 {
                        imported.commits += 1;
                    }
                    imported.deeds += deeds;
                    if commit.is_tools_alone() {
                        imported.by_tools += deeds;
                    }
                    if is_future(writer, commit.at) {
                        imported.future += deeds;
                    }
                }
                own_last_seq = writer.last_seq();
                Ok(())
            })?;
        }
        commits::reread(call, &imported.repository, &repository, &read_before)?;
        commits::follow_mailmap(call, &imported.repository, &repository)?;
        credit::follow_rewrites(call, &imported.repository, &repository, &keys)?;
        // Only now, or an open window would take up an import that is running or was cancelled.
        call.write(|writer| deeds::register_repository(writer, &repository, &history, true))?;
        Ok(imported)
    }
}

impl GitImported {
    /// A commit that was made in a wake, or holds such work, is read before the rest.
    fn count_if_traced(&mut self, reader: &Reader, commit: &str) -> Result<()> {
        let key = deeds::commit_key(reader, commit);
        if credit::is_carrier(reader, &key)? {
            self.commits += 1;
            self.deeds += deeds::of_commit(reader, &key)?.len() as u64;
        }
        Ok(())
    }
}

/// Whether the commit gave deeds, erased ones too, or holds the work of earlier ones.
fn is_counted(reader: &Reader, commit_key: &str) -> Result<bool> {
    Ok(deeds::is_credited(reader, commit_key)?
        || credit::is_carrier(reader, commit_key)?
        || tombstones::holds(reader, commit_key)?)
}
