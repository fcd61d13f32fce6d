//! The peers of each work tree. A peer outlives its tree, and then serves another of its repository.

use std::collections::HashSet;
use std::path::Path;

use super::placement::is_free;
use crate::kernel::prelude::*;
use crate::record::usage::Owner;
use crate::record::{activity, intent, messages};
use crate::sources::worktrees::{TreeIdentity, WorkTree, is_tree_at, present_git_ids, tree_key};
use crate::team::leases::{self, PeerState, WakeBegan};
use crate::team::peers;

/// From here on, runs in this work tree wake this peer. The body is the tree's path.
#[derive(Serialize, Deserialize)]
pub struct WorktreeAssigned {
    /// An HMAC of the path.
    pub tree: String,
    /// Early events have none, and their trees are known by the path until their next run.
    #[serde(default)]
    pub identity: TreeIdentity,
    /// It joins the tree's other peers. Otherwise it replaces them.
    #[serde(default)]
    pub joins: bool,
    /// It was last taken by a run that another run had started.
    #[serde(default)]
    pub nested: bool,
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

/// `seq` is the peer's last assignment, and `since` its first to this tree. The operator adopted one that is `chosen`.
pub(super) const TABLES: &str = "
    CREATE TABLE view.tree_peers (
        peer TEXT PRIMARY KEY, tree TEXT NOT NULL, identity TEXT NOT NULL,
        seq INTEGER NOT NULL, since INTEGER NOT NULL, chosen INTEGER NOT NULL, nested INTEGER NOT NULL
    ) WITHOUT ROWID;
";

pub(super) fn fold(fold: &Fold, event: &Event) -> Result<()> {
    if let Some(Entry { subject, refs, .. }) = event.decode::<WorktreeAssigned>()? {
        if !refs.joins {
            let replaced = "DELETE FROM view.tree_peers WHERE tree = ?1 OR peer = ?2";
            fold.execute(replaced, (&refs.tree, &subject))?;
        }
        let is_chosen = event.actor != Id::wakeline().as_str();
        fold.execute(
            "INSERT INTO view.tree_peers (peer, tree, identity, seq, since, chosen, nested)
             VALUES (?1, ?2, ?3, ?4, ?4, ?5, ?6)
             ON CONFLICT (peer) DO UPDATE SET
                 tree = ?2, identity = ?3, seq = ?4, nested = ?6,
                 since = iif(tree = ?2 OR identity ->> 'gitId' = ?3 ->> 'gitId', since, ?4)",
            (subject, refs.tree, Json(refs.identity), event.seq, is_chosen, refs.nested),
        )?;
    } else if let Some(Entry { subject, refs, .. }) = event.decode::<WakeBegan>()? {
        // An early assignment names no repository, but the wake that the peer was born for does.
        fold.execute(
            "UPDATE view.tree_peers SET identity = json_set(identity, '$.repository', ?2)
             WHERE peer = ?1 AND NOT chosen AND ?3 = 1 AND identity ->> 'repository' IS NULL",
            (subject, refs.repository, refs.fence),
        )?;
    }
    Ok(())
}

struct Assignment {
    peer: PeerId,
    tree: String,
    identity: Json<TreeIdentity>,
    seq: Seq,
    chosen: bool,
    nested: bool,
}
from_row!(Assignment { peer, tree, identity, seq, chosen, nested });

impl Assignment {
    /// Whether it is for the tree with this identity, at this path. One that knows less goes by what it knows.
    fn is_for(&self, path: &str, identity: &TreeIdentity) -> bool {
        let own = &self.identity.0;
        let is_same_tree = match (&own.repository, &own.git_id) {
            (None, _) => true,
            (Some(_), None) => identity.is_same_repository(own),
            (Some(_), Some(_)) => self.has_id_of(identity),
        };
        self.tree == path && is_same_tree
    }

