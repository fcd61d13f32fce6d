//! `connect`: the request, its receipt, and the steps of connecting and of undoing that.

use std::path::{Path, PathBuf};

use wakeline_harness::{Change, Files, Harness, Launch, NOTE, Scope, has_note};

use super::registry::Reach;
use super::setup::Setup;
use super::{project, roots_of};
use crate::kernel::prelude::*;
use crate::record::intent;
use crate::sources::worktrees::WorkTree;

/// A running agent rewrites its own settings, perhaps between their reading and their writing.
const ATTEMPTS: u32 = 3;

/// Connect a coding agent: add Wakeline's hooks and MCP server, for you alone or for the team
#[derive(Args, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Connect {
    /// claude-code, codex, gemini, cursor or opencode
    pub harness: Harness,
    /// Write the project's settings, for the team to commit, in place of your own
    #[arg(long)]
    #[serde(default)]
    pub shared: bool,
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
    /// Keep no excerpts of prompts, answers, plans or commands, now or after a later connect
    #[arg(long, conflicts_with = "undo")]
    #[serde(default)]
    pub no_text: bool,
    /// Show what would change, and write nothing
    #[arg(long)]
    #[serde(default)]
    pub dry_run: bool,
    /// Take out what connect added. Committed settings need --shared. The trail stays as it is
    #[arg(long)]
    #[serde(default)]
    pub undo: bool,
    /// The home is only this machine's folder for a server, which has the peers and the config.
    #[arg(skip)]
    #[serde(skip)]
    pub for_server: bool,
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
    /// A unified diff without context. For the user's own settings, of Wakeline's entries alone.
    pub diff: String,
}

#[derive(Serialize, JsonSchema)]
pub struct Note {
    pub file: &'static str,
    pub text: &'static str,
}

impl Operation for Connect {
    const NAME: &str = "connect";
    const ACCESS: Access = Access::Operator;
    const EXAMPLE: &str = "connect claude-code --dir ~/code/shop";
    type Data = Connected;

    fn run(self, call: &Call) -> Result<Connected> {
        let here = WorkTree::named(call, self.dir.as_deref())?;
        if !self.undo {
            super::git_health::expect_not_refused(&here)?;
        }
        if self.shared || self.note {
            // Files would go into a new folder, of the name as it is shown.
            super::utf8(&wakeline_git::on_disk(&here.root))?;
        }
        // A config that cannot be read stops it here, before any settings are written.
        let mut keeps_text = !self.undo && intent::would_keep_text(call, self.no_text)?;
        let mut outcome = self.attempt(call, &here);
        for _ in 1..ATTEMPTS {
            if outcome.as_ref().is_err_and(|error| error.code == Code::Conflict) {
                outcome = self.attempt(call, &here);
            }
        }
        let mut connected = outcome?;
        connected.undo = self.undo;
        if !self.undo && !self.dry_run && !self.for_server {
            keeps_text = intent::allow_text(call, self.no_text)?;
            call.write(|writer| here.register(writer))?;
        }
        if keeps_text {
            connected.next.push(intent::TEXT_NOTICE.to_owned());
        }
        if !self.undo && !self.note && !has_note(self.harness, &here.root) {
            connected.offered_note = Some(Note { file: self.harness.note_file(), text: NOTE });
        }
        Ok(connected)
    }
}

impl Connect {
    fn attempt(&self, call: &Call, here: &WorkTree) -> Result<Connected> {
        let mut setup = Setup::begin(call, self.harness, self.dry_run)?;
        setup.has_peers = !self.for_server;
        let is_one_tree = self.peer.is_some() || (self.shared && !self.undo);
        let trees = if is_one_tree { vec![here.root.clone()] } else { roots_of(here)? };
        if self.undo {
            self.disconnect(&mut setup, here, &trees)?;
        } else {
            self.connect(&mut setup, here)?;
        }
        setup.finish(trees)
    }

    fn connect(&self, setup: &mut Setup, here: &WorkTree) -> Result<()> {
        let scope = if self.shared { Scope::Shared } else { Scope::Personal };
        setup.tell(self.harness.first_run(scope));
        if self.note {
            setup.plan.add_note(self.harness, &here.root)?;
        }
        project::upgrade(setup, here, scope, self.peer.is_some())?;
        if self.shared {
            return self.share(setup, here);
        }
        let reach = if self.peer.is_some() { Reach::OneTree } else { Reach::Repository };
        setup.take_from_others(&here.root, reach)?;
        setup.install()?;
        setup.register(&here.root, reach, self.peer.as_deref())?;
        let found = setup.registry.find(self.harness, &here.root);
        if self.peer.is_none() && found.is_some_and(|found| found.connection.peer.is_some()) {
            setup.tell("This work tree keeps the peer that it was connected as, until --undo.");
        }
        Ok(())
    }

    /// Writes this work tree's files alone. A commit brings them to the others.
    fn share(&self, setup: &mut Setup, here: &WorkTree) -> Result<()> {
        if !roots_of(here)?.contains(&here.root) {
            let error = Code::Invalid.because("a bare repository has no files to commit");
            return Err(error.hint("Name one of its work trees with --dir."));
        }
        if super::is_same_path(&here.root, &wakeline_host::expand_home(Path::new("~"))) {
            let cause =
                "the settings in your user folder apply to every project, so they cannot be shared";
            return Err(Code::Invalid.because(cause).hint("Connect without --shared."));
        }
        let files = Files::shared(self.harness, &here.root);
        let launch = setup.shared_launch(self.peer.as_deref())?;
        setup.plan.connect(&files, &launch)?;
        if here.repository.is_some() {
            let names: Vec<_> = files.list.iter().map(|file| file.name).collect();
            setup.tell(format!("Git sees {}. {}", names.join(" and "), commit_advice(&launch)));
        }
        if self.harness == Harness::Gemini {
            setup.tell(
                "Gemini CLI takes leave for tools only from a user's own settings. For headless \
                 runs, also run `wakeline connect gemini`.",
            );
        }
        Ok(())
    }

    fn disconnect(&self, setup: &mut Setup, here: &WorkTree, trees: &[PathBuf]) -> Result<()> {
        for tree in trees {
            project::withdraw(setup, tree, self.shared && *tree == here.root)?;
        }
        if self.peer.is_none()
            && let Some(repository) = &here.repository
        {
            setup.plan.release_repository(self.harness, &repository.common_dir)?;
        }
        if !self.shared {
            for tree in trees {
                setup.unregister(tree, Reach::OneTree)?;
            }
            if self.peer.is_none() {
                setup.unregister(&here.root, Reach::Repository)?;
            }
            setup.uninstall_if_unused()?;
        }
        for tree in trees {
            project::withdraw_note(setup, tree, self.shared && *tree == here.root)?;
        }
        Ok(())
    }
}

fn commit_advice(launch: &Launch) -> &'static str {
    if launch.home.is_some() || Path::new(&launch.program).is_absolute() {
        "It names paths of this machine, so keep it out of shared history."
    } else if wakeline_host::HAS_POSIX_SHELL {
        "It is safe to commit: the hooks do nothing where Wakeline is not installed."
    } else {
        "Its hooks fail where Wakeline is not installed, so keep it out of shared history."
    }
}
