//! Before a read shows fresh claims, it looks whether their sources still say the same.

use std::cell::RefCell;
use std::collections::HashMap;
use std::time::Duration;

use super::claim::{observation_in, owners};
use super::{ClaimMade, Source, Sources, events};
use crate::kernel::prelude::*;
use crate::survey::{self, Occasion};

const DEADLINE: Duration = Duration::from_secs(2);
/// Nobody waits for the timer of a long-running process, so it may take longer.
const TIMER_DEADLINE: Duration = Duration::from_secs(10);

#[derive(Clone)]
pub enum Finding {
    Changed(String),
    NotRead,
}

/// What this call found, by the observation that it outdates. It is rendered even if it could not be written.
#[derive(Default)]
struct Findings(RefCell<HashMap<Seq, Finding>>);

pub(super) fn unwritten(reader: &Reader, observation: Seq) -> Option<Finding> {
    reader.call.scratch::<Findings>().0.borrow().get(&observation).cloned()
}

/// A read that shows the claims of `peer`, or of the team. The past has no sources to probe.
pub fn read_probed<T>(
    call: &Call,
    peer: Option<&Id>,
    as_of: Option<Time>,
    work: impl FnOnce(&Reader) -> Result<T>,
) -> Result<T> {
    if as_of.is_none_or(|moment| moment >= call.app.now()) {
        probe(call, peer, Occasion::Read)?;
    }
    call.read_as_of(as_of, work)
}

struct Watched {
    claim: Seq,
    observation: Seq,
    source: Source,
    fingerprint: String,
}

impl Watched {
    fn look(&self, sources: &mut Sources) -> Option<Finding> {
        match sources.fingerprint(&self.source) {
            Ok(now) if now == self.fingerprint => None,
            Ok(now) => Some(Finding::Changed(self.source.describe_change(&self.fingerprint, &now))),
            Err(_) if sources.out_of_time() => Some(Finding::NotRead),
            Err(error) => {
                Some(Finding::Changed(format!("its source can no longer be read: {error}")))
            }
        }
    }
}

/// Lapses the claims whose source has changed. Returns whether there was any source to look at.
pub(super) fn probe(call: &Call, peer: Option<&Id>, occasion: Occasion) -> Result<bool> {
    let (watched, followed) =
        call.read(|reader| Ok((watched(reader, peer)?, survey::followed(reader, peer)?)))?;
    let limit = if occasion == Occasion::Timer { TIMER_DEADLINE } else { DEADLINE };
    let mut sources = Sources::within(call, limit.min(call.patience()));
    sources.read_ahead(followed.iter().map(|stay| stay.root.as_path()));
    let mut found: Vec<(&Watched, Finding)> =
        watched.iter().filter_map(|claim| Some((claim, claim.look(&mut sources)?))).collect();

    // First, so that a claim which is settled closes without lapsing.
    let unread = survey::follow(call, &followed, &mut sources, occasion);
    let findings = call.scratch::<Findings>();
    findings
        .0
        .borrow_mut()
        .extend(found.iter().map(|(claim, finding)| (claim.observation, finding.clone())));
    call.read(|reader| {
        let overlaps = "SELECT observation FROM view.claims WHERE peer = ?1 AND aspect = 'overlap' AND closed_at IS NULL";
        for peer in &unread {
            findings.0.borrow_mut().extend(reader.values(overlaps, [peer])?.into_iter().map(|seq| (seq, Finding::NotRead)));
        }
        Ok(())
    })?;

    found.retain(|(_, finding)| matches!(finding, Finding::Changed(_)));
    if !found.is_empty() {
        call.write_promptly(|writer| lapse_changed(writer, &found))?;
    }
    Ok(!watched.is_empty() || !followed.is_empty())
}

fn lapse_changed(writer: &Writer, found: &[(&Watched, Finding)]) -> Result<()> {
    // Another process may have lapsed or refreshed it meanwhile.
    let unchanged =
        "SELECT 1 FROM view.claims WHERE claim = ?1 AND observation = ?2 AND due_at NOT NULL";
    for (Watched { claim, observation, .. }, finding) in found {
        if let Finding::Changed(why) = finding
            && writer.exists(unchanged, (claim, observation))?
        {
            events::lapse(writer, *claim, None, Some(why))?;
        }
    }
    Ok(())
}

/// Private sources too: Wakeline reads them itself, and what it finds stays private.
fn watched(reader: &Reader, peer: Option<&Id>) -> Result<Vec<Watched>> {
    let running = format!(
        "SELECT claim, observation FROM view.claims WHERE due_at NOT NULL AND watched AND +peer IN {}",
        owners(peer)
    );
    let mut watched = Vec::new();
    for (claim, observation) in reader.rows(&running, [peer])? {
        let (Some(made), Some(observed)) =
            (reader.stored_event(claim)?, reader.stored_event(observation)?)
        else {
            continue;
        };
        let source = made.entry::<ClaimMade>()?.body.and_then(|statement| statement.source);
        let fingerprint =
            observation_in(&observed)?.reading.and_then(|reading| reading.fingerprint);
        watched.extend(source.zip(fingerprint).map(|(source, fingerprint)| Watched {
            claim,
            observation,
            source,
            fingerprint,
        }));
    }
    Ok(watched)
}
