//! A repository's work trees, and which harnesses are connected in each.

use std::path::{Path, PathBuf};

use wakeline_harness::{Files, Harness, Launch};

use super::registry::{Reach, Registry};
use super::setup::Setup;
use super::{Connected, roots_of, trees_of};
use crate::contract::Who;
use crate::kernel::prelude::*;
use crate::runs::agents;
use crate::sources::worktrees::WorkTree;
use crate::team::leases::{self, PeerState};
use crate::team::peers;

/// List a repository's work trees, with their peers and connected harnesses
#[derive(Args, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ListWorktrees {
    /// A folder of the repository [default: the current one]
    #[arg(long)]
    pub dir: Option<PathBuf>,
}

#[derive(Serialize, JsonSchema)]
pub struct WorktreeList {
    pub worktrees: Vec<WorktreeView>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct WorktreeView {
    pub path: PathBuf,
    pub branch: Option<String>,
    /// The harnesses that are connected here, personally or by the project's settings.
    pub connected: Vec<Harness>,
    /// The peer that a run here wakes. Null until its first start.
    pub peer: Option<Who>,
    pub state: Option<PeerState>,
    /// Whether that peer has ever run under Wakeline. One that an import made has not.
    pub has_run: bool,
}

impl Operation for ListWorktrees {
    const NAME: &str = "worktree.list";
    const ACCESS: Access = Access::Read;
    const EXAMPLE: &str = "worktree list --dir ~/code/shop";
    type Data = WorktreeList;

    fn run(self, call: &Call) -> Result<WorktreeList> {
        let trees = trees_of(&WorkTree::named(call, self.dir.as_deref())?)?;
        let registry = Registry::read(call.app.home())?;
        let mut worktrees = Vec::new();
        for (path, branch) in trees {
            let connections = connections_in(&registry, &path);
            let first_peer = agents::first_peer(call, &path)?;
            worktrees
                .push(call.read(|reader| describe(reader, path, branch, connections, first_peer))?);
        }
        Ok(WorktreeList { worktrees })
    }
}

#[derive(Default)]
struct TreeConnections {
    harnesses: Vec<Harness>,
    named_peer: Option<String>,
}

/// A file that cannot be read counts as not connected, and `doctor` says why.
fn connections_in(registry: &Registry, tree: &Path) -> TreeConnections {
    let mut found = TreeConnections::default();
    for harness in Harness::ALL {
        let personal = registry.find(harness, tree);
        let shared = Files::shared(harness, tree).hook_launch();
        if personal.is_some() || shared.is_some() {
            found.harnesses.push(harness);
        }
        let personal_peer = personal.and_then(|found| found.connection.peer.clone());
        let shared_peer = shared.and_then(|launch| launch.peer);
        found.named_peer = found.named_peer.or(personal_peer).or(shared_peer);
    }
    found
}

fn describe(
    reader: &Reader,
    path: PathBuf,
    branch: Option<String>,
    connections: TreeConnections,
    first_peer: Option<PeerId>,
) -> Result<WorktreeView> {
    let peer = match connections.named_peer {
        Some(named) => peers::resolve(reader, &named).ok(),
        None => first_peer,
    };
    let mut view = WorktreeView {
        path,
        branch,
        connected: connections.harnesses,
        peer: None,
        state: None,
        has_run: false,
    };
    if let Some(peer) = peer {
        let wake = leases::latest_wake(reader, &peer)?;
        view.has_run = wake.is_some();
        view.state = Some(wake.map_or(PeerState::Dormant, |wake| wake.state));
        view.peer = Some(peers::who(reader, &peer)?);
    }
    Ok(view)
}

/// Give a work tree the connection that another of its repository has
#[derive(Args, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ConnectWorktree {
    /// claude-code, codex, gemini, cursor or opencode
    pub harness: Harness,
    /// A folder of the work tree [default: the current one]
    #[arg(long)]
    pub dir: Option<PathBuf>,
}

impl Operation for ConnectWorktree {
    const NAME: &str = "worktree.connect";
    /// Agents add work trees too, and this only carries over what the operator set up.
    const ACCESS: Access = Access::Member;
    const EXAMPLE: &str = "worktree connect claude-code";
    type Data = Connected;

    fn run(self, call: &Call) -> Result<Connected> {
        let harness = self.harness;
        let here = WorkTree::named(call, self.dir.as_deref())?;
        let mut setup = Setup::begin(call, harness, false)?;
        if !setup.is_connected(harness, &here.root) {
            carry_over(&mut setup, &here)?;
        }
        setup.finish(vec![here.root])
    }
}

fn carry_over(setup: &mut Setup, here: &WorkTree) -> Result<()> {
    let harness = setup.harness;
    for other in roots_of(here)? {
        if setup.registry.find(harness, &other).is_some() {
            return setup.register(&here.root, Reach::OneTree, None);
        }
        if let Some(launch) = Files::shared(harness, &other).hook_launch() {
            let files = Files::shared(harness, &here.root);
            return Ok(setup.plan.connect(&files, &Launch { peer: None, ..launch })?);
        }
    }
    let error = Code::NotFound
        .because(format!("no work tree of this repository is connected to {harness}"));
    Err(error.hint(format!("Run `wakeline connect {harness}`.")))
}
