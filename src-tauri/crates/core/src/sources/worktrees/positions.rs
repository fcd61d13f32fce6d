//! Where a work tree's reflog stands. It is read just before the transaction that begins or ends a wake.

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

use wakeline_git::{Git, Move, Repository};

use crate::kernel::prelude::*;
use crate::team::leases;

/// The last move in each work tree that was observed for the call's next write.
#[derive(Default)]
struct Observed(RefCell<HashMap<PathBuf, Move>>);

/// Names one move of a reflog. Git's own times are whole seconds, and follow `GIT_COMMITTER_DATE`.
pub fn position(db: &Db, moved: &Move) -> String {
    db.keyed("reflog", &[&moved.commit, &moved.at.to_string(), &moved.message])
}

/// Call this before a write that may begin a wake in the work tree.
pub fn observe_tree(call: &Call, root: &Path) {
    let Some(repository) = Repository::at_root(Git::at(root)) else { return };
    if let Some(moved) = repository.last_move() {
        call.scratch::<Observed>().0.borrow_mut().insert(root.to_owned(), moved);
    }
}

/// Call this before a write that may end the wake.
pub fn observe_wake(call: &Call, wake: WakeId) -> Result<()> {
    let wake = call.read(|reader| leases::wake(reader, wake))?;
    if let Some(root) = wake.place.worktree {
        observe_tree(call, &root);
    }
    Ok(())
}

/// None if the tree was not observed, or has no reflog. Times then stand in for the position.
pub(super) fn observed(writer: &Writer, root: &Path) -> Option<String> {
    let observed = writer.call_scratch::<Observed>();
    let moves = observed.0.borrow();
    Some(position(writer, moves.get(root)?))
}

/// An observation serves one write. By the next, the tree may have moved on.
pub(super) fn forget_observed(writer: &Writer) {
    writer.call_scratch::<Observed>().0.borrow_mut().clear();
}
