//! Before a read shows fresh claims, it looks whether their sources still say the same.

use std::cell::RefCell;
use std::collections::HashMap;
use std::time::Duration;

use super::claim::{owners, reading_in};
use super::source::describe_change;
use super::{ClaimMade, Source, Sources, events};
use crate::kernel::prelude::*;

const DEADLINE: Duration = Duration::from_secs(2);

#[derive(Clone)]
pub enum Finding {
    Changed(String),
    NotRead,
}

/// What this call found, by the observation that it outdates. It is rendered even if it could not be written.
#[derive(Default)]
struct Findings(RefCell<HashMap<Seq, Finding>>);

pub(super) fn unwritten(reader: &Reader, observation: Seq) -> Result<Option<Finding>> {
    Ok(reader.call.memo(|| Ok(Findings::default()))?.0.borrow().get(&observation).cloned())
}

/// A read that shows the claims of `peer`, or of the team. The past has no sources to probe.
pub fn read_probed<T>(
    call: &Call,
    peer: Option<&Id>,
    as_of: Option<Time>,
    work: impl FnOnce(&Reader) -> Result<T>,
) -> Result<T> {
    if as_of.is_none_or(|moment| moment >= call.app.now()) {
        probe(call, peer)?;
    }
    call.read_as_of(as_of, work)
}

struct Watched {
    claim: Seq,
    observation: Seq,
    source: Source,
    fingerprint: String,
}

/// Lapses the claims whose source has changed. Returns whether there was any source to look at.
pub(super) fn probe(call: &Call, peer: Option<&Id>) -> Result<bool> {
    let watched = call.read(|reader| watched(reader, peer))?;
    let findings = call.memo(|| Ok(Findings::default()))?;
    let mut sources = Sources::within(call, DEADLINE.min(call.patience()));
    let mut changes = Vec::new();
    for Watched { claim, observation, source, fingerprint } in &watched {
        let now = if sources.out_of_time() { None } else { Some(sources.fingerprint(source)) };
        let finding = match now {
            Some(Ok(now)) if now == *fingerprint => continue,
            Some(Ok(now)) => Finding::Changed(describe_change(source, fingerprint, &now)),
            Some(Err(error)) if !sources.out_of_time() => {
                Finding::Changed(format!("its source can no longer be read: {error}"))
            }
            _ => Finding::NotRead,
        };
        if let Finding::Changed(why) = &finding {
            changes.push((*claim, *observation, why.clone()));
        }
        findings.0.borrow_mut().insert(*observation, finding);
    }
    if !changes.is_empty() {
        call.write_promptly(|writer| {
            // Another process may have lapsed or refreshed it meanwhile.
            let unchanged = "SELECT 1 FROM view.claims WHERE claim = ?1 AND observation = ?2 AND due_at NOT NULL";
            for (claim, observation, why) in &changes {
                if writer.exists(unchanged, (claim, observation))? {
                    events::lapse(writer, *claim, None, Some(why))?;
                }
            }
            Ok(())
        })?;
    }
    Ok(!watched.is_empty())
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
        let fingerprint = reading_in(&observed)?.and_then(|reading| reading.fingerprint);
        watched.extend(source.zip(fingerprint).map(|(source, fingerprint)| Watched {
            claim,
            observation,
            source,
            fingerprint,
        }));
    }
    Ok(watched)
}
