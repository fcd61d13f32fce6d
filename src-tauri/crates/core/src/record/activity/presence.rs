//! Where an awake peer is and what it is doing, as a card shows it.

use std::path::PathBuf;

use super::events::SILENCE;
use super::{Activity, ActivityObserved, view};
use crate::kernel::prelude::*;
use crate::record::claims::{Claim, ClaimClass, ClaimState};
use crate::team::leases::{self, Wake};
use crate::team::{peers, repositories};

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
    /// How many other runs of this peer are live, and can only read.
    pub read_only_runs: usize,
}

pub fn presence(reader: &Reader, wake: &Wake) -> Result<Presence> {
    let mut presence = Presence {
        repository: repositories::name_if_any(reader, wake.repository.as_ref())?,
        worktree: wake.place.worktree.clone(),
        branch: wake.place.branch.clone(),
        activity: Activity::Unknown,
        activity_since: wake.began_at,
        activity_claim: None,
        read_only_runs: leases::count_onlookers(reader, &wake.peer)?,
    };
    let Some(observed) = view::latest(reader, wake.id)? else { return Ok(presence) };
    if holds(reader, &observed) {
        presence.activity = observed.refs.activity;
        presence.activity_since = observed.refs.since.min(reader.now());
    } else {
        presence.activity_since = observed.expires_at().min(reader.now());
    }
    presence.activity_claim = Some(claim(reader, &observed)?);
    if let Some(seen) = observed.body {
        presence.branch = seen.branch;
    }
    Ok(presence)
}

/// Whether the peer's latest wake is waiting for the operator.
pub fn is_waiting(reader: &Reader, peer: &PeerId) -> Result<bool> {
    let Some(wake) = leases::latest_wake_id(reader, peer)? else { return Ok(false) };
    let Some(last) = view::latest(reader, wake)? else { return Ok(false) };
    Ok(last.refs.activity == Activity::Waiting && holds(reader, &last))
}

/// Whether the reader's moment is within the observation's TTL.
pub(super) fn holds(reader: &Reader, observed: &Entry<ActivityObserved>) -> bool {
    reader.now() < observed.expires_at() && !reader.is_ahead(observed.at)
}

fn claim(reader: &Reader, observed: &Entry<ActivityObserved>) -> Result<Claim> {
    let is_working = observed.refs.activity == Activity::Working;
    let text = if is_working { "Working" } else { "Waiting for the operator" };
    let next =
        if is_working { "The peer goes on with its turn" } else { "The operator answers it" };
    let mut claim = Claim {
        id: format!("a{}", observed.seq),
        seq: observed.seq,
        peer: peers::who(reader, &observed.subject)?,
        text: text.into(),
        class: ClaimClass::Lifecycle,
        aspect: None,
        refuted: false,
        state: ClaimState::Fresh,
        state_seq: observed.seq,
        source_authority: observed.text(|seen| seen.source()),
        reading: Some(observed.text(|seen| seen.reading())),
        output: None,
        reason: None,
        observed_at: observed.at,
        freshness_ttl: observed.ttl(),
        expires_at: observed.expires_at(),
        stale_since: None,
        owner_or_next_action: next.into(),
        privacy_tier: Tier::Shared,
        not_authority: NotAuthority,
    };
    if !holds(reader, observed) {
        claim.state = ClaimState::Stale;
        claim.state_seq = view::lapse_of(reader, observed)?.unwrap_or(observed.seq);
        claim.reason = Some(SILENCE.into());
        claim.stale_since = Some(claim.expires_at.min(reader.now()));
    }
    Ok(claim)
}
