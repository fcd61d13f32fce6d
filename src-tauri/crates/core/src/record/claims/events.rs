//! The events of a claim's life: made, observed again, lapsed and closed.

use super::Source;
use super::claim::{observation_in, wording};
use super::notices::Conflict;
use crate::kernel::prelude::*;

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema, ValueEnum,
)]
#[serde(rename_all = "kebab-case")]
pub enum ClaimClass {
    /// Anything else. The peer's word is enough
    #[default]
    Note,
    /// Something can be merged. It takes a trial merge or a check
    MergeEligibility,
    /// Where a piece of work stands. It takes a source
    LaneState,
    /// Whether something is running. It takes a source
    Lifecycle,
}
named_variants!(ClaimClass);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum ClaimState {
    Fresh,
    Stale,
    Unverified,
    Closed,
}
named_variants!(ClaimState);

/// What a claim that Wakeline made itself is about. The most pressing comes first.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "lowercase")]
pub enum Aspect {
    /// Another work tree changes the same files.
    Overlap,
    /// How far the branch is ahead of its base, or behind.
    Branch,
    Uncommitted,
    /// Whether the branch merges cleanly.
    Merge,
    Check,
}
named_variants!(Aspect);

/// What Wakeline saw when it read a source.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Reading {
    /// In a few words.
    pub saw: String,
    /// Changes when the source does. A source that could not be read has none.
    pub fingerprint: Option<String>,
    /// Whether the source speaks against the claim: a conflict, a failed check, a lease that nobody holds.
    pub contradicts: bool,
    /// The last lines that a failing check printed. No other event repeats them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub output: Option<String>,
}

impl Reading {
    pub fn plain(saw: String, fingerprint: String) -> Reading {
        Reading { fingerprint: Some(fingerprint), ..Reading::unknown(saw) }
    }

    pub fn against(saw: String, fingerprint: String) -> Reading {
        Reading { contradicts: true, ..Reading::plain(saw, fingerprint) }
    }

    /// The source gave no answer, for this reason.
    pub fn unknown(why: String) -> Reading {
        Reading { saw: why, fingerprint: None, contradicts: false, output: None }
    }

    pub fn unreadable(cause: impl std::fmt::Display) -> Reading {
        Reading::unknown(format!("could not be read: {cause}"))
    }
}

/// This event's seq is the claim's id.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ClaimMade {
    pub class: ClaimClass,
    pub ttl_ms: u64,
    pub state: ClaimState,
    /// Whether its source was read, so that a change of it can be noticed.
    pub watched: bool,
    pub wake: Option<WakeId>,
    /// Only where Wakeline made it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub aspect: Option<Aspect>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Statement {
    pub text: String,
    pub next: String,
    pub source: Option<Source>,
    pub reading: Option<Reading>,
}

impl Kind for ClaimMade {
    const NAME: &str = "claim.made";
    const PLACES: &[&str] = &["source"];
    type Subject = PeerId;
    type Body = Statement;

    fn tell(entry: &Entry<Self>, reader: &Reader) -> Result<Told> {
        let verb = if entry.refs.aspect.is_some() { RESULT_ALONE } else { "claimed" };
        about(verb, ClaimId::of_event(entry.seq), entry.seq, reader)
    }

    fn searchable(statement: Statement) -> Option<String> {
        Some(format!("{}\n{}", statement.text, statement.next))
    }
}

/// No verb: what Wakeline found in a work tree speaks for itself.
const RESULT_ALONE: &str = "";

/// The claim as it read at the event `seq`. A conflict also names its files.
fn about(verb: &'static str, claim: ClaimId, seq: Seq, reader: &Reader) -> Result<Told> {
    let observation_at = "SELECT observation FROM view.claim_states WHERE claim = ?1 AND seq = ?2";
    let observed = reader.value(observation_at, (claim, seq))?.unwrap_or(claim.seq());
    let made = reader.entry::<ClaimMade>(claim.seq())?;
    let observation = observation_in(&reader.event(observed)?)?;
    let text = wording(reader, &made, &observation)?;
    if let Some(reading) = &observation.reading
        && made.refs.aspect == Some(Aspect::Merge)
        && let Some(conflict) = Conflict::in_reading(&reading.saw)
    {
        return Told::new(verb, format!("{text} in {}", conflict.paths));
    }
    Told::new(verb, text)
}

/// The source was read again, or the peer repeated its word. The TTL starts anew.
#[derive(Serialize, Deserialize)]
pub struct ClaimObserved {
    pub claim: ClaimId,
    pub state: ClaimState,
    pub watched: bool,
    /// The wake whose work tree was read. An automatic claim outlasts the wake that it was made in.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub wake: Option<WakeId>,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Observation {
    pub reading: Option<Reading>,
    /// What an automatic claim says from now on.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
    /// Its next action from now on, where that is not the one that it was made with.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub next: Option<String>,
}

impl Kind for ClaimObserved {
    const NAME: &str = "claim.observed";
    type Subject = PeerId;
    type Body = Observation;

    fn tell(entry: &Entry<Self>, reader: &Reader) -> Result<Told> {
        let made = reader.entry::<ClaimMade>(entry.refs.claim.seq())?;
        let verb = match (made.refs.aspect, entry.refs.state) {
            (Some(_), _) => RESULT_ALONE,
            (None, ClaimState::Stale) => "had a claim prove false",
            (None, _) => "confirmed a claim",
        };
        about(verb, entry.refs.claim, entry.seq, reader)
    }
}

/// The body says why.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ClaimLapsed {
    pub claim: ClaimId,
    /// False if it was the TTL that ended.
    pub source_changed: bool,
}

impl Kind for ClaimLapsed {
    const NAME: &str = "claim.lapsed";
    type Subject = PeerId;
    type Body = Text;

    fn tell(entry: &Entry<Self>, reader: &Reader) -> Result<Told> {
        about("had a claim go stale", entry.refs.claim, entry.seq, reader)
    }
}

pub(super) const TTL_ENDED: &str = "its TTL ended";

pub(super) const AGE_UNKNOWN: &str =
    "the clock has gone back since it was observed, so its age is unknown";

/// Appends a claim's lapse: because of `change` in its source, or else because its TTL ended.
pub fn lapse(
    writer: &Writer,
    claim: ClaimId,
    at: Option<Time>,
    change: Option<&str>,
) -> Result<()> {
    let made = writer.event(claim.seq())?;
    let lapsed = ClaimLapsed { claim, source_changed: change.is_some() };
    let draft =
        Draft::new(&made.subject(), lapsed, Text { text: change.unwrap_or(TTL_ENDED).into() });
    // What a private source says is private too.
    let tier = if change.is_some() { Tier::of(&made) } else { Tier::Shared };
    writer.append(draft.at(at).tier(tier).by(Id::wakeline()))?;
    Ok(())
}

#[derive(Serialize, Deserialize)]
pub struct ClaimClosed {
    pub claim: ClaimId,
}

impl Kind for ClaimClosed {
    const NAME: &str = "claim.closed";
    type Subject = PeerId;
    type Body = Empty;

    fn tell(entry: &Entry<Self>, reader: &Reader) -> Result<Told> {
        about("no longer claims", entry.refs.claim, entry.seq, reader)
    }
}
