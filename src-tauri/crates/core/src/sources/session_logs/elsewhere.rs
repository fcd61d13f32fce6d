//! The usage of a run on another machine, which reads its own logs and sends the counts.

use std::collections::BTreeMap;
use std::path::Path;

use wakeline_host::Host;
use wakeline_logs::{Agent, Cursor, Roots};

use super::storing::{branch_of, count_of, engine_of};
use crate::kernel::prelude::*;
use crate::record::usage::{self, Count, Owner, Setup};

const RESPONSES_PER_REPORT: usize = 250;
/// No response comes near this, and sums of larger counts could overflow.
const MOST_TOKENS: i64 = 4_000_000_000;

/// Responses of one model, on one branch.
#[derive(Serialize, Deserialize)]
pub struct SeenUsage {
    model: Option<String>,
    branch: Option<String>,
    counts: BTreeMap<String, Count>,
}

/// How far each of a run's logs has been read. Losing it costs only time.
#[derive(Clone, Default)]
pub struct LogsRead(BTreeMap<String, Cursor>);

impl LogsRead {
    /// What the session's logs on this machine hold beyond that.
    pub fn read_on(
        &mut self,
        host: &dyn Host,
        harness: &str,
        session: &str,
        path: Option<&Path>,
    ) -> Vec<SeenUsage> {
        let mut all: Vec<SeenUsage> = Vec::new();
        let Some(agent) = Agent::with_id(harness) else { return all };
        let roots = Roots::from_environment(|name| host.variable(name));
        for log in roots.logs_of_session(agent, session, path).logs {
            let cursor = self.0.entry(log.name()).or_default();
            let Ok(reading) = log.read(cursor) else { continue };
            *cursor = reading.cursor;
            for response in reading.sessions.into_iter().flat_map(|session| session.responses) {
                let count = count_of(&response, host.now().into());
                match all.last_mut() {
                    Some(last)
                        if last.counts.len() < RESPONSES_PER_REPORT
                            && (&last.model, &last.branch)
                                == (&response.model, &response.branch) =>
                    {
                        last.counts.insert(response.key, count);
                    }
                    _ => all.push(SeenUsage {
                        model: response.model,
                        branch: response.branch,
                        counts: BTreeMap::from([(response.key, count)]),
                    }),
                }
            }
        }
        all
    }
}

impl SeenUsage {
    /// Storing the same again adds nothing.
    pub fn store(
        mut self,
        writer: &Writer,
        owner: &Owner,
        harness: &str,
        session: &str,
    ) -> Result<()> {
        for count in self.counts.values_mut() {
            let Count { prompt, input, cache_read, cache_write, cache_write_hour, output, .. } =
                *count;
            let numbers = [prompt, input, cache_read, cache_write, cache_write_hour, output];
            if !numbers.iter().all(|number| (0..=MOST_TOKENS).contains(number)) {
                return Err(
                    Code::Invalid.because("a count of tokens is below 0, or past all belief")
                );
            }
            count.at = count.at.min(writer.now());
        }
        let model = engine_of(self.model.as_deref());
        let branch = branch_of(self.branch.as_deref());
        usage::record(writer, &Setup { owner, harness, session, model, branch }, self.counts)?;
        Ok(())
    }
}