    /// Two clones of a repository have the same ids, so this alone does not make it the same tree.
    fn has_id_of(&self, identity: &TreeIdentity) -> bool {
        identity.is_same_repository(&self.identity.0) && self.identity.0.git_id == identity.git_id
    }

    /// Whether its tree is no longer at its path.
    fn has_departed(&self, call: &Call) -> Result<bool> {
        let assigned = call.read(|reader| reader.entry::<WorktreeAssigned>(self.seq))?;
        let Some(path) = assigned.body else { return Ok(false) };
        Ok(!is_tree_at(call, &self.identity.0, Path::new(&path.text))?)
    }
}

/// Each tree's first peer comes first.
fn assignments(db: &Db) -> Result<Vec<Assignment>> {
    db.rows(
        "SELECT peer, tree, identity, seq, chosen, nested FROM view.tree_peers ORDER BY since",
        [],
    )
}

fn peers_at(db: &Db, root: &Path) -> Result<Vec<PeerId>> {
    let at_path = "SELECT peer FROM view.tree_peers WHERE tree = ?1 ORDER BY nested, since";
    db.values(at_path, [tree_key(db, root)])
}

/// The first peer of the work tree that was last at this path, unless none is born yet.
pub(super) fn peer_of(db: &Db, root: &Path) -> Result<Option<PeerId>> {
    for peer in peers_at(db, root)? {
        if !peers::is_erased(db, &peer)? {
            return Ok(Some(peer));
        }
    }
    Ok(None)
}

/// The first peer of the work tree at `root`, wherever that tree was when the peer last ran.
pub fn first_peer(call: &Call, root: &Path) -> Result<Option<PeerId>> {
    let tree = WorkTree::at_root(root.to_owned())?;
    let mut known = call.read(|reader| assignments(reader))?;
    if known.is_empty() {
        return Ok(None);
    }
    let seen: Vec<&TreeIdentity> = known.iter().map(|known| &known.identity.0).collect();
    let identity = TreeIdentity::observe(call, &tree, &seen)?;
    let path = call.read(|reader| Ok(tree_key(reader, root)))?;
    known.sort_by_key(|assignment| (assignment.tree != path, assignment.nested));
    for assignment in known {
        let is_its_peer = assignment.is_for(&path, &identity)
            || (assignment.has_id_of(&identity) && assignment.has_departed(call)?);
        if is_its_peer && !call.read(|reader| peers::is_erased(reader, &assignment.peer))? {
            return Ok(Some(assignment.peer));
        }
    }
    Ok(None)
}

/// The first peer of the work tree that was last at this path, even an erased one, and its repository.
pub(super) fn last_owner(db: &Db, root: &Path) -> Result<Option<Owner>> {
    let at_path = "SELECT peer, identity ->> 'repository' FROM view.tree_peers WHERE tree = ?1
                   ORDER BY nested, since";
    let first = db.row(at_path, [tree_key(db, root)])?;
    Ok(first.map(|(peer, repository)| Owner { peer, repository }))
}

pub(super) fn had_only_erased_peers(db: &Db, root: &Path) -> Result<bool> {
    Ok(!peers_at(db, root)?.is_empty() && peer_of(db, root)?.is_none())
}

/// Makes the peer one of the tree's, unless the trail says so already.
pub(super) fn join(
    writer: &Writer,
    peer: &PeerId,
    root: &Path,
    identity: TreeIdentity,
    nested: bool,
) -> Result<()> {
    let tree = tree_key(writer, root);
    let is_known = assignments(writer)?.iter().any(|known| {
        known.peer == *peer
            && known.tree == tree
            && known.identity.0 == identity
            && known.nested == nested
    });
    if !is_known {
        let assigned = WorktreeAssigned { tree, identity, joins: true, nested };
        writer.append(Draft::new(peer, assigned, Text { text: root.display().to_string() }))?;
    }
    Ok(())
}

/// A work tree, and what became of the trees that other peers of its repository had.
pub(super) struct Neighbours {
    /// Without the repository's id, if the home has yet to see that here.
    pub identity: TreeIdentity,
    /// The assignments whose trees are no longer at their paths.
    departed: HashSet<Seq>,
    /// The ids of the trees that this clone has.
    present: Vec<String>,
}

impl Neighbours {
    pub fn observe(call: &Call, tree: &WorkTree) -> Result<Neighbours> {
        let known = call.read(|reader| assignments(reader))?;
        let seen: Vec<&TreeIdentity> = known.iter().map(|known| &known.identity.0).collect();
        let identity = TreeIdentity::observe(call, tree, &seen)?;
        let mut departed = HashSet::new();
        for other in &known {
            let theirs = &other.identity.0;
            let may_be_related =
                identity.repository.is_none() || identity.is_same_repository(theirs);
            if tree.repository.is_some() && may_be_related && other.has_departed(call)? {
                departed.insert(other.seq);
            }
        }
        Ok(Neighbours { identity, departed, present: present_git_ids(call, tree)? })
    }

