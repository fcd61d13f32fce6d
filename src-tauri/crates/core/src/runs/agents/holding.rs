//! How a run takes its peer's lease, and keeps it.

use wakeline_harness::Moment;
use wakeline_host::FileLock;

use super::arrival::Arrival;
use super::recognition::Situation;
use super::run::Run;
use crate::kernel::prelude::*;
use crate::kernel::{Fault, Identity};
use crate::record::packs::{self, FoundPack};
use crate::sources::worktrees::{WorkTree, observe_tree};
use crate::team::leases::{self, Lease, PeerState, Place, Terms};

/// A run's process frees its lease. This is the backstop for a process that nobody can see.
const HOOKED_TTL: Span = Span::days(1);
/// A hook stores a sign of life no more often than this.
pub(super) const HEARTBEAT: Span = Span::minutes(1);

/// The run's lease, or the refusal that says why it can only read.
pub(super) type Hold = Result<Lease>;

/// How far a run goes for a lease that it does not hold.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Reach {
    /// Takes it if it is free.
    Anew,
    /// The same, unless its last wake was taken from it: that is final until it starts again.
    IfNeverOusted,
    Never,
}

impl Reach {
    pub fn of(moment: Moment) -> Reach {
        match moment {
            Moment::Started => Reach::Anew,
            Moment::Ended | Moment::Other => Reach::Never,
            _ => Reach::IfNeverOusted,
        }
    }
}

/// What is observed before a transaction in which a wake may begin.
pub(super) struct WakePlan {
    pack: Result<FoundPack>,
    _admitted: FileLock,
}

impl WakePlan {
    pub fn observe(call: &Call, arrival: &Arrival, tree: &WorkTree) -> Result<WakePlan> {
        let admitted = leases::admit_wake(call)?;
        let pack = arrival.pack.admit(call);
        observe_tree(call, &tree.root);
        Ok(WakePlan { pack, _admitted: admitted })
    }
}

/// The lease of a run that held it a moment ago.
pub(super) fn hold_on(writer: &Writer, run: &Run) -> Result<Lease> {
    match run.lease(writer)? {
        Some(lease) => leases::hold(writer, &run.peer, lease.fence),
        None => Err(Fault::Busy.because("the run's lease ended while its hook was heard")),
    }
}

/// Takes the lease as far as `reach` goes. A run that is refused shows on its peer's card.
pub(super) fn acquire(
    writer: &Writer,
    situation: &Situation,
    plan: &WakePlan,
    run: &mut Run,
    reach: Reach,
) -> Result<Hold> {
    let hold = try_acquire(writer, situation, plan, run, reach)?;
    if hold.is_ok() {
        leases::remove_onlooker(writer, run.id)?;
    } else {
        let process = run.state.terminal.as_ref().unwrap_or(&run.process);
        leases::add_onlooker(writer, run.id, &run.peer, process)?;
    }
    Ok(hold)
}

fn try_acquire(
    writer: &Writer,
    situation: &Situation,
    plan: &WakePlan,
    run: &mut Run,
    reach: Reach,
) -> Result<Hold> {
    if run.lease(writer)?.is_some() {
        return Ok(Ok(hold_on(writer, run)?));
    }
    if let Some(token) = situation.choice(Some(&*run)).token
        && let Identity::Peer { peer, fence } = leases::bearer(writer, &token)?
        && peer == run.peer
    {
        return borrow(writer, situation, run, fence);
    }
    if let Some(refusal) = refusal(writer, run, reach)? {
        return Ok(Err(refusal));
    }
    // A pack that is refused costs the run its lease, but not its self-view.
    let found_pack = match &plan.pack {
        Ok(found) => found,
        Err(refusal) => return Ok(Err(refusal.clone())),
    };
    let tree = &situation.around.tree;
    let terms = Terms {
        ttl: situation.arrival.ttl,
        process: Some(run.process.clone()),
        repository: tree.register(writer)?,
        place: Place {
            harness: run.harness.map(|harness| harness.id().to_owned()),
            worktree: Some(tree.root.clone()),
            branch: tree.branch.clone(),
            folder_elsewhere: None,
        },
        pack: packs::bind(writer, found_pack)?,
    };
    let lease = leases::grant(writer, &run.peer, terms)?;
    run.state.fence = Some(lease.fence);
    Ok(Ok(lease))
}

/// Why a run that holds no lease may not take one, if that is so.
pub(super) fn refusal(writer: &Writer, run: &mut Run, reach: Reach) -> Result<Option<Error>> {
    if let Some(fence) = run.state.fence
        && reach != Reach::Anew
        && was_ousted(writer, &run.peer, fence)?
    {
        return Ok(Some(leases::fenced(fence)));
    }
    run.state.fence = None;
    if let Some(held) = leases::primary(writer, &run.peer)? {
        return Ok(Some(leases::held_by(writer, &held)?));
    }
    if reach == Reach::Never || run.process.has_exited(writer) {
        return Ok(Some(Code::Denied.because("this run holds no lease")));
    }
    Ok(None)
}

/// Joins the wake of a token. One run at a time does, so an agent that inherits the token from
/// another only reads.
fn borrow(writer: &Writer, situation: &Situation, run: &mut Run, fence: i64) -> Result<Hold> {
    let lease = match leases::hold(writer, &run.peer, fence) {
        Ok(lease) => lease,
        Err(refusal) if refusal.code == Code::Fenced => return Ok(Err(refusal)),
        Err(error) => return Err(error),
    };
    let is_lent = situation.live.iter().any(|other| {
        let has_this_wake = other.peer == run.peer && other.state.fence == Some(fence);
        other.id != run.id && other.sends_hooks() && has_this_wake
    });
    if is_lent {
        return Ok(Err(leases::held_by(writer, &lease)?));
    }
    run.state.fence = Some(fence);
    Ok(Ok(lease))
}

/// Whether the operator ended the wake, or another has followed it. A mere lapse is neither.
fn was_ousted(reader: &Reader, peer: &PeerId, fence: i64) -> Result<bool> {
    let latest = leases::latest_wake(reader, peer)?;
    Ok(latest.is_none_or(|wake| wake.fence != fence || wake.state != PeerState::Lapsed))
}

/// Renews the lease of a run that sends hooks. It writes nothing if that was done a moment ago.
pub(super) fn keep(writer: &Writer, run: &Run, lease: &Lease, ttl: Option<Span>) -> Result<()> {
    let mut kept = lease.clone();
    if lease.process.as_ref() == Some(&run.process) {
        kept.ttl = ttl.unwrap_or(HOOKED_TTL);
        kept.lasting = ttl.is_none();
        kept.companion.clone_from(&run.state.terminal);
        // A daemon sends no hook when its UI quits, so a UI that goes between turns has quit.
        kept.leaving = run.state.terminal.is_some() && !run.state.phase.is_in_turn();
    }
    let slack = HEARTBEAT.duration().min(kept.ttl.duration() / 10);
    if kept != *lease || lease.expires_at + slack < writer.now() + kept.ttl {
        leases::renew(writer, kept)?;
    }
    Ok(())
}
