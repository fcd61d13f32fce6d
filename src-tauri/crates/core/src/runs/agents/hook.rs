//! What one hook does: keeps the lease, notes activity and engine, and hands over the self-view.

use std::path::Path;

use wakeline_harness::{Harness, Moment, Payload};

use super::arrival::{Arrival, Reach, WakePlan};
use super::delivery::{Delivery, unavailable};
use super::follow_up::FollowUp;
use super::runs::{Briefing, Run};
use crate::kernel::Wakeline;
use crate::kernel::prelude::*;
use crate::record::activity::{self, Activity};
use crate::record::{engines, eras};
use crate::sources::worktrees::{WorkTree, observe_wake, tree_key};
use crate::team::leases::{self, EndCause, Lease};

/// No hook fires while an agent waits overnight. Its process frees the lease, and this is the backstop.
const HOOKED_TTL: Span = Span::days(1);
/// How often an announced compaction that may not have happened brings the self-view again.
const REBRIEF_EVERY: Span = Span::minutes(30);

#[derive(Clone, Serialize, Deserialize)]
pub struct Hook {
    pub arrival: Arrival,
    /// The harness's name for the event, if it is one that Wakeline listens to.
    pub event: Option<String>,
    pub moment: Moment,
    /// Whether the answer can add to the agent's context.
    pub injects: bool,
    pub model: Option<String>,
    pub fired_at: Time,
}

#[derive(Default)]
pub struct Heard {
    /// For the agent's context.
    pub context: Option<String>,
    pub follow_up: Option<FollowUp>,
}

#[derive(Default)]
struct Outcome {
    delivery: Option<Delivery>,
    follow_up: Option<FollowUp>,
}

impl Hook {
    pub fn of(payload: &Payload, arrival: Arrival, fired_at: Time) -> Hook {
        let dir = arrival.dir.join(payload.dir.as_deref().unwrap_or(Path::new("")));
        let (harness, session) = (Some(payload.harness), payload.session.clone());
        Hook {
            arrival: Arrival { harness, session, dir, ..arrival },
            event: payload.event.map(str::to_owned),
            moment: payload.moment,
            injects: payload.injects,
            model: payload.model.clone(),
            fired_at,
        }
    }

    pub fn hear(&self, app: &Wakeline) -> Result<Heard> {
        let outcome = self.arrival.call(app, |call| {
            let tree = self.arrival.tree(call)?;
            match self.record(call, &tree) {
                Err(error) if error.is_busy() => self.put_off(call, &tree, error),
                outcome => outcome,
            }
        });
        let Outcome { delivery, follow_up } = match outcome {
            // The follow-up has the time to finish the upgrade.
            Err(error) if error.is_busy() => self.retry_later(Delivery::Nothing(error)),
            outcome => outcome?,
        };
        let context =
            delivery.map(|delivery| delivery.text(app).unwrap_or_else(|error| unavailable(&error)));
        Ok(Heard { context, follow_up })
    }

    /// Most hooks come from a run that holds its lease and keeps it. Those read no pack and no reflog.
    fn record(&self, call: &Call, tree: &WorkTree) -> Result<Outcome> {
        let plan = match self.observe_lease(call, tree)? {
            Some(_) => None,
            None => Some(self.arrival.plan_wake(call, tree)?),
        };
        call.write(|writer| self.apply(writer, tree, plan.as_ref()))
    }

    /// The lease that the run holds. If this hook ends it, its work tree is observed.
    fn observe_lease(&self, call: &Call, tree: &WorkTree) -> Result<Option<Lease>> {
        let lease = call.read(|reader| match self.arrival.known_run(reader, tree)? {
            Some(run) => run.lease(reader),
            None => Ok(None),
        })?;
        if let Some(lease) = &lease
            && self.moment == Moment::Ended
        {
            observe_wake(call, lease.wake)?;
        }
        Ok(lease)
    }

    /// Hears a hook that found the trail locked, unless a later one of its run has been heard since.
    pub(super) fn hear_late(&self, app: &Wakeline) -> Result<Option<FollowUp>> {
        self.arrival.call(app, |call| {
            let tree = self.arrival.tree(call)?;
            self.observe_lease(call, &tree)?;
            let plan = self.arrival.plan_wake(call, &tree)?;
            call.write(|writer| {
                let run = self.arrival.known_run(writer, &tree)?;
                if run.and_then(|run| run.state.heard_at) > Some(self.fired_at) {
                    return Ok(None);
                }
                Ok(self.apply(writer, &tree, Some(&plan))?.follow_up)
            })
        })
    }

    /// What the agent is told when [`Hook::hear`] has failed.
    pub fn excuse(moment: Moment, error: &Error) -> Option<String> {
        begins_context(moment).then(|| unavailable(error))
    }

    /// The trail can still be read, so a starting agent gets the self-view that anyone may see.
    fn put_off(&self, call: &Call, tree: &WorkTree, error: Error) -> Result<Outcome> {
        let peer = call.read(|reader| self.arrival.known_peer(reader, tree))?;
        Ok(self.retry_later(peer.map_or(Delivery::Nothing(error), Delivery::Preview)))
    }

    fn retry_later(&self, meanwhile: Delivery) -> Outcome {
        Outcome {
            delivery: begins_context(self.moment).then_some(meanwhile),
            follow_up: Some(FollowUp::Retry(Box::new(self.clone()))),
        }
    }

