//! Gives a run its peer. It is the first of these that applies:
//!
//! 1. the peer that its token or the operator's choice names;
//! 2. the peer that its conversation was before, if that is free;
//! 3. a free peer of its work tree;
//! 4. a free peer of the same repository whose own tree is gone;
//! 5. a new peer.

use super::conversations;
use super::recognition::Situation;
use super::run::{Run, RunState};
use super::tree_peers;
use crate::kernel::prelude::*;
use crate::team::leases::{self, EndCause, Lease};
use crate::team::peers;
use crate::team::tombstones::Trace;

impl Situation<'_> {
    /// Adds the arrival's run.
    pub fn begin_run(&self, writer: &Writer) -> Result<Run> {
        let is_nested = self.enclosing_run(writer).is_some();
        let peer = match self.named_peer(writer, None)? {
            Some(named) => named,
            None => self.automatic_peer(writer, is_nested)?,
        };
        let state = RunState {
            tree: self.tree.clone(),
            terminal: self.free_terminal().map(|terminal| terminal.process.clone()),
            is_nested,
            ..RunState::default()
        };
        let mut run = Run::add(writer, &self.arrival.process, peer, state)?;
        run.harness = self.arrival.harness;
        Ok(run)
    }

    /// The first hook of a run that its MCP server began. Only now is its conversation known.
    pub fn take_over_from_server(&self, writer: &Writer, run: &mut Run) -> Result<()> {
        let mut wanted = self.named_peer(writer, Some(&*run))?;
        if wanted.is_none() {
            wanted = self.resumed_peer(writer, run.state.is_nested)?;
        }
        let lease = run.own_lease(writer)?;
        run.process = self.arrival.process.clone();
        match wanted {
            Some(peer) if peer != run.peer => {
                if let Some(lease) = lease {
                    leases::end(writer, &lease, EndCause::Slept, "")?;
                }
                run.peer = peer;
                run.state.fence = None;
            }
            _ => {
                if let Some(lease) = lease {
                    leases::store(writer, &Lease { process: Some(run.process.clone()), ..lease })?;
                }
            }
        }
        Ok(())
    }

    /// A run starts again. It keeps its peer, unless nobody named that and another run has it now.
    pub fn restart(&self, writer: &Writer, run: &mut Run) -> Result<()> {
        let choice = self.choice(Some(&*run));
        if choice.token.is_none() && choice.peer.is_some() {
            let named = self.existing_choice(writer, Some(&*run))?;
            return expect_same_peer(writer, named.as_ref(), run);
        }
        if choice.token.is_none() && run.lease(writer)?.is_none() && !is_free(writer, &run.peer)? {
            run.peer = self.automatic_peer(writer, run.state.is_nested)?;
            run.state.fence = None;
        }
        Ok(())
    }

    /// The peer that a new run would be, unless that has yet to be born or may not be had.
    pub fn likely_peer(&self, reader: &Reader) -> Result<Option<PeerId>> {
        if let Some(named) = self.existing_choice(reader, None)? {
            return Ok(Some(named));
        }
        let is_nested = self.enclosing_run(reader).is_some();
        if let Some(resumed) = self.resumed_peer(reader, is_nested)? {
            return Ok(Some(resumed));
        }
        let neighbours = &self.around.neighbours;
        neighbours.free_peer(reader, &self.around.tree, &neighbours.identity, is_nested)
    }

    /// Whether a new run would need a new peer, although its work tree has one.
    pub fn needs_extra_peer(&self, reader: &Reader) -> Result<bool> {
        let has_peer = tree_peers::peer_of(reader, &self.around.tree.root)?.is_some();
        Ok(has_peer && self.choice(None).peer.is_none() && self.likely_peer(reader)?.is_none())
    }

    /// A token is its own authority. A name is not, so no run may name another peer from inside.
    fn named_peer(&self, writer: &Writer, run: Option<&Run>) -> Result<Option<PeerId>> {
        let choice = self.choice(run);
        let existing = self.existing_choice(writer, run)?;
        let (None, Some(handle)) = (&choice.token, &choice.peer) else { return Ok(existing) };
        if let Some(enclosing) = self.enclosing_run(writer).or(self.sibling()) {
            expect_same_peer(writer, existing.as_ref(), enclosing)?;
        }
        match existing {
            Some(peer) => Ok(Some(peer)),
            None => Ok(Some(bear(writer, handle)?)),
        }
    }

    /// A run with the same settings and environment, to which the operator would have given the same name.
    fn sibling(&self) -> Option<&Run> {
        if self.free_terminal().is_some() {
            return None;
        }
        let live = self.live.iter().find(|run| {
            run.sends_hooks()
                && run.process == self.arrival.process
                && (run.is_alone_in_process() || run.state.tree == self.tree)
        });
        live.or(self.ended_alone_in_process())
    }

    fn resumed_peer(&self, reader: &Reader, is_nested: bool) -> Result<Option<PeerId>> {
        let Some(conversation) = self.arrival.conversation() else { return Ok(None) };
        match conversations::former_peer(reader, &conversation, is_nested)? {
            Some(peer) if is_free(reader, &peer)? => Ok(Some(peer)),
            _ => Ok(None),
        }
    }

    fn automatic_peer(&self, writer: &Writer, is_nested: bool) -> Result<PeerId> {
        if let Some(resumed) = self.resumed_peer(writer, is_nested)? {
            return Ok(resumed);
        }
        let tree = &self.around.tree;
        let neighbours = &self.around.neighbours;
        let mut identity = neighbours.identity.clone();
        identity.repository = tree.register(writer)?;
        let peer = match neighbours.free_peer(writer, tree, &identity, is_nested)? {
            Some(peer) => peer,
            None => bear(writer, &self.new_handle(writer)?)?,
        };
        tree_peers::join(writer, &peer, &tree.root, identity, is_nested)?;
        Ok(peer)
    }

    /// After the work tree's folder. An erased handle is passed over, unless it was the tree's only peer.
    fn new_handle(&self, reader: &Reader) -> Result<String> {
        let root = &self.around.tree.root;
        let folder = root.file_name().unwrap_or_default().to_string_lossy();
        let handle = peers::free_handle(reader, &folder)?;
        if tree_peers::had_only_erased_peers(reader, root)? && is_erased(reader, &handle)? {
            return Ok(handle);
        }
        unerased_handle(reader, &folder)
    }
}

