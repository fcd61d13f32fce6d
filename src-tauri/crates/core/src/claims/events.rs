use super::Source;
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

/// What Wakeline saw when it read a source.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Reading {
    /// In a few words.
    pub saw: String,
    /// Changes when the source does. A source that could not be read has none.
    pub fingerprint: Option<String>,
    /// Whether the source speaks against the claim: a conflict, a failed check, a lease that nobody holds.
    pub contradicts: bool,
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
    pub wake: Option<Seq>,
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
    type Body = Statement;

    fn tell(entry: &Entry<Self>, _: &Reader) -> Result<Told> {
        Told::new("claimed", entry.text(|statement| &statement.text))
    }

    fn searchable(statement: Statement) -> Option<String> {
        Some(format!("{}\n{}", statement.text, statement.next))
    }
}

fn about(verb: &'static str, claim: Seq, reader: &Reader) -> Result<Told> {
    Told::new(verb, reader.entry::<ClaimMade>(claim)?.text(|statement| &statement.text))
}

/// The source was read again, or the peer repeated its word. The TTL starts anew.
#[derive(Serialize, Deserialize)]
pub struct ClaimObserved {
    pub claim: Seq,
    pub state: ClaimState,
    pub watched: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Observation {
    pub reading: Option<Reading>,
}

impl Kind for ClaimObserved {
    const NAME: &str = "claim.observed";
    type Body = Observation;

    fn tell(entry: &Entry<Self>, reader: &Reader) -> Result<Told> {
        about("claim refreshed", entry.refs.claim, reader)
    }
}

/// The body says why.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ClaimLapsed {
    pub claim: Seq,
    /// False if it was the TTL that ended.
    pub source_changed: bool,
}

impl Kind for ClaimLapsed {
    const NAME: &str = "claim.lapsed";
    type Body = Text;

    fn tell(entry: &Entry<Self>, reader: &Reader) -> Result<Told> {
        about("claim lapsed", entry.refs.claim, reader)
    }
}

pub(super) const TTL_ENDED: &str = "its TTL ended";

/// Appends a claim's lapse: because of `change` in its source, or else because its TTL ended.
pub(super) fn lapse(
    writer: &Writer,
    claim: Seq,
    at: Option<Time>,
    change: Option<&str>,
) -> Result<()> {
    let made = writer.event(claim)?;
    let lapsed = ClaimLapsed { claim, source_changed: change.is_some() };
    let draft = Draft::new(
        &Id(made.subject.clone()),
        lapsed,
        Text { text: change.unwrap_or(TTL_ENDED).into() },
    );
    // What a private source says is private too.
    let tier = if change.is_some() { Tier::of(&made) } else { Tier::Shared };
    writer.append(draft.at(at).tier(tier).by(Id::wakeline())).map(drop)
}

#[derive(Serialize, Deserialize)]
pub struct ClaimClosed {
    pub claim: Seq,
}

impl Kind for ClaimClosed {
    const NAME: &str = "claim.closed";
    type Body = Empty;

    fn tell(entry: &Entry<Self>, reader: &Reader) -> Result<Told> {
        about("closed a claim", entry.refs.claim, reader)
    }
}
