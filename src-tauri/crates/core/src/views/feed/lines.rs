//! Which events the feed tells, and in what words.

use crate::contract::Who;
use crate::kernel::prelude::*;
use crate::record::activity::{ActivityObserved, WaitReason};
use crate::record::claims;
use crate::record::deeds::{self, DeedCommitted};
use crate::record::intent::{self, ExcerptKept, ExcerptKind};
use crate::sources::survey;
use crate::team::leases::{LeaseLapsed, WakeEnded};
use crate::team::peers;

/// Bookkeeping, and events that another one's line stands for. A kind that is not here is told.
pub const ROUTINE: &[&str] = &[
    "attention.acknowledged",
    "attention.restored",
    "claim.closed",
    "commitment.handed",
    "deed.superseded",
    "deeds.carried",
    "engine.observed",
    "flag.lapsed",
    "home.created",
    "message.delivered",
    "operator.added",
    "pack.kept",
    "plan.changed",
    "profile.resolved",
    "profile.stated",
    "repository.located",
    "self.delivered",
    "signature.added",
    "signature.mapped",
    "task.carried",
    "usage.committed",
    "usage.recorded",
    "usage.skipped",
    "wake.scored",
    "worktree.assigned",
    "worktree.left",
    "worktree.visited",
];

/// For an event whose kind is not [`ROUTINE`].
pub fn is_news(reader: &Reader, event: &Event) -> Result<bool> {
    if !reader.product().kinds().contains_key(event.kind.as_str()) {
        return Ok(false);
    }
    if let Some(Entry { refs, .. }) = event.decode::<ActivityObserved>()? {
        let is_a_wait = refs.wait.is_some_and(|wait| wait.reason != WaitReason::New);
        return Ok(is_a_wait && refs.began.is_none());
    }
    if let Some(excerpt) = event.decode::<ExcerptKept>()? {
        // A question, a request or an error is told with the wait that cites it.
        return Ok(excerpt.refs.kind == ExcerptKind::Task);
    }
    if event.is::<DeedCommitted>()
        && let Ok(refs) = serde_json::from_str::<DeedCommitted>(&event.refs)
    {
        // Each co-author has a deed too, and one line stands for them all.
        let first = deeds::of_commit(reader, &refs.commit)?.first().copied();
        let is_of_a_run = refs.wake.is_some() || refs.in_run;
        return Ok(is_of_a_run || first.is_none_or(|first| first == event.seq));
    }
    claims::is_news(reader, event)
}

/// One thing that happened.
#[derive(Serialize, JsonSchema)]
pub struct FeedLine {
    /// The event at the heart of it.
    pub seq: Seq,
    pub kind: String,
    pub at: Time,
    #[schemars(with = "Who")]
    pub subject: Who<Id>,
    /// If another peer bears the same name: whose address this one commits under.
    pub with: Option<String>,
    /// To be read after the subject's name. It is empty where the text says it all.
    pub verb: &'static str,
    pub text: String,
}

impl FeedLine {
    /// For an event of a kind that this build knows.
    pub fn of(reader: &Reader, event: Event) -> Result<FeedLine> {
        let Told { verb, text } =
            (reader.product().kinds()[event.kind.as_str()].tell)(&event, reader)?;
        let mut text = text::headline(&wait_detail(reader, &event)?.unwrap_or(text));
        if let Some(leftovers) = leftovers(reader, &event)? {
            text = if text.is_empty() {
                format!("Left {leftovers}")
            } else {
                format!("{}. Left {leftovers}", text.trim_end_matches('.'))
            };
        }
        let subject = peers::whoever(reader, &event.subject())?;
        let mut with = None;
        if let Some(peer) = PeerId::from_id(&subject.id) {
            let root = peers::root(reader, &peer)?;
            with =
                peers::told_apart_by(reader, &peers::group(reader, &root)?, &root, &subject.name)?;
        }
        Ok(FeedLine { seq: event.seq, kind: event.kind, at: event.at, subject, with, verb, text })
    }
}

/// The command, the question or the error, if this event is a wait for one.
fn wait_detail(reader: &Reader, event: &Event) -> Result<Option<String>> {
    let Some(observed) = event.decode::<ActivityObserved>()? else { return Ok(None) };
    match observed.refs.wait.and_then(|wait| wait.detail) {
        Some(excerpt) => intent::wait_detail(reader, excerpt),
        None => Ok(None),
    }
}

/// What a run left open, if this event is its end.
fn leftovers(reader: &Reader, event: &Event) -> Result<Option<String>> {
    let wake = if let Some(lapsed) = event.decode::<LeaseLapsed>()? {
        lapsed.refs.wake
    } else if let Some(ended) = event.decode::<WakeEnded>()? {
        ended.refs.wake
    } else {
        return Ok(None);
    };
    let left = survey::left_at(reader, &event.subject(), wake, event.seq)?;
    Ok(left.and_then(|left| left.refs.leftovers()))
}
