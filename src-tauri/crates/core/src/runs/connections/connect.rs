//! Adds Wakeline's hooks and MCP server to a project's settings, and takes them out again.

use std::path::{Path, PathBuf};

use wakeline_git::Repository;
use wakeline_harness::{Change, Harness, Installed, Launch, NOTE, Plan};

use super::{trees_of, utf8};
use crate::kernel::prelude::*;
use crate::sources::worktrees::WorkTree;
use crate::team::peers;

/// Connect a coding agent: add Wakeline's hooks and MCP server to a project's settings
#[derive(Args, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Connect {
    /// claude-code, codex, gemini or cursor
    pub harness: Harness,
    /// Connect this work tree alone, as this peer. Without it, every work tree gets a peer of its own
    #[arg(long)]
    pub peer: Option<String>,
    /// A folder of the project [default: the current one]
    #[arg(long)]
    pub dir: Option<PathBuf>,
    /// Also add a short note on the MCP tools to AGENTS.md or the like
    #[arg(long, conflicts_with = "undo")]
    #[serde(default)]
    pub note: bool,
    /// Show what would change, and write nothing
    #[arg(long)]
    #[serde(default)]
    pub dry_run: bool,
    /// Take out what connect added. The trail stays as it is
    #[arg(long)]
    #[serde(default)]
    pub undo: bool,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Connected {
    pub harness: Harness,
    pub worktrees: Vec<PathBuf>,
    /// Empty if all was already as asked.
    pub changes: Vec<FileChange>,
    pub dry_run: bool,
    pub undo: bool,
    /// What is left for the operator to do or to know.
    pub next: Vec<String>,
    /// The note on the MCP tools, unless the instructions file has it.
    pub offered_note: Option<Note>,
}

#[derive(Serialize, JsonSchema)]
pub struct FileChange {
    pub path: PathBuf,
    pub change: Change,
    /// A unified diff without context.
    pub diff: String,
}

#[derive(Serialize, JsonSchema)]
pub struct Note {
    pub file: &'static str,
    pub text: &'static str,
}

impl Connected {
    pub(super) fn of(harness: Harness, plan: &Plan, worktrees: Vec<PathBuf>) -> Connected {
        let changes = plan.edits().map(|edit| FileChange {
            path: edit.path().into(),
            change: edit.change(),
            diff: edit.diff(),
        });
        let (changes, next) = (changes.collect(), Vec::new());
        Connected {
            harness,
            worktrees,
            changes,
            dry_run: false,
            undo: false,
            next,
            offered_note: None,
        }
    }
}

impl Operation for Connect {
    const NAME: &str = "connect";
    const ACCESS: Access = Access::Operator;
    const EXAMPLE: &str = "connect claude-code --dir ~/code/shop";
    type Data = Connected;

    fn run(self, call: &Call) -> Result<Connected> {
        let (harness, site) = (self.harness, WorkTree::named(call, self.dir.as_deref())?);
        let whole = site.repository.as_ref().filter(|_| self.peer.is_none());
        let trees = match whole {
            Some(_) => trees_of(&site)?.into_iter().map(|(path, _)| path).collect(),
            None => vec![site.root.clone()],
        };
        let bounds = trees.iter().chain(whole.map(|repository| &repository.common_dir));
        let mut plan = Plan::new(harness, bounds.map(PathBuf::as_path));
        let mut next = Vec::new();
        if self.undo {
            trees.iter().try_for_each(|tree| plan.disconnect(tree))?;
            whole
                .iter()
                .try_for_each(|repository| plan.release_repository(&repository.common_dir))?;
        } else {
            next = self.plan(call, &mut plan, &site, &trees)?;
        }
        if !self.dry_run {
            plan.apply()?;
        }
        if !self.dry_run && !self.undo {
            call.write(|writer| site.register(writer))?;
        }
        let offered = !self.undo
            && !self.note
            && !Installed::has_note(harness, &site.root).unwrap_or_default();
        let offered_note = offered.then_some(Note { file: harness.note_file(), text: NOTE });
        Ok(Connected {
            dry_run: self.dry_run,
            undo: self.undo,
            next,
            offered_note,
            ..Connected::of(harness, &plan, trees)
        })
    }
}