    fn apply(&self, writer: &Writer, tree: &WorkTree, plan: Option<&WakePlan>) -> Result<Outcome> {
        self.note_arrival(writer, tree)?;
        let known = self.arrival.known_run(writer, tree)?;
        let reach = match self.moment {
            Moment::Started => Reach::Anew,
            Moment::Ended | Moment::Other => Reach::Never,
            Moment::TurnStarted => Reach::IfNeverOusted,
            // A straggler after the end hook must not wake the peer again.
            _ if known.as_ref().is_some_and(|run| run.state.over) => Reach::Never,
            _ => Reach::IfNeverOusted,
        };
        if known.is_none() && reach == Reach::Never {
            return Ok(Outcome::default());
        }
        let mut run = self.arrival.run(writer, tree)?;
        let acquired = self.arrival.acquire_lease(writer, &mut run, tree, reach, plan)?;
        run.state.heard_at = Some(self.fired_at);
        run.state.over = self.moment == Moment::Ended || (run.state.over && reach == Reach::Never);
        if let Ok(lease) = &acquired {
            self.observe(writer, &mut run, lease, tree)?;
            self.keep_or_release(writer, &mut run)?;
        }
        let follow_up = acquired.as_ref().ok().and_then(|lease| self.survey_of(lease, tree));
        let delivery = self.brief(writer, &mut run, acquired)?;
        run.save(writer)?;
        Ok(Outcome { delivery, follow_up })
    }

    /// A check waits for a turn's end: before it there is nothing new, and after the run the tree may be removed.
    fn survey_of(&self, lease: &Lease, tree: &WorkTree) -> Option<FollowUp> {
        let with_checks = self.moment == Moment::TurnEnded;
        let is_due = with_checks || matches!(self.moment, Moment::Started | Moment::Ended);
        (is_due && tree.repository.is_some())
            .then_some(FollowUp::Survey { wake: lease.wake, with_checks })
    }

    fn note_arrival(&self, writer: &Writer, tree: &WorkTree) -> Result<()> {
        if let Some((harness, event)) = self.arrival.harness.zip(self.event.as_ref()) {
            let row = (harness.id(), event, tree_key(writer, &tree.root), self.fired_at);
            writer.execute("INSERT OR REPLACE INTO hook_arrivals (harness, event, tree, at) VALUES (?1, ?2, ?3, ?4)", row)?;
        }
        Ok(())
    }

    fn observe(
        &self,
        writer: &Writer,
        run: &mut Run,
        lease: &Lease,
        tree: &WorkTree,
    ) -> Result<()> {
        // A value that is no engine's name is no reason to lose the rest of the hook.
        let model = self.model.as_deref().and_then(|model| engines::engine_name(model).ok()?);
        // Within a turn a harness also calls small helper models, so the last one of the turn counts.
        let within_turn = self.moment == Moment::Progressed && run.state.model.is_some();
        let earlier = run.state.model.take().filter(|_| self.moment != Moment::Started);
        run.state.model = model.or(earlier);
        if let Some(model) = run.state.model.as_ref().filter(|_| !within_turn) {
            eras::observe(writer, &run.peer, model)?;
        }
        let activity = match self.moment {
            Moment::TurnStarted | Moment::Progressed => Activity::Working,
            Moment::Started | Moment::Asked | Moment::TurnEnded => Activity::Waiting,
            _ => return Ok(()),
        };
        let seen = activity::Seen {
            hook: self.event.clone().unwrap_or_default(),
            branch: tree.branch.clone(),
        };
        activity::observe(writer, lease, activity, seen)
    }

    fn keep_or_release(&self, writer: &Writer, run: &mut Run) -> Result<()> {
        match (run.own_lease(writer)?, run.lease(writer)?) {
            (Some(lease), _) if self.moment == Moment::Ended => {
                leases::end(writer, &lease, EndCause::Slept, "")?;
                run.state.fence = None;
            }
            (Some(lease), _) => {
                let ttl = self.arrival.ttl.unwrap_or(HOOKED_TTL);
                leases::renew(writer, Lease { ttl, server: None, leaving: false, ..lease })?;
            }
            (None, Some(lent)) => {
                leases::renew(writer, lent)?;
            }
            (None, None) => {}
        }
        Ok(())
    }

    /// The self-view is owed when the agent's context has lost it, or the run's standing has changed.
    fn brief(
        &self,
        writer: &Writer,
        run: &mut Run,
        acquired: Result<Lease>,
    ) -> Result<Option<Delivery>> {
        let state = &mut run.state;
        let doubt_is_due = state.rebriefed_at.is_none_or(|at| at + REBRIEF_EVERY <= self.fired_at);
        match self.moment {
            Moment::Started | Moment::Compacting | Moment::Compacted => state.briefed = None,
            Moment::MaybeCompacting if doubt_is_due => {
                state.briefed = None;
                state.rebriefed_at = Some(self.fired_at);
            }
            _ => {}
        }
        let standing = acquired
            .as_ref()
            .map_or(Briefing::ReadOnly, |lease| Briefing::Holder { fence: lease.fence });
        if !self.injects || state.over || state.briefed.replace(standing) == Some(standing) {
            return Ok(None);
        }
        Ok(Some(match acquired {
            Ok(lease) => Delivery::Own { token: leases::issue_token(writer, &lease)? },
            Err(refusal) => Delivery::ReadOnly(run.peer.clone(), refusal),
        }))
    }
}

fn begins_context(moment: Moment) -> bool {
    matches!(moment, Moment::Started | Moment::Compacted)
}

/// When a hook last arrived from one of these work trees.
pub fn last_arrival(
    db: &Db,
    harness: Harness,
    event: &str,
    trees: &[&Path],
) -> Result<Option<Time>> {
    let arrived = "SELECT at FROM hook_arrivals WHERE harness = ?1 AND event = ?2 AND tree = ?3";
    let mut latest = None;
    for tree in trees {
        let at: Option<Time> = db.value(arrived, (harness.id(), event, tree_key(db, tree)))?;
        latest = latest.max(at);
    }
    Ok(latest)
}
