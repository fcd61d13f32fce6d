//! Whether an awake peer is working or waiting. It is a claim on the word of hooks, and it goes stale.

use std::path::PathBuf;

use crate::claims::{Claim, ClaimClass, ClaimState};
use crate::kernel::Db;
use crate::kernel::prelude::*;
use crate::leases::{self, Lease, LeaseLapsed, Wake, WakeEnded};
use crate::{peers, repositories};

/// Hooks fire at each tool call, so a working agent is seldom silent for this long.
const WORKING_TTL: Span = Span::minutes(30);
const WAITING_TTL: Span = Span::days(1);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Activity {
    Working,
    Waiting,
    Unknown,
}
named_variants!(Activity);

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ActivityObserved {
    pub wake: Seq,
    pub activity: Activity,
    /// When it began, which is earlier if this event only confirms it.
    pub since: Time,
    pub ttl_ms: u64,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Seen {
    /// The harness's name for the hook that said so.
    pub hook: String,
    pub branch: Option<String>,
}

impl Kind for ActivityObserved {
    const NAME: &str = "activity.observed";
    const PLACES: &[&str] = &["branch"];
    type Body = Seen;

    fn tell(entry: &Entry<Self>, _: &Reader) -> Result<Told> {
        let verb =
            if entry.refs.activity == Activity::Working { "is working" } else { "is waiting" };
        let branch = entry.body.as_ref().and_then(|seen| seen.branch.as_ref());
        Told::new(verb, branch.map(|branch| format!("On {branch}")).unwrap_or_default())
    }
}

#[derive(Serialize, Deserialize)]
pub struct ActivityLapsed {
    pub wake: Seq,
    pub observation: Seq,
}

impl Kind for ActivityLapsed {
    const NAME: &str = "activity.lapsed";
    type Body = Empty;

    fn tell(_: &Entry<Self>, _: &Reader) -> Result<Told> {
        Told::new("went quiet", SILENCE)
    }
}

const SILENCE: &str = "No hook arrived within its TTL";

impl Entry<ActivityObserved> {
    fn ttl(&self) -> Span {
        Span::millis(self.refs.ttl_ms)
    }

    fn expires_at(&self) -> Time {
        self.at + self.ttl()
    }
}

pub(super) fn fold(fold: &Fold, event: &Event) -> Result<()> {
    let settle = |wake: Seq| {
        let latest = "UPDATE view.activities SET due_at = NULL
                      WHERE wake = ?1 AND seq = (SELECT max(seq) FROM view.activities WHERE wake = ?1)";
        fold.execute(latest, [wake])
    };
    if let Some(observed) = event.decode::<ActivityObserved>()? {
        settle(observed.refs.wake)?;
        let row = (observed.refs.wake, event.seq, event.at, observed.expires_at());
        fold.execute("INSERT INTO view.activities VALUES (?1, ?2, ?3, ?4, NULL)", row)?;
    } else if let Some(Entry { refs, .. }) = event.decode::<ActivityLapsed>()? {
        let lapsed =
            "UPDATE view.activities SET due_at = NULL, lapse = ?3 WHERE wake = ?1 AND seq = ?2";
        fold.execute(lapsed, (refs.wake, refs.observation, event.seq))?;
    } else if let Some(ended) = event.decode::<WakeEnded>()? {
        settle(ended.refs.wake)?;
    } else if let Some(lapsed) = event.decode::<LeaseLapsed>()? {
        settle(lapsed.refs.wake)?;
    }
    Ok(())
}

pub(super) fn lapse_overdue(writer: &Writer) -> Result<()> {
    let due =
        "SELECT wake, seq, due_at FROM view.activities WHERE due_at <= ?1 ORDER BY due_at, seq";
    for (wake, observation, at) in writer.rows::<(Seq, Seq, Time)>(due, [writer.now()])? {
        let peer = Id(writer.event(wake)?.subject);
        writer.append(
            Draft::new(&peer, ActivityLapsed { wake, observation }, Empty {})
                .at(at)
                .by(Id::wakeline()),
        )?;
    }
    Ok(())
}

fn latest(reader: &Reader, wake: Seq) -> Result<Option<Entry<ActivityObserved>>> {
    let latest =
        "SELECT seq FROM view.activities WHERE wake = ?1 AND at <= ?2 ORDER BY seq DESC LIMIT 1";
    reader.value(latest, (wake, reader.moment))?.map(|seq| reader.entry(seq)).transpose()
}

fn lapse_of(db: &Db, observed: &Entry<ActivityObserved>) -> Result<Option<Seq>> {
    let lapse = "SELECT lapse FROM view.activities WHERE wake = ?1 AND seq = ?2";
    Ok(db.value(lapse, (observed.refs.wake, observed.seq))?)
}

/// The same state adds no event, until half of its TTL has passed.
pub(super) fn observe(
    writer: &Writer,
    lease: &Lease,
    activity: Activity,
    seen: Seen,
) -> Result<()> {
    let now = writer.recording_time(writer.now());
    let ttl = if activity == Activity::Working { WORKING_TTL } else { WAITING_TTL };
    let ongoing = latest(writer, lease.wake)?
        .filter(|last| last.refs.activity == activity && now < last.expires_at());
    let is_recent = |last: &Entry<ActivityObserved>| {
        now < last.at + ttl.duration() / 2
            && last.body.as_ref().is_some_and(|last| last.branch == seen.branch)
    };
    if !ongoing.as_ref().is_some_and(is_recent) {
        let since = ongoing.map_or(now, |last| last.refs.since);
        let observed = ActivityObserved {
            wake: lease.wake,
            activity,
            since,
            ttl_ms: ttl.as_millis().unsigned_abs(),
        };
        writer.append(Draft::new(&lease.peer, observed, seen).at(now))?;
    }
    Ok(())
}

/// Where an awake peer is, and what it is doing.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Presence {
    /// The repository's name.
    pub repository: Option<String>,
    pub worktree: Option<PathBuf>,
    pub branch: Option<String>,
    pub activity: Activity,
    pub activity_since: Time,
    /// The claim behind `activity`. A wake that no hook has reported on has none.
    pub activity_claim: Option<Claim>,
}

