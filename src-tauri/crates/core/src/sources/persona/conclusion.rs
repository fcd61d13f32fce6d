//! The return to DORMANT. Success, failure and recovery all end here.

use wakeline_git::{Landing, Settled};

use super::checkpoint::Checkpoint;
use super::cycle::Cycle;
use super::events::{
    Asking, Cause, Checkpointed, CheckpointedBody, Dormant, Inference, Outcome, Prepared,
};
use crate::kernel::prelude::*;
use crate::record::deeds::{self, Committed, DeedCommitted};
use crate::sources::worktrees;
use crate::team::leases::{self, EndCause, LapseCause, LeaseLapsed, WakeBegan, WakeEnded};

/// How a cycle ended, unless its checkpoint turns out to be in Git.
pub(super) struct Ending {
    pub outcome: Outcome,
    pub inference: Inference,
    pub cause: Option<String>,
}

impl Ending {
    /// Of a cycle that nobody is running any more.
    pub fn abandoned(cycle: &Cycle, cause: Option<&str>) -> Result<Ending> {
        let outcome = if cycle.has::<Asking>() { Outcome::Interrupted } else { Outcome::Slept };
        Ok(Ending { outcome, inference: cycle.inference()?, cause: cause.map(str::to_owned) })
    }
}

/// A checkpoint that is in Git.
pub(super) struct Landed {
    pub checkpoint: Checkpoint,
    /// Its paths where a person's edit was left in place.
    pub kept: Vec<String>,
}

/// Brings the work tree into line with HEAD, records which way the cycle went, and frees the lease.
/// If this is cut short, doing it again is right.
pub(super) fn conclude(
    call: &Call,
    landing: Option<&Landing>,
    wake: WakeId,
    ending: Ending,
) -> Result<Option<Landed>> {
    let prepared = call.read(|reader| Cycle::of(reader, wake)?.checkpoint(reader))?;
    let landed = match (prepared, landing) {
        (None, _) => None,
        // Only Git knows which way it went, so it is left to recovery.
        (Some(_), None) => return Ok(None),
        (Some(checkpoint), Some(landing)) => match landing.settle(&checkpoint.pending())? {
            Settled::Landed { kept } => Some(Landed { checkpoint, kept }),
            Settled::Absent => None,
        },
    };
    worktrees::observe_wake(call, wake)?;
    // What happened is recorded even if the lease has been lost meanwhile.
    call.write_unfenced(|writer| {
        let began = writer.entry::<WakeBegan>(wake.seq())?;
        if !Cycle::of(writer, wake)?.has::<Dormant>() {
            let ending = match &landed {
                Some(landed) => record_checkpoint(writer, &began, &landed.checkpoint)?,
                None => ending,
            };
            go_dormant(writer, &began.subject, wake, ending)?;
        }
        let cause = if call.peer().is_some() { EndCause::Slept } else { EndCause::Ended };
        leases::end_wake(writer, wake, cause)
    })?;
    Ok(landed)
}

fn record_checkpoint(
    writer: &Writer,
    began: &Entry<WakeBegan>,
    checkpoint: &Checkpoint,
) -> Result<Ending> {
    let peer = &began.subject;
    let wake = WakeId::of_event(began.seq);
    let prepared = Cycle::of(writer, wake)?.seq_of::<Prepared>();
    let body = CheckpointedBody::Cited(Empty {});
    writer.append(Draft::new(peer, Checkpointed { wake, prepared }, body))?;
    let is_imported = deeds::repository_of(writer, &checkpoint.commit)?.is_some();
    if !is_imported && let Some(repository) = began.refs.repository.clone() {
        let refs = DeedCommitted {
            commit: deeds::commit_key(writer, &checkpoint.commit),
            repository,
            wake: Some(wake),
            in_run: false,
        };
        let body = Committed {
            commit: checkpoint.commit.clone(),
            message: super::checkpoint::subject(&checkpoint.question),
            paths: checkpoint.pending().paths,
            engine: None,
            print: None,
        };
        writer.append(Draft::new(peer, refs, body))?;
    }
    Ok(Ending { outcome: Outcome::Checkpointed, inference: Inference::Confirmed, cause: None })
}

fn go_dormant(writer: &Writer, peer: &PeerId, wake: WakeId, ending: Ending) -> Result<()> {
    let Ending { outcome, inference, cause } = ending;
    let dormant = Dormant { wake, outcome, inference };
    writer.append(Draft::new(peer, dormant, Cause { cause }).by(peer.clone()))?;
    Ok(())
}

/// A lease can end for good in ways that know nothing of personas. The organ is released with it.
pub(super) fn react(writer: &Writer, event: &Event) -> Result<()> {
    let cause = match event.kind.as_str() {
        WakeEnded::NAME => None,
        WakeBegan::NAME => Some("its lease lapsed, and another wake took over"),
        LeaseLapsed::NAME
            if event.entry::<LeaseLapsed>()?.refs.cause == LapseCause::ProcessExited =>
        {
            Some("its process exited")
        }
        _ => return Ok(()),
    };
    for cycle in Cycle::unfinished(writer, &event.subject())? {
        if !cycle.has::<Prepared>() {
            let peer = writer.entry::<WakeBegan>(cycle.wake.seq())?.subject;
            go_dormant(writer, &peer, cycle.wake, Ending::abandoned(&cycle, cause)?)?;
        }
    }
    Ok(())
}
