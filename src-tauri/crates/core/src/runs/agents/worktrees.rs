//! One peer per work tree. The peer outlives the tree, and another tree can adopt it.

use std::path::{Path, PathBuf};

use crate::contract::Who;
use crate::kernel::prelude::*;
use crate::sources::worktrees::{WorkTree, tree_key};
use crate::team::tombstones::Trace;
use crate::team::{leases, peers};

/// From here on, runs in this work tree wake this peer. The body is the tree's path.
#[derive(Serialize, Deserialize)]
pub struct WorktreeAssigned {
    /// An HMAC of the path.
    pub tree: String,
}

impl Kind for WorktreeAssigned {
    const NAME: &str = "worktree.assigned";
    const PLACES: &[&str] = &["text"];
    type Subject = PeerId;
    type Body = Text;

    fn tell(entry: &Entry<Self>, _: &Reader) -> Result<Told> {
        Told::new("took a work tree", entry.text(|path| &path.text))
    }
}

pub(super) fn fold(fold: &Fold, event: &Event) -> Result<()> {
    if let Some(Entry { subject, refs, .. }) = event.decode::<WorktreeAssigned>()? {
        // This replaces both the tree's former peer and the peer's former tree.
        fold.execute(
            "INSERT OR REPLACE INTO view.tree_peers (tree, peer) VALUES (?1, ?2)",
            (refs.tree, subject),
        )?;
    }
    Ok(())
}

/// The peer that a run in this work tree wakes, unless none is born yet.
pub fn peer_of(db: &Db, root: &Path) -> Result<Option<PeerId>> {
    match db.value("SELECT peer FROM view.tree_peers WHERE tree = ?1", [tree_key(db, root)])? {
        Some(peer) if !peers::is_erased(db, &peer)? => Ok(Some(peer)),
        _ => Ok(None),
    }
}

/// The tree's peer, which is born under the folder's name if there is none.
pub(super) fn ensure_peer(writer: &Writer, root: &Path) -> Result<PeerId> {
    if let Some(peer) = peer_of(writer, root)? {
        return Ok(peer);
    }
    let handle =
        peers::free_handle(writer, &root.file_name().unwrap_or_default().to_string_lossy())?;
    let peer = born_to_a_run(writer, &handle)?;
    assign(writer, &peer, root)?;
    Ok(peer)
}

/// Only the operator brings an erased handle back. A run that happens to start does not.
pub(super) fn born_to_a_run(writer: &Writer, handle: &str) -> Result<PeerId> {
    if Trace::Handle(handle).is_erased(writer)? {
        return Err(Code::Erased.because(
            "the peer of this run was erased, and the operator has not given its work tree another \
             with `wakeline worktree adopt`",
        ));
    }
    peers::born(writer, handle, handle, None)
}

fn assign(writer: &Writer, peer: &PeerId, root: &Path) -> Result<()> {
    let assigned = WorktreeAssigned { tree: tree_key(writer, root) };
    writer.append(Draft::new(peer, assigned, Text { text: root.display().to_string() }))?;
    Ok(())
}

/// Make a dormant peer the one that runs in a work tree wake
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
        call.write(|writer| {
            let peer = peers::resolve_member(writer, &self.peer)?;
            let former = peer_of(writer, &tree.root)?;
            if former.as_ref() != Some(&peer) {
                if let Some(lease) = leases::primary(writer, &peer)? {
                    return Err(leases::held_by(writer, &lease)?);
                }
                assign(writer, &peer, &tree.root)?;
            }
            Ok(Adoption { peer: peers::who(writer, &peer)?, worktree: tree.root })
        })
    }
}
