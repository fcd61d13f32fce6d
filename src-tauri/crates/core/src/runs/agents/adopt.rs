//! `worktree adopt`: the operator chooses a work tree's peer.

use std::path::PathBuf;

use super::tree_peers::{WorktreeAssigned, peer_of};
use crate::contract::Who;
use crate::kernel::prelude::*;
use crate::sources::worktrees::{TreeIdentity, WorkTree, tree_key};
use crate::team::{leases, peers};

/// Have the runs in a work tree continue as a peer that is not running
#[derive(Args, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct AdoptPeer {
    /// An id, a handle, or a name that only one peer bears
    pub peer: String,
    /// A folder of the work tree [default: the current one]
    #[arg(long)]
    pub dir: Option<PathBuf>,
}

#[derive(Serialize, JsonSchema)]
pub struct Adoption {
    pub peer: Who,
    pub worktree: PathBuf,
}

impl Operation for AdoptPeer {
    const NAME: &str = "worktree.adopt";
    const ACCESS: Access = Access::Operator;
    const EXAMPLE: &str = "worktree adopt heron --dir ../shop-parser";
    type Data = Adoption;

    fn run(self, call: &Call) -> Result<Adoption> {
        let tree = WorkTree::named(call, self.dir.as_deref())?;
        let mut identity = TreeIdentity::observe(call, &tree, &[])?;
        call.write(|writer| {
            let peer = peers::resolve_member(writer, &self.peer)?;
            if let Some(lease) = leases::primary(writer, &peer)? {
                if peer_of(writer, &tree.root)?.as_ref() != Some(&peer) {
                    return Err(leases::held_by(writer, &lease)?);
                }
            } else {
                identity.repository = tree.register(writer)?;
                let key = tree_key(writer, &tree.root);
                let assigned =
                    WorktreeAssigned { tree: key, identity, joins: false, nested: false };
                let path = Text { text: tree.root.display().to_string() };
                writer.append(Draft::new(&peer, assigned, path))?;
            }
            Ok(Adoption { peer: peers::who(writer, &peer)?, worktree: tree.root })
        })
    }
}
