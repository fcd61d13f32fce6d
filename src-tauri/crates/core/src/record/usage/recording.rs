//! Adds responses to the trail, each once, however many logs and imports repeat it.

use std::collections::BTreeMap;

use super::events::Counts;
use super::view::{self, Counted};
use super::{Count, LinesSkipped, UsageRecorded};
use crate::kernel::prelude::*;

/// 64 bits, which SQLite can key a table on.
const KEY_DIGITS: usize = 16;

/// Whose a session's usage is.
#[derive(Clone)]
pub struct Owner {
    pub peer: PeerId,
    pub repository: Option<RepositoryId>,
}

/// What the responses of one call to [`record`] have in common.
pub struct Setup<'a> {
    pub owner: &'a Owner,
    pub harness: &'a str,
    /// The harness's id for the session.
    pub session: &'a str,
    pub model: Option<String>,
    pub branch: Option<String>,
}

pub fn session_key(db: &Db, harness: &str, session: &str) -> String {
    db.keyed("usage session", &[harness, session])[..KEY_DIGITS].to_owned()
}

fn response_key(db: &Db, harness: &str, name: &str) -> String {
    db.keyed("response", &[harness, name])[..KEY_DIGITS].to_owned()
}

/// Whether a response that has been through [`record`] was another session's already.
pub fn is_inherited(
    reader: &Reader,
    harness: &str,
    session_key: &str,
    name: &str,
    at: Time,
) -> Result<bool> {
    let key = response_key(reader, harness, name);
    // Newest first, because a session's own responses have just been recorded.
    for seq in view::events_of_day(reader, at)? {
        let refs = reader.entry::<UsageRecorded>(seq)?.refs;
        if refs.responses.contains(&key) {
            return Ok(refs.session != session_key);
        }
    }
    // A copy may have a later time than its original.
    Ok(true)
}

#[derive(Default)]
struct Day {
    responses: Vec<String>,
    counts: Vec<Count>,
}

/// Appends what is new in `counts`, and says whether anything was. Each count is under the name
/// that its response has in all of the harness's logs.
pub fn record(writer: &Writer, setup: &Setup, counts: BTreeMap<String, Count>) -> Result<bool> {
    let mut days: BTreeMap<Time, Day> = BTreeMap::new();
    let mut in_order = Vec::from_iter(counts);
    in_order.sort_by_key(|(_, count)| count.at);
    for (name, count) in in_order {
        let key = response_key(writer, setup.harness, &name);
        let new = match view::counted(writer, &key)? {
            Counted::Never => count,
            Counted::WithOutput(output) if output < count.output => Count {
                input: 0,
                cache_read: 0,
                cache_write: 0,
                cache_write_hour: 0,
                output: count.output - output,
                ..count
            },
            Counted::WithOutput(_) | Counted::AndErased => continue,
        };
        let day = days.entry(view::day_of(new.at)).or_default();
        day.responses.push(key);
        day.counts.push(new);
    }
    let has_news = !days.is_empty();
    for Day { responses, counts } in days.into_values() {
        let at = counts.last().map(|count| count.at);
        let refs = UsageRecorded {
            session: session_key(writer, setup.harness, setup.session),
            harness: setup.harness.to_owned(),
            repository: setup.owner.repository.clone(),
            responses,
        };
        let body = Counts { model: setup.model.clone(), branch: setup.branch.clone(), counts };
        writer.append(Draft::new(&setup.owner.peer, refs, body).at(at).by(Id::wakeline()))?;
    }
    Ok(has_news)
}

/// Says how many lines of a log are unreadable, unless the trail says so already. `log` is an HMAC.
pub fn note_skipped(writer: &Writer, subject: &Id, log: &str, lines: i64) -> Result<()> {
    let known = writer.count("SELECT lines FROM view.usage_gaps WHERE log = ?1", [log])?;
    if lines != known {
        let skipped = LinesSkipped { log: log.to_owned(), lines };
        writer.append(Draft::new(subject, skipped, Empty {}).by(Id::wakeline()))?;
    }
    Ok(())
}
