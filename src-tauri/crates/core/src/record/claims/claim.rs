//! A claim as it is rendered.

use super::events::{Observation, TTL_ENDED};
use super::findings::{Finding, finding};
use super::view::FOLDS_AFTER;
use super::{Aspect, ClaimClass, ClaimLapsed, ClaimMade, ClaimObserved, ClaimState, Source};
use crate::contract::Who;
use crate::kernel::prelude::*;
use crate::kernel::{ERASED, REDACTED};
use crate::team::peers;

/// The `sourceAuthority` of a claim that names no source.
const OWN_WORD: &str = "peer-word";
/// How many of a peer's newest claims compete for a place on its card.
const WEIGHED: usize = 40;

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
    Ok(match event.decode::<ClaimObserved>()? {
        Some(observed) => observed.body.unwrap_or_default(),
        None => Observation {
            reading: event.entry::<ClaimMade>()?.body.and_then(|statement| statement.reading),
            text: None,
        },
    })
}

/// An overlap stores only its paths, so that the other peer's name can change or be erased.
pub(super) fn wording(
    reader: &Reader,
    made: &Entry<ClaimMade>,
    restated: Option<String>,
) -> Result<String> {
    let text = restated.unwrap_or_else(|| made.text(|statement| &statement.text));
    Ok(match made.body.as_ref().and_then(|statement| statement.source.as_ref()) {
        Some(Source::Overlap { with }) => {
            format!("Overlaps with {} in {text}", peers::who(reader, with)?.name)
        }
        _ => text,
    })
}

/// A claim as it stood at the reader's moment.
pub fn claim(reader: &Reader, id: ClaimId) -> Result<Claim> {
    let seq = id.seq();
    let latest = "SELECT seq, at, state, observation FROM view.claim_states WHERE claim = ?1 AND at <= ?2 ORDER BY seq DESC LIMIT 1";
    let (state_seq, state_at, state, observation): (Seq, Time, ClaimState, Seq) = reader
        .row(latest, (seq, reader.moment))?
        .ok_or_else(|| Code::NotFound.because(format!("there is no claim c{seq}")))?;
    let made = reader.entry::<ClaimMade>(seq)?;
    let observed = reader.event(observation)?;
    let withheld =
        made.body.is_none().then_some(if made.tier == Tier::Private { REDACTED } else { ERASED });
    let Observation { reading, text } = observation_in(&observed)?;
    let is_watched = reading.as_ref().is_some_and(|reading| reading.fingerprint.is_some());
    let reading = withheld.map(str::to_owned).or(reading.map(|reading| reading.saw));
    let refuted = state == ClaimState::Stale && state_seq == observation;
    let ttl = Span::millis(made.refs.ttl_ms);
    let expires_at = observed.at + ttl;

    let finding = finding(reader, observation, is_watched);
    let (state, reason, stale_since) = match (state, finding) {
        (ClaimState::Closed, _) => (state, None, None),
        _ if refuted => (state, reading.clone(), Some(state_at)),
        (ClaimState::Stale, _) => (
            state,
            Some(reader.entry::<ClaimLapsed>(state_seq)?.text(|why| &why.text)),
            Some(state_at),
        ),
        _ if expires_at <= reader.now() => {
            (ClaimState::Stale, Some(TTL_ENDED.into()), Some(expires_at))
        }
        (_, Some(Finding::Changed(why))) => {
            (ClaimState::Stale, Some(withheld.map_or(why, str::to_owned)), Some(reader.now()))
        }
        (_, Some(Finding::NotRead)) => {
            (ClaimState::Unverified, Some("its source was not read in time".into()), None)
        }
        (_, Some(Finding::NotYetRead)) => {
            (ClaimState::Unverified, Some("its source is being read".into()), None)
        }
        (ClaimState::Unverified, None) => {
            (state, Some(why_unverified(made.refs.class, reading.as_deref())), None)
        }
        (ClaimState::Fresh, None) => (state, None, None),
    };
    Ok(Claim {
        id: format!("c{seq}"),
        seq,
        peer: peers::who(reader, &made.subject)?,
        text: wording(reader, &made, text)?,
        class: made.refs.class,
        aspect: made.refs.aspect,
        state,
        refuted,
        state_seq,
        source_authority: made.text(|statement| {
            statement.source.as_ref().map_or(OWN_WORD.into(), ToString::to_string)
        }),
        reading,
        reason,
        observed_at: observed.at,
        freshness_ttl: ttl,
        expires_at,
        stale_since,
        owner_or_next_action: made.text(|statement| &statement.next),
        privacy_tier: made.tier,
        not_authority: NotAuthority,
    })
}

fn why_unverified(class: ClaimClass, reading: Option<&str>) -> String {
    match (class, reading) {
        (_, None) => {
            format!("a {class} claim needs a source read, and this is only the peer's word")
        }
        (ClaimClass::MergeEligibility, Some(_)) => {
            "merge eligibility takes a trial merge or a check that ran".into()
        }
        (_, Some(saw)) => saw.into(),
    }
}

/// The newest claims of a peer or of the team that are neither closed nor folded away, and how many more there are.
pub fn open(reader: &Reader, peer: Option<&PeerId>, limit: usize) -> Result<(Vec<Claim>, usize)> {
    // `shown_until` is today's knowledge, so the state at the moment has the last word.
    let shown = "SELECT c.claim FROM view.claims c JOIN view.claim_states s ON s.claim = c.claim
             AND s.seq = (SELECT max(seq) FROM view.claim_states WHERE claim = c.claim AND at <= ?2)
         WHERE peer IN (SELECT value FROM json_each(?1)) AND shown_until > ?3 AND +made_at <= ?2 AND (state != 'stale' OR at > ?3 - ?4) AND state != 'closed'
         ORDER BY +c.claim DESC";
    let seqs = reader.values(
        shown,
        (peers::group_or_team(reader, peer)?, reader.moment, reader.now(), FOLDS_AFTER.as_millis()),
    )?;
    first_of(reader, &seqs, limit)
}

/// Like [`open`] for one card: trouble that Wakeline found, then the peer's own claims, then the rest, and stale ones last.
pub fn most_pressing(reader: &Reader, peer: &PeerId, limit: usize) -> Result<(Vec<Claim>, usize)> {
    let (mut claims, omitted) = open(reader, Some(peer), limit.max(WEIGHED))?;
    claims.sort_by_key(|claim| {
        let trouble = claim.aspect.is_some_and(|aspect| claim.refuted || aspect == Aspect::Overlap);
        (!trouble, claim.state == ClaimState::Stale, claim.aspect)
    });
    let cut = claims.drain(limit.min(claims.len())..).count();
    Ok((claims, omitted + cut))
}

/// Like [`open`], with closed and long-stale claims too.
pub(super) fn all(
    reader: &Reader,
    peer: Option<&PeerId>,
    limit: usize,
) -> Result<(Vec<Claim>, usize)> {
    let made = "SELECT claim FROM view.claims WHERE peer IN (SELECT value FROM json_each(?1)) AND made_at <= ?2 ORDER BY claim DESC";
    let seqs = reader.values(made, (peers::group_or_team(reader, peer)?, reader.moment))?;
    first_of(reader, &seqs, limit)
}

/// The first few of these claims, and how many more there are.
fn first_of(reader: &Reader, seqs: &[ClaimId], limit: usize) -> Result<(Vec<Claim>, usize)> {
    let claims = seqs.iter().take(limit).map(|seq| claim(reader, *seq)).collect::<Result<_>>()?;
    Ok((claims, seqs.len().saturating_sub(limit)))
}
