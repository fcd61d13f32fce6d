use std::path::PathBuf;

use wakeline_harness::{Harness, Installed};

use super::trees_of;
use crate::agents::{self, Site};
use crate::kernel::prelude::*;
use crate::leases::{self, PeerState};
use crate::peers::{self, Who};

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
        let trees = trees_of(&Site::named(call, self.dir.as_deref())?)?;
        call.read(|reader| {
            let worktrees = trees.into_iter().map(|(path, branch)| describe(reader, path, branch));
            Ok(WorktreeList { worktrees: worktrees.collect::<Result<_>>()? })
        })
    }
}

fn describe(reader: &Reader, path: PathBuf, branch: Option<String>) -> Result<WorktreeView> {
    // A file that cannot be read counts as not connected, and `doctor` says why.
    let launch = |harness| Some((harness, Installed::read(harness, &path).ok()?.hooks?));
    let (connected, launches): (Vec<_>, Vec<_>) =
        Harness::ALL.into_iter().filter_map(launch).unzip();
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
}
