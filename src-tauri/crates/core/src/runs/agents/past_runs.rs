//! `import sessions`: gives each session in the agents' logs its peer. That is the first of:
//!
//! 1. the peer that has its earlier usage;
//! 2. the peer that it was when its hooks were heard;
//! 3. the first peer of the work tree that it began in, who is born if need be;
//! 4. one peer for all sessions whose folders are gone or unknown.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use wakeline_git::{Git, Repository};
use wakeline_logs::{Agent, Session};

use super::conversations::{self, Conversation};
use super::tree_peers::{self, WorktreeAssigned};
use crate::kernel::prelude::*;
use crate::record::intent;
use crate::record::usage::{self, Owner};
use crate::sources::session_logs::{self, Intake, Placed, SessionsImported};
use crate::sources::worktrees::{TreeIdentity, WorkTree, tree_key};
use crate::team::peers;
use crate::team::tombstones::Trace;

/// The handle of the peer for sessions that belong to no folder.
const UNPLACED: &str = "unplaced";

/// Read past runs from the agents' own logs: tasks, tokens, models and commits. It is safe to stop and to repeat
#[derive(Args, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct ImportSessions {
    /// Only sessions in this repository and its work trees [default: every session]
    #[arg(value_name = "REPO")]
    pub path: Option<PathBuf>,
    /// Keep no excerpts of prompts and answers, now or later
    #[arg(long)]
    #[serde(default)]
    pub no_text: bool,
}

impl Operation for ImportSessions {
    const NAME: &str = "import.sessions";
    const ACCESS: Access = Access::Operator;
    const EXAMPLE: &str = "import sessions ~/code/shop";
    type Data = SessionsImported;

    fn run(self, call: &Call) -> Result<SessionsImported> {
        let mut only = None;
        if let Some(path) = &self.path {
            let tree = WorkTree::find(call, Repository::find(Git::at(path))?.root())?;
            only = call.write(|writer| tree.register(writer))?;
        }
        let mut placer = Placer { call, only, sessions: HashMap::new(), folders: HashMap::new() };
        let found = session_logs::roots(call).all_logs();
        let keeps_text = intent::allow_text(call, self.no_text)?;
        Intake::of_past_runs(call, keeps_text)
            .run(found, |agent, session| placer.place(agent, session))
    }
}

struct Placer<'a> {
    call: &'a Call<'a>,
    only: Option<RepositoryId>,
    /// So that a subagent goes with its session, wherever it worked.
    sessions: HashMap<(&'static str, String), Placed>,
    /// By where a session began, and the peer that its hooks gave it.
    folders: HashMap<(Option<PathBuf>, Option<PeerId>), Placed>,
}

impl Placer<'_> {
    fn place(&mut self, agent: Agent, session: &Session) -> Result<Placed> {
        let name = (agent.id(), session.id.clone());
        if let Some(placed) = self.sessions.get(&name) {
            return Ok(placed.clone());
        }
        let placed = self.place_anew(agent, session)?;
        self.sessions.insert(name, placed.clone());
        Ok(placed)
    }

    fn place_anew(&mut self, agent: Agent, session: &Session) -> Result<Placed> {
        let known = self.call.read(|reader| {
            usage::known_session(reader, &usage::session_key(reader, agent.id(), &session.id))
        })?;
        if let Some(known) = known {
            return self.with(Owner { peer: known.peer, repository: known.repository });
        }
        let mut heard_as = None;
        if let Some(conversation) = Conversation::of(agent.id().parse().ok(), Some(&session.id)) {
            heard_as = self
                .call
                .read(|reader| conversations::former_peer(reader, &conversation, false))?;
        }
        let folder = session.folder.clone().filter(|folder| folder.is_absolute());
        let key = (folder.clone(), heard_as.clone());
        if let Some(placed) = self.folders.get(&key) {
            return Ok(placed.clone());
        }
        let placed = self.place_in(folder.as_deref(), heard_as)?;
        self.folders.insert(key, placed.clone());
        Ok(placed)
    }

    fn place_in(&self, folder: Option<&Path>, heard_as: Option<PeerId>) -> Result<Placed> {
        let Some(folder) = folder else { return self.unplaced(heard_as) };
        for ancestor in folder.ancestors() {
            if ancestor.is_dir() {
                let tree = match WorkTree::find(self.call, ancestor) {
                    Ok(tree) => tree,
                    Err(error) => return Ok(Placed::Failed(error.to_string())),
                };
                // What was removed from a repository was part of it. Any other parent says nothing.
                if ancestor == folder || tree.repository.is_some() {
                    return self.place_in_tree(&tree, heard_as);
                }
                break;
            }
            if let Some(last) = self.call.read(|reader| tree_peers::last_owner(reader, ancestor))? {
                return self.with(Owner { peer: heard_as.unwrap_or(last.peer), ..last });
            }
        }
        self.unplaced(heard_as)
    }

    fn place_in_tree(&self, tree: &WorkTree, heard_as: Option<PeerId>) -> Result<Placed> {
        if !self.wants(self.call.read(|reader| tree.known_repository(reader))?.as_ref()) {
            return Ok(Placed::NotWanted);
        }
        let mut identity = TreeIdentity::observe(self.call, tree, &[])?;
        self.call.write(|writer| {
            let known = heard_as.or(tree_peers::peer_of(writer, &tree.root)?);
            if known.is_none() && tree_peers::had_only_erased_peers(writer, &tree.root)? {
                return Ok(Placed::Erased);
            }
            let repository = tree.register(writer)?;
            if let Some(peer) = known {
                return Ok(Placed::With(Owner { peer, repository }));
            }
            let folder = tree.root.file_name().unwrap_or_default().to_string_lossy();
            let Some(peer) = bear(writer, &peers::free_handle(writer, &folder)?)? else {
                return Ok(Placed::Erased);
            };
            identity.repository.clone_from(&repository);
            let key = tree_key(writer, &tree.root);
            let assigned = WorktreeAssigned { tree: key, identity, joins: true, nested: false };
            let path = Text { text: tree.root.display().to_string() };
            // The operator did not choose it, so it may serve another tree once this one is gone.
            writer.append(Draft::new(&peer, assigned, path).by(Id::wakeline()))?;
            Ok(Placed::With(Owner { peer, repository }))
        })
    }

    fn unplaced(&self, heard_as: Option<PeerId>) -> Result<Placed> {
        if !self.wants(None) {
            return Ok(Placed::NotWanted);
        }
        let peer =
            self.call.write(|writer| match heard_as.or(peers::by_handle(writer, UNPLACED)?) {
                Some(peer) => Ok(Some(peer)),
                None => bear(writer, UNPLACED),
            })?;
        match peer {
            Some(peer) => Ok(Placed::With(Owner { peer, repository: None })),
            None => Ok(Placed::Erased),
        }
    }

    fn with(&self, owner: Owner) -> Result<Placed> {
        if !self.wants(owner.repository.as_ref()) {
            return Ok(Placed::NotWanted);
        }
        if self.call.read(|reader| peers::is_erased(reader, &owner.peer))? {
            return Ok(Placed::Erased);
        }
        Ok(Placed::With(owner))
    }

    fn wants(&self, repository: Option<&RepositoryId>) -> bool {
        self.only.is_none() || self.only.as_ref() == repository
    }
}

/// An import does not bring an erased handle back.
fn bear(writer: &Writer, handle: &str) -> Result<Option<PeerId>> {
    if Trace::Handle(handle).is_erased(writer)? {
        return Ok(None);
    }
    Ok(Some(peers::born(writer, handle, handle, None)?))
}
