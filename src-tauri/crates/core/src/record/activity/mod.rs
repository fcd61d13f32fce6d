//! Whether an awake peer is working or waiting. It is a claim on the word of hooks, and it goes stale.

mod events;
mod presence;
mod view;

pub use events::{Activity, ActivityLapsed, ActivityObserved, Seen};
pub use presence::{Presence, is_waiting, presence};

use crate::contract::{Contributor, Item, Section, Topic, quote};
use crate::kernel::prelude::*;
use crate::team::leases::{self, Lease, PeerState};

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
        view::next_due(reader)
    }

    fn lapse(&self, writer: &Writer) -> Result<()> {
        for overdue in view::overdue(writer, writer.now())? {
            let peer = writer.event(overdue.wake.seq())?.subject();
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
            items.push(Item::new(format!("Awake in {}.", places.join(", ")), wake.id.seq()));
        }
        Ok(vec![Section::whole(Topic::Identity, items)])
    }
}

/// Hooks fire at each tool call, so a working agent is seldom silent for this long.
const WORKING_TTL: Span = Span::minutes(30);
const WAITING_TTL: Span = Span::days(1);

/// The same state adds no event, until half of its TTL has passed.
pub fn observe(writer: &Writer, lease: &Lease, activity: Activity, seen: Seen) -> Result<()> {
    let now = writer.recording_time(writer.now());
    let ttl = if activity == Activity::Working { WORKING_TTL } else { WAITING_TTL };
    let mut since = now;
    if let Some(last) = view::latest(writer, lease.wake)?
        && last.refs.activity == activity
        && now < last.expires_at()
    {
        let is_recent = now < last.at + ttl.duration() / 2;
        let is_same_branch = last.body.is_some_and(|last| last.branch == seen.branch);
        if is_recent && is_same_branch {
            return Ok(());
        }
        since = last.refs.since;
    }
    let ttl_ms = ttl.as_millis().unsigned_abs();
    let observed = ActivityObserved { wake: lease.wake, activity, since, ttl_ms };
    writer.append(Draft::new(&lease.peer, observed, seen).at(now))?;
    Ok(())
}
