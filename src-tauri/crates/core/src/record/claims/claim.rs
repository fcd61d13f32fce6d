//! A claim as it is rendered.

use super::events::{AGE_UNKNOWN, Observation, TTL_ENDED};
use super::findings::{Finding, finding};
use super::results;
use super::{Aspect, ClaimClass, ClaimLapsed, ClaimMade, ClaimObserved, ClaimState, Source};
use crate::contract::Who;
use crate::kernel::prelude::*;
use crate::kernel::{ERASED, REDACTED};
use crate::team::peers;

/// The `sourceAuthority` of a claim that names no source.
const OWN_WORD: &str = "peer-word";

#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Claim {
    pub id: String,
    /// The event that made it.
    pub seq: Seq,
    pub peer: Who,
    pub text: String,
    pub class: ClaimClass,
    /// What it is about, if Wakeline made it. Null for a claim of the peer's own.
    pub aspect: Option<Aspect>,
    pub state: ClaimState,
    /// Whether it is stale because its source spoke against it, as a conflict or a failed check does.
    pub refuted: bool,
    /// The event behind its state.
    pub state_seq: Seq,
    /// Its source, or `peer-word`.
    pub source_authority: String,
    /// What Wakeline saw at the source. Null for a claim on the peer's word.
    pub reading: Option<String>,
    /// The last lines of its check's output, masked, if the check failed when it last ran.
    pub output: Option<String>,
    /// Why it is stale or unverified.
    pub reason: Option<String>,
    pub observed_at: Time,
    pub freshness_ttl: Span,
    pub expires_at: Time,
    pub stale_since: Option<Time>,
    pub owner_or_next_action: String,
    pub privacy_tier: Tier,
    pub not_authority: NotAuthority,
}

pub(super) fn parse_id(typed: &str) -> Result<ClaimId> {
    let number = typed.trim().trim_start_matches(['c', '#']).parse();
    number.map_err(|_| {
        Code::NotFound.because(format!("{typed:?} is not the id of a claim, such as c42"))
    })
}

/// What was seen at a claim's first event or at a later observation.
pub(super) fn observation_in(event: &Event) -> Result<Observation> {
    if let Some(observed) = event.decode::<ClaimObserved>()? {
        return Ok(observed.body.unwrap_or_default());
    }
    let statement = event.entry::<ClaimMade>()?.body;
    let reading = statement.and_then(|statement| statement.reading);
    Ok(Observation { reading, ..Observation::default() })
}

/// An overlap stores only its paths, so that the other peer's name can change or be erased.
pub(super) fn wording(
    reader: &Reader,
    made: &Entry<ClaimMade>,
    observation: &Observation,
) -> Result<String> {
    // Version 0.1.0 stored what it hoped for, such as "passes", whatever the result.
    if made.refs.aspect.is_some()
        && observation.reading.as_ref().is_some_and(|reading| reading.contradicts)
        && let Some(source) = made.body.as_ref().and_then(|statement| statement.source.as_ref())
        && let Some(failure) = results::failure(source)
    {
        return Ok(failure);
    }
    let text = observation.text.clone().unwrap_or_else(|| made.text(|statement| &statement.text));
    match overlaps_with(made) {
        Some(other) => Ok(format!("Overlaps with {} in {text}", peers::who(reader, other)?.name)),
        None => Ok(text),
    }
}

/// The other peer, if this is the claim of an overlap.
pub(super) fn overlaps_with(made: &Entry<ClaimMade>) -> Option<&PeerId> {
    match &made.body.as_ref()?.source {
        Some(Source::Overlap { with }) => Some(with),
        _ => None,
    }
}

/// A claim's state as the trail has it.
struct StoredState {
    /// The event that set it.
    seq: Seq,
    at: Time,
    state: ClaimState,
    /// The event of the latest reading by then.
    observation: Seq,
}
from_row!(StoredState { seq, at, state, observation });

fn stored_state(reader: &Reader, id: ClaimId) -> Result<StoredState> {
    let latest = "SELECT seq, at, state, observation FROM view.claim_states
                  WHERE claim = ?1 AND at <= ?2 ORDER BY seq DESC LIMIT 1";
    let stored = reader.row(latest, (id, reader.moment))?;
    stored.ok_or_else(|| Code::NotFound.because(format!("there is no claim c{id}")))
}

/// A claim's state as it is shown, once the clock and the latest look at its source have had their say.
struct Verdict {
    state: ClaimState,
    reason: Option<String>,
    stale_since: Option<Time>,
}

impl Verdict {
    fn plain(state: ClaimState) -> Verdict {
        Verdict { state, reason: None, stale_since: None }
    }