/// A handle after this name that no peer has, or had before it was erased.
pub(super) fn unerased_handle(reader: &Reader, name: &str) -> Result<String> {
    let mut handle = peers::free_handle(reader, name)?;
    let mut number = 1;
    while is_erased(reader, &handle)? {
        number += 1;
        handle = peers::free_handle(reader, &format!("{name} {number}"))?;
    }
    Ok(handle)
}

pub(super) fn is_free(reader: &Reader, peer: &PeerId) -> Result<bool> {
    Ok(!peers::is_erased(reader, peer)? && leases::primary(reader, peer)?.is_none())
}

fn expect_same_peer(reader: &Reader, named: Option<&PeerId>, run: &Run) -> Result<()> {
    if let Some(named) = named
        && peers::root(reader, named)? == peers::root(reader, &run.peer)?
    {
        return Ok(());
    }
    let own = peers::who(reader, &run.peer)?.name;
    Err(Code::Denied
        .because(format!("this comes from inside a run of {own:?}, which cannot wake another peer"))
        .hint("Only the operator names a run's peer."))
}

fn is_erased(db: &Db, handle: &str) -> Result<bool> {
    Trace::Handle(handle).is_erased(db)
}

/// Only the operator brings an erased handle back. A run that happens to start does not.
pub(super) fn bear(writer: &Writer, handle: &str) -> Result<PeerId> {
    if is_erased(writer, handle)? {
        return Err(peer_was_erased());
    }
    peers::born(writer, handle, handle, None)
}

pub(super) fn peer_was_erased() -> Error {
    Code::Erased.because(
        "the peer of this run was erased, and the operator has not given its work tree another \
         with `wakeline worktree adopt`",
    )
}
