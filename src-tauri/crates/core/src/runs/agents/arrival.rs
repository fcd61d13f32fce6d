//! How a hook or an MCP server finds its run, and the run its peer's lease.

use std::path::PathBuf;

use wakeline_harness::Harness;
use wakeline_host::FileLock;

use super::runs::{self, Run, RunState};
use super::worktrees;
use crate::kernel::prelude::*;
use crate::kernel::{Caller, Fault, Wakeline};
use crate::record::packs::{self, FoundPack, PackChoice};
use crate::sources::worktrees::{WorkTree, observe_tree, tree_key};
use crate::team::leases::{self, Lease, Place, ProcessId, Terms};
use crate::team::peers;

/// What a hook or an MCP server knows of the run that started it.
#[derive(Clone, Serialize, Deserialize)]
pub struct Arrival {
    pub harness: Option<Harness>,
    /// The harness's process.
    pub process: ProcessId,
    pub dir: PathBuf,
    /// The conversation's id.
    pub session: Option<String>,
    /// The peer to wake, in place of the work tree's. A new handle makes a peer.
    pub peer: Option<String>,
    pub ttl: Option<Span>,
    pub pack: PackChoice,
    /// Lends the run a wake that is already under way.
    #[serde(skip)]
    pub token: Option<String>,
}

/// How far a run goes for a lease that it does not hold.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Reach {
    /// Takes it if it is free.
    Anew,
    /// The same, unless its last wake was taken from it: that is final until it starts again.
    IfNeverOusted,
    Never,
}

/// What a run observes before a transaction in which it may take the lease.
pub(super) struct WakePlan {
    pack: Result<FoundPack>,
    _admitted: FileLock,
}

impl Arrival {
    /// Makes one call as the run's lender, or else as a guest. A run is never the operator.
    pub(super) fn call<T>(
        &self,
        app: &Wakeline,
        work: impl FnOnce(&Call) -> Result<T>,
    ) -> Result<T> {
        app.call(&Caller::Guest.or_token(self.token.clone()), work)
    }

    /// Where the run works. That stays where it woke, however its agent changes folder.
    pub(super) fn tree(&self, call: &Call) -> Result<WorkTree> {
        let woke_in = call.read(|reader| {
            let runs = Run::of_process(reader, &self.process)?;
            let Some(run) = self.by_session(reader, &runs) else { return Ok(None) };
            let Some(lease) = run.lease(reader)? else { return Ok(None) };
            Ok(leases::wake(reader, lease.wake)?.place.worktree)
        })?;
        WorkTree::find(call, woke_in.as_ref().unwrap_or(&self.dir))
    }

    pub(super) fn plan_wake(&self, call: &Call, tree: &WorkTree) -> Result<WakePlan> {
        let admitted = leases::admit_wake(call)?;
        let pack = self.pack.admit(call);
        observe_tree(call, &tree.root);
        Ok(WakePlan { pack, _admitted: admitted })
    }

    fn session_key(&self, reader: &Reader) -> Option<String> {
        self.session.as_ref().map(|session| reader.keyed("session", &[session]))
    }

    fn by_session<'r>(&self, reader: &Reader, runs: &'r [Run]) -> Option<&'r Run> {
        let session = self.session_key(reader)?;
        runs.iter().find(|run| !run.state.over && run.state.session.as_ref() == Some(&session))
    }

    /// The peer that this run is or would be, unless it has yet to be born.
    pub(super) fn known_peer(&self, reader: &Reader, tree: &WorkTree) -> Result<Option<PeerId>> {
        if let Some(lender) = reader.caller() {
            return Ok(Some(lender.clone()));
        }
        if let Some(typed) = &self.peer {
            return match peers::resolve_member(reader, typed) {
                Err(error) if error.code == Code::NotFound => Ok(None),
                found => found.map(Some),
            };
        }
        let runs = Run::of_process(reader, &self.process)?;
        let key = tree_key(reader, &tree.root);
        let in_tree = || runs.iter().find(|run| !run.state.over && run.state.tree == key);
        match self.by_session(reader, &runs).or_else(in_tree) {
            Some(run) => peers::resolve_member(reader, run.peer.as_str()).map(Some),
            None => worktrees::peer_of(reader, &tree.root),
        }
    }

    /// The run, if it has arrived before.
    pub(super) fn known_run(&self, reader: &Reader, tree: &WorkTree) -> Result<Option<Run>> {
        let peer = self.known_peer(reader, tree)?;
        Ok(Run::of_process(reader, &self.process)?
            .into_iter()
            .find(|run| Some(&run.peer) == peer.as_ref()))
    }

    /// The run, new if need be, and its peer too.
    pub(super) fn run(&self, writer: &Writer, tree: &WorkTree) -> Result<Run> {
        let mut run = match self.known_run(writer, tree)? {
            Some(run) => run,
            None => {
                runs::sweep(writer)?;
                let peer = match (self.known_peer(writer, tree)?, &self.peer) {
                    (Some(peer), _) => peer,
                    (None, Some(handle)) => worktrees::born_to_a_run(writer, handle)?,
                    (None, None) => worktrees::ensure_peer(writer, &tree.root)?,
                };
                let state = RunState { tree: tree_key(writer, &tree.root), ..RunState::default() };
                Run { harness: self.process.clone(), peer, state }
            }
        };
        run.state.session = self.session_key(writer).or(run.state.session);
        Ok(run)
    }

    /// The run's lease, or the refusal that says why it can only read. A run that held its lease
    /// a moment ago comes without a `plan`.
    pub(super) fn acquire_lease(
        &self,
        writer: &Writer,
        run: &mut Run,
        tree: &WorkTree,
        reach: Reach,
        plan: Option<&WakePlan>,
    ) -> Result<Result<Lease>> {
        if let Ok((_, lent)) = writer.holder() {
            run.state.fence = Some(lent);
        }
        if let Some(lease) = run.lease(writer)? {
            return leases::hold(writer, &run.peer, lease.fence).map(Ok);
        }
        if let Some(fence) = run.state.fence.filter(|_| reach != Reach::Anew) {
            return Ok(Err(leases::fenced(fence)));
        }
        run.state.fence = None;
        if let Some(held) = leases::primary(writer, &run.peer)? {
            return leases::held_by(writer, &held).map(Err);
        }
        if reach == Reach::Never || self.process.has_exited(writer) {
            return Ok(Err(Code::Denied.because("this run holds no lease")));
        }
        let Some(plan) = plan else {
            return Err(Fault::Busy.because("the run's lease ended while its hook was heard"));
        };
        // A pack that is refused costs the run its lease, but not its self-view.
        let found_pack = match &plan.pack {
            Ok(found) => found,
            Err(refusal) => return Ok(Err(refusal.clone())),
        };
        let harness = self.harness.map(|harness| harness.id().to_owned());
        let place =
            Place { harness, worktree: Some(tree.root.clone()), branch: tree.branch.clone() };
        let process = Some(self.process.clone());
        let repository = tree.register(writer)?;
        let pack = packs::bind(writer, found_pack)?;
        let terms = Terms { ttl: self.ttl, process, repository, place, pack };
        let lease = leases::grant(writer, &run.peer, terms)?;
        run.state.fence = Some(lease.fence);
        run.state.over = false;
        Ok(Ok(lease))
    }
}