    fn stale(since: Time, reason: Option<String>) -> Verdict {
        Verdict { state: ClaimState::Stale, reason, stale_since: Some(since) }
    }

    fn unverified(reason: impl Into<String>) -> Verdict {
        Verdict { state: ClaimState::Unverified, reason: Some(reason.into()), stale_since: None }
    }
}

/// A claim as it stood at the reader's moment.
pub fn claim(reader: &Reader, id: ClaimId) -> Result<Claim> {
    let seq = id.seq();
    let stored = stored_state(reader, id)?;
    let made = reader.entry::<ClaimMade>(seq)?;
    let observed = reader.event(stored.observation)?;
    let observation = observation_in(&observed)?;
    let text = wording(reader, &made, &observation)?;
    let Observation { reading, next, .. } = observation;
    let is_watched = reading.as_ref().is_some_and(|reading| reading.fingerprint.is_some());
    // What a source said is withheld along with the claim's own text.
    let placeholder = match (&made.body, made.tier) {
        (Some(_), _) => None,
        (None, Tier::Operator | Tier::Private) => Some(REDACTED.to_owned()),
        (None, Tier::Shared) => Some(ERASED.to_owned()),
    };
    let output = match &reading {
        Some(reading) if placeholder.is_none() => reading.output.clone(),
        _ => None,
    };
    let reading = placeholder.clone().or(reading.map(|reading| reading.saw));
    let finding = finding(reader, stored.observation, is_watched);
    let was_refuted = stored.state == ClaimState::Stale && stored.seq == stored.observation;
    let refuted = was_refuted && !matches!(finding, Some(Finding::Changed(_)));
    let ttl = Span::millis(made.refs.ttl_ms);
    let expires_at = observed.at + ttl;

    let verdict = if stored.state == ClaimState::Closed {
        Verdict::plain(ClaimState::Closed)
    } else if refuted {
        Verdict::stale(stored.at, reading.clone())
    } else if stored.state == ClaimState::Stale && !was_refuted {
        let lapsed = reader.entry::<ClaimLapsed>(stored.seq)?;
        Verdict::stale(stored.at, Some(lapsed.text(|why| &why.text)))
    } else if expires_at <= reader.now() && !was_refuted {
        Verdict::stale(expires_at, Some(TTL_ENDED.into()))
    } else if reader.is_ahead(observed.at) {
        Verdict::stale(reader.now(), Some(AGE_UNKNOWN.into()))
    } else {
        match finding {
            Some(Finding::Changed(why)) => {
                Verdict::stale(reader.now(), Some(placeholder.unwrap_or(why)))
            }
            Some(Finding::NotRead) => Verdict::unverified("its source was not read in time"),
            Some(Finding::NotYetRead) => Verdict::unverified("its source is being read"),
            None if stored.state == ClaimState::Unverified => {
                Verdict::unverified(why_unverified(made.refs.class, reading.as_deref(), is_watched))
            }
            None => Verdict::plain(ClaimState::Fresh),
        }
    };
    let source_authority = made.text(|statement| match &statement.source {
        Some(source) => source.to_string(),
        None => OWN_WORD.to_owned(),
    });
    Ok(Claim {
        id: format!("c{seq}"),
        seq,
        peer: peers::who(reader, &made.subject)?,
        text,
        class: made.refs.class,
        aspect: made.refs.aspect,
        state: verdict.state,
        refuted,
        state_seq: stored.seq,
        source_authority,
        reading,
        output,
        reason: verdict.reason,
        observed_at: observed.at,
        freshness_ttl: ttl,
        expires_at,
        // A clock that was ahead may have ended it early.
        stale_since: verdict.stale_since.map(|since| since.min(reader.now())),
        owner_or_next_action: made.text(|statement| next.unwrap_or_else(|| statement.next.clone())),
        privacy_tier: made.tier,
        not_authority: NotAuthority,
    })
}

fn why_unverified(class: ClaimClass, reading: Option<&str>, was_read: bool) -> String {
    match (class, reading) {
        (_, None) => {
            format!("a {class} claim needs a source read, and this is only the peer's word")
        }
        (ClaimClass::MergeEligibility, Some(_)) if was_read => {
            "merge eligibility takes a trial merge or a check that ran".into()
        }
        (_, Some(saw)) => saw.into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_id_may_be_typed_with_or_without_its_prefix() {
        for typed in ["c42", "#42", " 42 "] {
            assert_eq!(parse_id(typed).unwrap(), ClaimId::of_event(42));
        }
        assert!(parse_id("a42").is_err());
    }
}
