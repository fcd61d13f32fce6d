//! Whether an awake peer is working or waiting. It is a claim on the word of its harness, and it goes stale.

mod events;
mod presence;
mod stretches;
mod view;
mod waits;

pub use events::{Activity, ActivityLapsed, ActivityObserved, Seen, Sign, State, Wait, WaitReason};
pub use presence::{Presence, is_waiting, presence};
pub use stretches::{Onset, Stretch, before_silence, finish, worked};
pub use waits::{
    LastTurn, Waited, final_wait, last_turn, last_turn_before, present_activity, present_wait,
    stopped_in_turn,
};

use crate::contract::{Contributor, Item, Section, Topic, quote};
use crate::kernel::prelude::*;
use crate::team::leases::{self, Lease, PeerState, ProcessId};

pub struct Activities;

impl Concept for Activities {
    fn kinds(&self) -> Vec<KindInfo> {
        kinds![ActivityObserved, ActivityLapsed]
    }

    fn views(&self) -> &'static str {
        view::TABLES
    }

    fn fold(&self, fold: &Fold, event: &Event) -> Result<()> {
        view::fold(fold, event)
    }

    fn next_due(&self, reader: &Reader) -> Result<Option<Time>> {
        if !waits_dated_ahead(reader)?.is_empty() {
            return Ok(Some(Time::MIN));
        }
        view::next_due(reader)
    }

    fn lapse(&self, writer: &Writer) -> Result<()> {
        for observation in waits_dated_ahead(writer)? {
            confirm_waiting(writer, observation)?;
        }
        for overdue in view::overdue(writer, writer.now())? {
            let peer = writer.event(overdue.wake.seq())?.subject();
            if confirm_waiting(writer, overdue.seq)? {
                continue;
            }
            let lapsed = ActivityLapsed { wake: overdue.wake, observation: overdue.seq };
            writer.append(
                Draft::new(&peer, lapsed, Empty {}).at(overdue.due_at).by(Id::wakeline()),
            )?;
        }
        Ok(())
    }
}

impl Contributor for Activities {
    fn self_view_sections(&self, reader: &Reader, peer: &PeerId) -> Result<Vec<Section>> {
        let awake =
            leases::latest_wake(reader, peer)?.filter(|wake| wake.state == PeerState::Awake);
        let Some(wake) = awake else { return Ok(Vec::new()) };
        let presence = presence(reader, &wake)?;
        let mut places = Vec::new();
        if let Some(repository) = &presence.repository {
            places.push(format!("repository {}", quote(repository)));
        }
        if let Some(worktree) = &presence.worktree {
            places.push(format!("work tree {}", quote(&worktree.display().to_string())));
        }
        if let Some(branch) = &presence.branch {
            places.push(format!("branch {}", quote(branch)));
        }
        let mut items = Vec::new();
        if !places.is_empty() {
            items.push(Item::new(format!("Running in {}.", places.join(", ")), wake.id.seq()));
        }
        Ok(vec![Section::whole(Topic::Identity, items)])
    }
}

/// Whether the peer's agent is working, or began or ended a turn after the event `since`.
pub fn worked_since(reader: &Reader, peer: &PeerId, since: Seq) -> Result<bool> {
    let Some(wake) = leases::latest_wake(reader, peer)? else { return Ok(false) };
    let Some(last) = view::latest(reader, wake.id)? else { return Ok(false) };
    let is_working = wake.state == PeerState::Awake && last.refs.activity == Activity::Working;
    Ok(is_working || last.seq > since)
}

/// Hooks fire at each tool call, so a working agent is seldom silent for this long.
const WORKING_TTL: Span = Span::minutes(30);
const WAITING_TTL: Span = Span::days(1);

fn ttl_of(activity: Activity) -> Span {
    if activity == Activity::Working { WORKING_TTL } else { WAITING_TTL }
}

/// Whether observing this would add an event. The same state adds none, until half of its TTL has passed.
pub fn is_news(reader: &Reader, wake: WakeId, state: State, seen: &Seen) -> Result<bool> {
    let Some(last) = view::latest(reader, wake)? else { return Ok(true) };
    let is_recent = reader.now() < last.at + last.ttl().duration() / 2 && !reader.is_ahead(last.at);
    let is_same_branch = last.body.as_ref().is_some_and(|last| last.branch == seen.branch);
    Ok(last.state() != state || !is_recent || !is_same_branch)
}

pub fn observe(writer: &Writer, lease: &Lease, state: State, seen: Seen) -> Result<()> {
    if !is_news(writer, lease.wake, state, &seen)? {
        return Ok(());
    }
    let now = writer.happened_at();
    let refs = match view::latest(writer, lease.wake)? {
        Some(last) if last.state() == state && presence::holds(writer, &last) => confirming(&last),
        _ => beginning(lease.wake, state, now),
    };
    writer.append(Draft::new(&lease.peer, refs, seen).at(now))?;
    Ok(())
}

/// The branch that the wake was last seen on.
pub fn last_branch(reader: &Reader, wake: WakeId) -> Result<Option<String>> {
    let last = view::latest(reader, wake)?;
    Ok(last.and_then(|last| last.body?.branch))
}

/// An agent that still runs, and has sent no hook since it began to wait, waits still. This is its lease.
fn still_waiting(reader: &Reader, last: &Entry<ActivityObserved>) -> Result<Option<Lease>> {
    let Some(lease) = Lease::of(reader, &last.subject)? else { return Ok(None) };
    let is_waiting = last.refs.activity == Activity::Waiting && last.refs.wake == lease.wake;
    // A machine renews the lease for as long as it sees its agent run.
    let is_vouched_for =
        lease.process.as_ref().is_some_and(ProcessId::is_elsewhere) && lease.is_live(reader);
    if is_waiting && (is_vouched_for || lease.is_kept_alive(reader)) {
        Ok(Some(lease))
    } else {
        Ok(None)
    }
}

/// Waits that go on, and were last observed under a later clock. No hook would put their date right.
fn waits_dated_ahead(reader: &Reader) -> Result<Vec<Seq>> {
    let mut waits = Vec::new();
    if reader.recording_ahead().is_none() {
        return Ok(waits);
    }
    for observation in view::running_after(reader, reader.latest_reading())? {
        if still_waiting(reader, &reader.entry(observation)?)?.is_some() {
            waits.push(observation);
        }
    }
    Ok(waits)
}

fn confirm_waiting(writer: &Writer, observation: Seq) -> Result<bool> {
    let last = writer.entry::<ActivityObserved>(observation)?;
    let Some(lease) = still_waiting(writer, &last)? else { return Ok(false) };
    let refs = confirming(&last);
    let seen = Seen::by_sign(Sign::Processes, last.body.and_then(|seen| seen.branch));
    writer.append(Draft::new(&lease.peer, refs, seen).by(Id::wakeline()))?;
    Ok(true)
}

fn beginning(wake: WakeId, State { activity, wait }: State, since: Time) -> ActivityObserved {
    let ttl_ms = ttl_of(activity).as_millis().unsigned_abs();
    ActivityObserved { wake, activity, since, ttl_ms, wait, began: None }
}

fn confirming(last: &Entry<ActivityObserved>) -> ActivityObserved {
    let began = Some(last.refs.began.unwrap_or(last.seq));
    ActivityObserved { began, ..beginning(last.refs.wake, last.state(), last.refs.since) }
}
