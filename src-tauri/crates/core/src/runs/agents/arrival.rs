//! How a hook or an MCP server finds its run, and the run its peer's lease.

use std::path::PathBuf;

use wakeline_harness::Harness;

use super::runs::{self, Run, RunState};
use super::worktrees;
use crate::kernel::prelude::*;
use crate::kernel::{Caller, Wakeline};
use crate::record::packs::{self, PackChoice};
use crate::sources::worktrees::{WorkTree, tree_key};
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
    pub(super) fn site(&self, call: &Call) -> Result<WorkTree> {
        let woke_in = call.read(|reader| {
            let runs = Run::of_process(reader, &self.process)?;
            let lease =
                self.by_session(reader, &runs).map(|run| run.lease(reader)).transpose()?.flatten();
            Ok(lease
                .map(|lease| leases::wake(reader, lease.wake))
                .transpose()?
                .and_then(|wake| wake.place.worktree))
        })?;
        WorkTree::find(call, woke_in.as_ref().unwrap_or(&self.dir))
    }

    fn session_key(&self, reader: &Reader) -> Option<String> {
        self.session.as_ref().map(|session| reader.keyed("session", &[session]))
    }

    fn by_session<'r>(&self, reader: &Reader, runs: &'r [Run]) -> Option<&'r Run> {
        let session = self.session_key(reader)?;
        runs.iter().find(|run| !run.state.over && run.state.session.as_ref() == Some(&session))
    }

    /// The peer that this run is or would be, unless it has yet to be born.
    pub(super) fn known_peer(&self, reader: &Reader, site: &WorkTree) -> Result<Option<PeerId>> {
        if let Some(lender) = reader.caller() {
            return Ok(Some(lender.clone()));
        }
        if let Some(typed) = &self.peer {
            return match peers::resolve_member(reader, typed) {
                Err(error) if error.code == Code::NotFound => Ok(None),
                found => found.map(Some),
            };
        }
        let (runs, tree) = (Run::of_process(reader, &self.process)?, tree_key(reader, &site.root));
        let in_tree = || runs.iter().find(|run| !run.state.over && run.state.tree == tree);
        match self.by_session(reader, &runs).or_else(in_tree) {
            Some(run) => peers::resolve_member(reader, run.peer.as_str()).map(Some),
            None => worktrees::peer_of(reader, &site.root),
        }
    }

    /// The run, if it has arrived before.
    pub(super) fn known_run(&self, reader: &Reader, site: &WorkTree) -> Result<Option<Run>> {
        let peer = self.known_peer(reader, site)?;
        Ok(Run::of_process(reader, &self.process)?
            .into_iter()
            .find(|run| Some(&run.peer) == peer.as_ref()))
    }

    /// The run, new if need be, and its peer too.
    pub(super) fn run(&self, writer: &Writer, site: &WorkTree) -> Result<Run> {
        let mut run = match self.known_run(writer, site)? {
            Some(run) => run,
            None => {
                runs::sweep(writer)?;
                let peer = match (self.known_peer(writer, site)?, &self.peer) {
                    (Some(peer), _) => peer,
                    (None, Some(handle)) => worktrees::born_to_a_run(writer, handle)?,
                    (None, None) => worktrees::ensure_peer(writer, &site.root)?,
                };
                let state = RunState { tree: tree_key(writer, &site.root), ..RunState::default() };
                Run { harness: self.process.clone(), peer, state }
            }
        };
        run.state.session = self.session_key(writer).or(run.state.session);
        Ok(run)
    }

    /// The run's lease, or the refusal that says why it can only read.
    pub(super) fn acquire_lease(
        &self,
        writer: &Writer,
        run: &mut Run,
        site: &WorkTree,
        reach: Reach,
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
        // A pack that is refused costs the run its lease, but not its recall.
        if let Err(refusal) = self.pack.admit(writer) {
            return Ok(Err(refusal));
        }
        let harness = self.harness.map(|harness| harness.id().to_owned());
        let place =
            Place { harness, worktree: Some(site.root.clone()), branch: site.branch.clone() };
        let (process, repository) = (Some(self.process.clone()), site.register(writer)?);
        let lease = leases::grant(
            writer,
            &run.peer,
            Terms {
                ttl: self.ttl,
                process,
                repository,
                place,
                pack: packs::bind(writer, &self.pack)?,
            },
        )?;
        (run.state.fence, run.state.over) = (Some(lease.fence), false);
        Ok(Ok(lease))
    }
}