    /// The peer that a new run in the tree takes, if one is free.
    ///
    /// A run that another run started takes only the peers of such runs. Otherwise an agent could
    /// read any dormant peer's private text, by starting a second agent in that peer's tree.
    pub fn free_peer(
        &self,
        reader: &Reader,
        tree: &WorkTree,
        identity: &TreeIdentity,
        is_nested: bool,
    ) -> Result<Option<PeerId>> {
        let path = tree_key(reader, &tree.root);
        let mut candidates = Vec::new();
        for assignment in assignments(reader)? {
            if is_nested && !assignment.nested {
                continue;
            }
            if let Some(kinship) = self.kinship(reader, &assignment, tree, &path, identity)?
                && is_free(reader, &assignment.peer)?
            {
                candidates.push((kinship, assignment));
            }
        }
        let best = candidates.into_iter().min_by_key(|(kinship, found)| (*kinship, found.nested));
        Ok(best.map(|(_, assignment)| assignment.peer))
    }

    fn kinship(
        &self,
        reader: &Reader,
        assignment: &Assignment,
        tree: &WorkTree,
        path: &str,
        identity: &TreeIdentity,
    ) -> Result<Option<Kinship>> {
        let theirs = &assignment.identity.0;
        if assignment.is_for(path, identity) {
            return Ok(Some(Kinship::ThisTree));
        }
        if !identity.is_same_repository(theirs) || !self.departed.contains(&assignment.seq) {
            return Ok(None);
        }
        if assignment.has_id_of(identity) {
            return Ok(Some(Kinship::ThisTreeMoved));
        }
        let has_moved = theirs.git_id.as_ref().is_some_and(|id| self.present.contains(id));
        if has_moved || assignment.chosen {
            return Ok(None);
        }
        let peer = &assignment.peer;
        // Both belong to the work that the peer had, and are not for whatever comes next.
        let is_kept = messages::has_queued(reader, peer)? || intent::has_open_task(reader, peer)?;
        let elsewhere = if is_kept { None } else { Some(Kinship::TreeGone) };
        let Some(wake) = leases::latest_wake(reader, peer)? else { return Ok(elsewhere) };
        let branch = activity::last_branch(reader, wake.id)?.or(wake.place.branch);
        if branch.is_some() && branch == tree.branch {
            return Ok(Some(Kinship::TreeGoneSameBranch));
        }
        let was_cut_off = wake.state == PeerState::Lapsed
            && activity::stopped_in_turn(reader, wake.id)?
            && !messages::was_handed_since(reader, peer, wake.id.seq())?;
        Ok(if was_cut_off { None } else { elsewhere })
    }
}

/// Why a peer may serve a work tree. The least comes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Kinship {
    ThisTree,
    ThisTreeMoved,
    TreeGoneSameBranch,
    TreeGone,
}
