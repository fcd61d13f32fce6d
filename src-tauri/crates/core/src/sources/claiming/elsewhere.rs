//! A peer's own claim on a source that is on its machine, and not on the server's. That machine reads
//! the source, sends the reading with the claim, and later says whether the source is still the same.

use super::{READ_LIMIT, Verdict};
use crate::kernel::prelude::*;
use crate::record::claims::{self, ClaimClass, Reading, Source, judge};
use crate::sources::readings::{Sources, parse_place};

#[derive(Serialize, Deserialize)]
pub struct ReadElsewhere {
    source: Source,
    reading: Reading,
}

impl ReadElsewhere {
    /// On the claim's machine. None for a source that is no file and no repository.
    pub fn of_typed(typed: &str) -> Result<Option<ReadElsewhere>> {
        Ok(parse_place(typed, None)?.and_then(ReadElsewhere::of))
    }

    /// Likewise, for a source as the server has it.
    pub fn of(source: Source) -> Option<ReadElsewhere> {
        let source = source.wherever().clone();
        if !is_place(&source) {
            return None;
        }
        let read = Sources::without_home(READ_LIMIT).read_place(&source);
        Some(ReadElsewhere { reading: read.unwrap_or_else(Reading::unreadable), source })
    }

    /// On the server, which takes it as the word of the key's machine.
    pub(super) fn accept(self, call: &Call, class: ClaimClass) -> Result<(Source, Verdict)> {
        let Some(key) = call.key().filter(|_| is_place(&self.source)) else {
            return Err(Code::Denied.because("Wakeline reads a claim's source itself"));
        };
        let source = Source::Elsewhere { machine: key.name.clone(), source: Box::new(self.source) };
        let saw = text::headline(&self.reading.saw);
        let reading = Reading { saw, output: None, ..self.reading };
        let state = judge(class, Some((&source, &reading)));
        Ok((source, Verdict { state, watched: false, reading: Some(reading), outdated: None }))
    }
}

fn is_place(source: &Source) -> bool {
    matches!(source, Source::Git { .. } | Source::Merge { .. } | Source::File { .. })
}

/// A claim's source, and what its machine last found it to be.
#[derive(Serialize, Deserialize)]
pub struct SourceToWatch {
    source: Source,
    /// The reading that the claim rests on.
    observation: Seq,
    /// Its fingerprint, or why it has none. The server leaves this out.
    found: Option<Result<String, String>>,
}

impl SourceToWatch {
    /// On the claim's machine. What there was no time for is left for the next look.
    pub fn look_at_all(all: &mut [SourceToWatch]) {
        let mut sources = Sources::without_home(READ_LIMIT);
        for watched in all.iter_mut().filter(|watched| is_place(&watched.source)) {
            let found = sources.fingerprint(&watched.source);
            if found.is_ok() || !sources.git.out_of_time() {
                watched.found = Some(found.map_err(|error| error.message));
            }
        }
    }
}

/// Lapses the peer's claims whose sources that machine `found` changed, and returns those that stand.
pub fn follow_sources(
    writer: &Writer,
    machine: &str,
    peer: &PeerId,
    found: &[SourceToWatch],
) -> Result<Vec<SourceToWatch>> {
    let mut standing = Vec::new();
    for claim in claims::own_unwatched(writer.unfiltered(), peer)? {
        let Source::Elsewhere { machine: reader, source } = claim.source else { continue };
        if reader != machine {
            continue;
        }
        let look = found.iter().find(|look| look.observation == claim.observation);
        let why = match look.and_then(|look| look.found.as_ref()) {
            Some(Ok(now)) if *now != claim.fingerprint => {
                source.describe_change(&claim.fingerprint, now)
            }
            Some(Err(why)) => format!("its source can no longer be read: {}", text::headline(why)),
            _ => {
                let observation = claim.observation;
                standing.push(SourceToWatch { source: *source, observation, found: None });
                continue;
            }
        };
        claims::lapse(writer, claim.claim, None, Some(&why))?;
    }
    Ok(standing)
}
