//! Whether an awake peer is working or waiting. It is a claim on the word of hooks, and it goes stale.

use std::path::PathBuf;

use crate::contract::{Contributor, Item, Section, Topic, quote};
use crate::kernel::prelude::*;
use crate::record::claims::{Claim, ClaimClass, ClaimState};
use crate::team::leases::{self, Lease, LeaseLapsed, PeerState, Wake, WakeEnded};
use crate::team::{peers, repositories};

pub struct Activities;

impl Concept for Activities {
    fn kinds(&self) -> Vec<KindInfo> {
        kinds![ActivityObserved, ActivityLapsed]
    }

    /// `due_at` is null once an activity cannot lapse.
    fn views(&self) -> &'static str {
        "CREATE TABLE view.activities (
             wake INTEGER, seq INTEGER, at INTEGER NOT NULL, due_at INTEGER, lapse INTEGER, PRIMARY KEY (wake, seq)
         ) WITHOUT ROWID;
         CREATE INDEX view.activities_due ON view.activities (due_at) WHERE due_at NOT NULL;"
    }

    fn fold(&self, db: &Fold, event: &Event) -> Result<()> {
        fold(db, event)
    }

    fn next_due(&self, reader: &Reader) -> Result<Option<Time>> {
        reader.value("SELECT min(due_at) FROM view.activities WHERE due_at NOT NULL", [])
    }

    fn lapse(&self, writer: &Writer) -> Result<()> {
        lapse_overdue(writer)
    }
}

impl Contributor for Activities {
    fn self_view_sections(&self, reader: &Reader, peer: &PeerId) -> Result<Vec<Section>> {
        let awake =
            leases::latest_wake(reader, peer)?.filter(|wake| wake.state == PeerState::Awake);
        let Some(wake) = awake else { return Ok(Vec::new()) };
        let Presence { repository, worktree, branch, .. } = presence(reader, &wake)?;
        let worktree = worktree.map(|path| path.display().to_string());
        let known = [("repository", repository), ("work tree", worktree), ("branch", branch)]
            .into_iter()
            .filter_map(|(what, name)| Some(format!("{what} {}", quote(&name?))));
        let place = known.collect::<Vec<_>>().join(", ");
        let line =
            (!place.is_empty()).then(|| Item::new(format!("Awake in {place}."), wake.id.seq()));
        Ok(vec![Section::whole(Topic::Identity, line.into_iter().collect())])
    }
}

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
    pub wake: WakeId,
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
    type Subject = PeerId;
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
    pub wake: WakeId,
    pub observation: Seq,
}

impl Kind for ActivityLapsed {
    const NAME: &str = "activity.lapsed";
    type Subject = PeerId;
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

fn fold(fold: &Fold, event: &Event) -> Result<()> {
    let settle = |wake: WakeId| {
        let latest = "UPDATE view.activities SET due_at = NULL
                      WHERE wake = ?1 AND seq = (SELECT max(seq) FROM view.activities WHERE wake = ?1)";
        fold.execute(latest, [wake])
    };
    if let Some(observed) = event.decode::<ActivityObserved>()? {
        settle(observed.refs.wake)?;
        let row = (observed.refs.wake, event.seq, event.at, observed.expires_at());
        fold.execute("INSERT INTO view.activities (wake, seq, at, due_at, lapse) VALUES (?1, ?2, ?3, ?4, NULL)", row)?;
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

fn lapse_overdue(writer: &Writer) -> Result<()> {
    let due =
        "SELECT wake, seq, due_at FROM view.activities WHERE due_at <= ?1 ORDER BY due_at, seq";
    for (wake, observation, at) in writer.rows::<(WakeId, Seq, Time)>(due, [writer.now()])? {
        let peer = writer.event(wake.seq())?.subject();
        writer.append(
            Draft::new(&peer, ActivityLapsed { wake, observation }, Empty {})
                .at(at)
                .by(Id::wakeline()),
        )?;
    }
    Ok(())
}

fn latest(reader: &Reader, wake: WakeId) -> Result<Option<Entry<ActivityObserved>>> {
    let latest =
        "SELECT seq FROM view.activities WHERE wake = ?1 AND at <= ?2 ORDER BY seq DESC LIMIT 1";
    reader.value(latest, (wake, reader.moment))?.map(|seq| reader.entry(seq)).transpose()
}

fn lapse_of(db: &Db, observed: &Entry<ActivityObserved>) -> Result<Option<Seq>> {
    let lapse = "SELECT lapse FROM view.activities WHERE wake = ?1 AND seq = ?2";
    db.value(lapse, (observed.refs.wake, observed.seq))
}

/// The same state adds no event, until half of its TTL has passed.
pub fn observe(writer: &Writer, lease: &Lease, activity: Activity, seen: Seen) -> Result<()> {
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
    let observed = latest(reader, wake.id)?;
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
pub fn is_waiting(reader: &Reader, peer: &PeerId) -> Result<bool> {
    let observed = leases::latest_wake_id(reader, peer)?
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