pub fn presence(reader: &Reader, wake: &Wake) -> Result<Presence> {
    let observed = latest(reader, wake.seq)?;
    let (activity, activity_since) = match &observed {
        Some(observed) if reader.now() < observed.expires_at() => {
            (observed.refs.activity, observed.refs.since)
        }
        Some(observed) => (Activity::Unknown, observed.expires_at()),
        None => (Activity::Unknown, wake.began_at),
    };
    let seen = observed.as_ref().and_then(|observed| observed.body.as_ref());
    Ok(Presence {
        repository: repositories::name_if_any(reader, wake.repository.as_ref())?,
        worktree: wake.place.worktree.clone(),
        branch: seen.map_or(&wake.place.branch, |seen| &seen.branch).clone(),
        activity,
        activity_since,
        activity_claim: observed.map(|observed| claim(reader, &observed)).transpose()?,
    })
}

/// Whether the peer's latest wake is waiting for the operator.
pub fn is_waiting(reader: &Reader, peer: &Id) -> Result<bool> {
    let observed = leases::latest_wake_seq(reader, peer)?
        .map(|wake| latest(reader, wake))
        .transpose()?
        .flatten();
    Ok(observed.is_some_and(|last| {
        last.refs.activity == Activity::Waiting && reader.now() < last.expires_at()
    }))
}

fn claim(reader: &Reader, observed: &Entry<ActivityObserved>) -> Result<Claim> {
    let stale_since = Some(observed.expires_at()).filter(|at| *at <= reader.now());
    let (text, next) = match observed.refs.activity {
        Activity::Working => ("Working", "The peer goes on with its turn"),
        _ => ("Waiting for the operator", "The operator answers it"),
    };
    Ok(Claim {
        id: format!("a{}", observed.seq),
        seq: observed.seq,
        peer: peers::who(reader, &observed.subject)?,
        text: text.into(),
        class: ClaimClass::Lifecycle,
        aspect: None,
        refuted: false,
        state: if stale_since.is_some() { ClaimState::Stale } else { ClaimState::Fresh },
        state_seq: lapse_of(reader, observed)?
            .filter(|_| stale_since.is_some())
            .unwrap_or(observed.seq),
        source_authority: observed.text(|seen| format!("hook:{}", seen.hook)),
        reading: Some(observed.text(|seen| format!("the harness sent {}", seen.hook))),
        reason: stale_since.map(|_| SILENCE.into()),
        observed_at: observed.at,
        freshness_ttl: observed.ttl(),
        expires_at: observed.expires_at(),
        stale_since,
        owner_or_next_action: next.into(),
        privacy_tier: Tier::Shared,
        not_authority: NotAuthority,
    })
}
