//! Lists a repository's work trees, and gives each new one the repository's connection.

use std::path::PathBuf;

use wakeline_harness::{Harness, Installed, Launch, Plan};

use super::{Connected, trees_of};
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
pub struct WorktreeView {
    pub path: PathBuf,
    pub branch: Option<String>,
    /// The harnesses whose settings here hold Wakeline's hooks.
    pub connected: Vec<Harness>,
    /// The peer that a run here wakes. Null until its first start.
    pub peer: Option<Who>,
    pub state: Option<PeerState>,
}

impl Operation for ListWorktrees {
    const NAME: &str = "worktree.list";
    const ACCESS: Access = Access::Read;
    const EXAMPLE: &str = "worktree list --dir ~/code/shop";
    type Data = WorktreeList;

    fn run(self, call: &Call) -> Result<WorktreeList> {
        let trees = trees_of(&WorkTree::named(call, self.dir.as_deref())?)?;
        let mut worktrees = Vec::new();
        for (path, branch) in trees {
            worktrees.push(describe(call, path, branch)?);
        }
        Ok(WorktreeList { worktrees })
    }
}

fn describe(call: &Call, path: PathBuf, branch: Option<String>) -> Result<WorktreeView> {
    // A file that cannot be read counts as not connected, and `doctor` says why.
    let launch = |harness| Some((harness, Installed::read(harness, &path).ok()?.hooks?));
    let (connected, launches): (Vec<_>, Vec<_>) =
        Harness::ALL.into_iter().filter_map(launch).unzip();
    call.read(|reader| {
        let peer = match launches.into_iter().find_map(|launch| launch.peer) {
            Some(named) => peers::resolve(reader, &named).ok(),
            None => agents::peer_of(reader, &path)?,
        };
        let state = |peer| {
            Ok::<_, Error>(
                leases::latest_wake(reader, peer)?.map_or(PeerState::Dormant, |wake| wake.state),
            )
        };
        Ok(WorktreeView {
            state: peer.as_ref().map(state).transpose()?,
            peer: peer.map(|peer| peers::who(reader, &peer)).transpose()?,
            path,
            branch,
            connected,
        })
    })
}

/// Give a work tree the connection that its repository has. Git does this for each new one
#[derive(Args, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ConnectWorktree {
    /// claude-code, codex, gemini or cursor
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
        let (harness, site) = (self.harness, WorkTree::named(call, self.dir.as_deref())?);
        let mut plan = Plan::new(harness, [site.root.as_path()]);
        if Installed::read(harness, &site.root)?.hooks.is_none() {
            let launch = |(tree, _): (PathBuf, _)| Installed::read(harness, &tree).ok()?.hooks;
            let launch = trees_of(&site)?.into_iter().find_map(launch).ok_or_else(|| {
                let error = Code::NotFound
                    .because(format!("no work tree of this repository is connected to {harness}"));
                error.hint(format!("Run `wakeline connect {harness}`."))
            })?;
            plan.connect(&site.root, &Launch { peer: None, ..launch })?;
            plan.apply()?;
        }
        Ok(Connected::of(harness, &plan, vec![site.root]))
    }
}