impl Connect {
    /// Plans the edits, and returns what the operator should know of them.
    fn plan(
        &self,
        call: &Call,
        plan: &mut Plan,
        site: &WorkTree,
        trees: &[PathBuf],
    ) -> Result<Vec<String>> {
        let (harness, launch) = (self.harness, self.launch(call)?);
        for tree in trees {
            // A tree that was connected as a named peer stays that peer.
            let named = Installed::read(harness, tree)?.hooks.and_then(|present| present.peer);
            let peer = launch.peer.clone().or(named.filter(|_| *tree != site.root));
            plan.connect(tree, &Launch { peer, ..launch.clone() })?;
        }
        if self.note {
            plan.add_note(&site.root)?;
        }
        let mut next = vec![harness.first_run().to_owned()];
        let Some(repository) = site.repository.as_ref().filter(|_| self.peer.is_none()) else {
            return Ok(next);
        };
        if !(runs_own_hooks(repository)?
            && plan.connect_new_trees(&repository.common_dir, &launch)?)
        {
            next.push(format!(
                "Another program has Git's post-checkout hook. New work trees are connected once the settings \
                 are committed, or by `wakeline worktree connect {harness}` in each."
            ));
        }
        let (private, shared): (Vec<_>, Vec<_>) = harness
            .settings_files()
            .into_iter()
            .partition(|file| is_ours_to_hide(repository, file));
        if !private.is_empty() {
            plan.ignore(&repository.common_dir, &private)?;
        }
        if !shared.is_empty() {
            let advice = if launch.home.is_some() || Path::new(&launch.program).is_absolute() {
                "It names paths of this machine, so keep it out of shared history."
            } else if wakeline_host::HAS_POSIX_SHELL {
                "It is safe to commit: the hooks do nothing where Wakeline is not installed."
            } else {
                "Its hooks fail where Wakeline is not installed, so keep it out of shared history."
            };
            next.push(format!("Git sees the change to {}. {advice}", shared.join(" and ")));
        }
        Ok(next)
    }

    fn launch(&self, call: &Call) -> Result<Launch> {
        let program = wakeline_host::cli_program().ok_or_else(|| {
            let error = Code::Unavailable.because("the `wakeline` command is not installed");
            error.hint("Agents start it for their hooks and MCP server. Put it on the PATH, or beside the app.")
        })?;
        let home = call.app.home();
        let peer =
            self.peer.as_deref().map(|typed| call.read(|reader| lasting_handle(reader, typed)));
        Ok(Launch {
            program: utf8(&program)?,
            home: (wakeline_host::default_home().as_deref() != Some(home))
                .then(|| utf8(home))
                .transpose()?,
            peer: peer.transpose()?,
        })
    }
}

/// A name can come to be shared, but a handle resolves for ever. A new one is born at its first start.
fn lasting_handle(reader: &Reader, typed: &str) -> Result<String> {
    let handle = match peers::resolve(reader, typed) {
        Ok(peer) => peers::who(reader, &peer)?.handle.unwrap_or_else(|| peer.to_string()),
        Err(error) if error.code == Code::NotFound => text::label("the handle", typed)?,
        Err(error) => return Err(error),
    };
    if handle.starts_with('-') {
        return Err(
            Code::Invalid.because(format!("the handle {handle:?} would be read as an option"))
        );
    }
    Ok(handle)
}

/// `core.hooksPath` makes Git look elsewhere.
fn runs_own_hooks(repository: &Repository) -> Result<bool> {
    let hooks =
        repository.git.run(["rev-parse", "--path-format=absolute", "--git-path", "hooks"])?;
    Ok(Path::new(&hooks) == repository.common_dir.join("hooks"))
}

/// Whether a settings file is new or already ignored, and so no part of what the project shares.
fn is_ours_to_hide(repository: &Repository, file: &str) -> bool {
    !repository.root().join(file).exists()
        || repository.git.run(["check-ignore", "--quiet", file]).is_ok()
}
