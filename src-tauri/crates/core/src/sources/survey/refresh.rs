//! Looks whether the sources of fresh claims still say the same, and what became of work trees.
//! It runs before a read that asks for it, or on the timer of a long-running process.

use std::time::{Duration, Instant};

use super::apply::Depth;
use super::follow::{Occasion, follow, followed};
use super::visits;
use crate::kernel::prelude::*;
use crate::record::claims::{self, Finding, Findings, Watched};
use crate::sources::readings::Sources;
use crate::sources::worktrees::{Pace, TreeSession, Visit};
use crate::team::peers::{self, Group};

const DEADLINE: Duration = Duration::from_secs(2);
/// Nobody waits for the timer of a long-running process, so it may take longer.
pub const TIMER_DEADLINE: Duration = Duration::from_secs(10);

/// Lapses the claims whose source has changed. Returns whether there was any source to look at.
pub(super) fn look(call: &Call, peer: Option<&PeerId>, occasion: Occasion) -> Result<bool> {
    let owners = call.read(|reader| peers::group_or_team(reader, peer))?;
    let visits = call.read(|reader| Visit::open_of(reader, &owners))?;
    let pace = Pace::in_read(Instant::now() + time_limit(call, occasion));
    visits::reconcile_all(call, &visits, Depth::Settle, pace);
    let sessions = call.read(|reader| followed(reader, &owners, peer.is_some()))?;
    Ok(look_with(call, &owners, &sessions, occasion)? || !visits.is_empty())
}

fn time_limit(call: &Call, occasion: Occasion) -> Duration {
    let limit = if occasion == Occasion::Timer { TIMER_DEADLINE } else { DEADLINE };
    limit.min(call.patience())
}

/// Like a read's look at one card, but at no work tree. It is for the answer of an operation that
/// has just read one, or has run a check.
pub fn look_at_sources(call: &Call, peer: &PeerId) -> Result<()> {
    // A process that keeps the home current looks by itself, after each write.
    if call.app.shared().is_none() {
        let owners = call.read(|reader| peers::group_or_team(reader, Some(peer)))?;
        look_with(call, &owners, &[], Occasion::Read)?;
    }
    Ok(())
}

fn look_with(
    call: &Call,
    owners: &Group,
    sessions: &[TreeSession],
    occasion: Occasion,
) -> Result<bool> {
    let watched =
        call.read_unfiltered(|reader, trail| claims::watched(trail, owners, reader.now()))?;
    let mut sources = Sources::within(call, time_limit(call, occasion));
    sources.git.read_ahead(sessions.iter().map(|session| session.root.as_path()));

    let mut findings = Findings::default();
    for claim in &watched {
        if let Some(finding) = compare(claim, &mut sources) {
            findings.0.insert(claim.observation, finding);
        }
    }
    // Before any lapse, so that a claim which is settled closes without lapsing.
    for unread in follow(call, sessions, &mut sources, occasion) {
        for observation in call.read(|reader| claims::overlap_readings(reader, &unread))? {
            findings.0.insert(observation, Finding::NotRead);
        }
    }
    if findings.0.values().any(|finding| matches!(finding, Finding::Changed(_))) {
        call.write_beside_read(|writer| lapse_changed(writer, &watched, &findings))?;
    }
    claims::keep_findings(call, findings);
    Ok(!watched.is_empty() || !sessions.is_empty())
}

fn compare(claim: &Watched, sources: &mut Sources) -> Option<Finding> {
    match sources.fingerprint(&claim.source) {
        Ok(now) if now == claim.fingerprint => None,
        Ok(now) => Some(Finding::Changed(claim.source.describe_change(&claim.fingerprint, &now))),
        Err(_) if sources.git.out_of_time() => Some(Finding::NotRead),
        Err(error) => Some(Finding::Changed(format!("its source can no longer be read: {error}"))),
    }
}

fn lapse_changed(writer: &Writer, watched: &[Watched], findings: &Findings) -> Result<()> {
    for claim in watched {
        // Another process may have lapsed or refreshed it meanwhile.
        if let Some(Finding::Changed(why)) = findings.0.get(&claim.observation)
            && claims::is_running(writer, claim.claim, claim.observation)?
        {
            claims::lapse(writer, claim.claim, None, Some(why))?;
        }
    }
    Ok(())
}
