//! The read models: which responses are counted, and their sums for each session and day.

use std::collections::BTreeMap;

use super::prices::band_of;
use super::{LinesSkipped, SessionCommitted, UsageRecorded};
use crate::kernel::prelude::*;
use crate::team::peers::{self, Group};

const DAY: i64 = Span::days(1).as_millis();

/// In the key of `view.usage_sums`, an empty text stands for what is unknown.
/// A response's `output` is null once an event that counted it is erased.
pub const TABLES: &str = "
    CREATE TABLE view.usage_sums (
        day INTEGER, peer TEXT, session TEXT, repository TEXT, branch TEXT, model TEXT, band INTEGER, fast INTEGER,
        counts INTEGER NOT NULL, input INTEGER NOT NULL, cache_read INTEGER NOT NULL,
        cache_write INTEGER NOT NULL, cache_write_hour INTEGER NOT NULL, output INTEGER NOT NULL,
        PRIMARY KEY (day, peer, session, repository, branch, model, band, fast)
    ) WITHOUT ROWID;
    CREATE INDEX view.usage_sums_by_peer ON view.usage_sums (peer, day);
    CREATE INDEX view.usage_sums_by_branch ON view.usage_sums (branch);
    CREATE TABLE view.usage_events (day INTEGER, seq INTEGER, PRIMARY KEY (day, seq)) WITHOUT ROWID;
    CREATE TABLE view.usage_responses (key INTEGER PRIMARY KEY, output INTEGER);
    CREATE TABLE view.usage_sessions (
        session TEXT PRIMARY KEY, harness TEXT NOT NULL, peer TEXT NOT NULL, repository TEXT, last_at INTEGER NOT NULL
    ) WITHOUT ROWID;
    CREATE TABLE view.usage_commits (deed INTEGER PRIMARY KEY, session TEXT NOT NULL, seq INTEGER NOT NULL);
    CREATE INDEX view.usage_commits_by_session ON view.usage_commits (session);
    CREATE TABLE view.usage_gaps (
        log TEXT PRIMARY KEY, subject TEXT NOT NULL, lines INTEGER NOT NULL, at INTEGER NOT NULL
    ) WITHOUT ROWID;
";

/// The sum of responses that are alike in all that a report groups or prices by.
pub struct Tally {
    /// The start of a UTC day.
    pub day: Time,
    pub peer: PeerId,
    pub session: String,
    pub repository: Option<RepositoryId>,
    pub branch: Option<String>,
    pub model: Option<String>,
    /// The largest size of request at which prices change, of those that these exceed.
    pub band: i64,
    pub fast: bool,
    /// How many counts it adds up.
    pub counts: i64,
    pub input: i64,
    pub cache_read: i64,
    pub cache_write: i64,
    pub cache_write_hour: i64,
    pub output: i64,
}
from_row!(Tally {
    day,
    peer,
    session,
    repository,
    branch,
    model,
    band,
    fast,
    counts,
    input,
    cache_read,
    cache_write,
    cache_write_hour,
    output
});

const SELECT_TALLIES: &str = "
    SELECT day, peer, session, nullif(repository, '') AS repository, nullif(branch, '') AS branch,
           nullif(model, '') AS model, band, fast, counts, input, cache_read, cache_write, cache_write_hour, output
    FROM view.usage_sums sums";

pub(super) fn day_of(at: Time) -> Time {
    Time::from_millis(at.millis() - at.millis().rem_euclid(DAY))
}

/// The sums of an event's counts from `since` on.
fn tallies_in(entry: &Entry<UsageRecorded>, since: Time) -> Vec<Tally> {
    let Some(body) = &entry.body else { return Vec::new() };
    let mut tallies = BTreeMap::new();
    for count in body.counts.iter().filter(|count| count.at >= since) {
        let band = band_of(count.prompt);
        let tally = tallies.entry((band, count.fast)).or_insert_with(|| Tally {
            day: day_of(entry.at),
            peer: entry.subject.clone(),
            session: entry.refs.session.clone(),
            repository: entry.refs.repository.clone(),
            branch: body.branch.clone(),
            model: body.model.clone(),
            band,
            fast: count.fast,
            counts: 0,
            input: 0,
            cache_read: 0,
            cache_write: 0,
            cache_write_hour: 0,
            output: 0,
        });
        tally.counts += 1;
        tally.input += count.input;
        tally.cache_read += count.cache_read;
        tally.cache_write += count.cache_write;
        tally.cache_write_hour += count.cache_write_hour;
        tally.output += count.output;
    }
    tallies.into_values().collect()
}

pub fn fold(fold: &Fold, event: &Event) -> Result<()> {
    if let Some(entry) = event.decode::<UsageRecorded>()? {
        add_session(fold, &entry)?;
        add_responses(fold, &entry)?;
        for tally in tallies_in(&entry, Time::MIN) {
            add_to_sums(fold, &tally, 1)?;
        }
    } else if let Some(Entry { seq, refs, .. }) = event.decode::<SessionCommitted>()? {
        fold.execute(
            "INSERT OR IGNORE INTO view.usage_commits (deed, session, seq) VALUES (?1, ?2, ?3)",
            (refs.deed, refs.session, seq),
        )?;
    } else if let Some(Entry { subject, at, refs, .. }) = event.decode::<LinesSkipped>()? {
        fold.execute(
            "INSERT OR REPLACE INTO view.usage_gaps (log, subject, lines, at) VALUES (?1, ?2, ?3, ?4)",
            (refs.log, subject, refs.lines, at),
        )?;
    }
    Ok(())
}

pub fn forget(fold: &Fold, event: &Event) -> Result<()> {
    let Some(entry) = event.decode::<UsageRecorded>()? else { return Ok(()) };
    for tally in tallies_in(&entry, Time::MIN) {
        add_to_sums(fold, &tally, -1)?;
    }
    fold.execute(
        "DELETE FROM view.usage_sums WHERE day = ?1 AND peer = ?2 AND session = ?3 AND counts = 0",
        (day_of(entry.at), &entry.subject, &entry.refs.session),
    )?;
    add_responses(fold, &Entry { body: None, ..entry })
}

fn add_session(fold: &Fold, entry: &Entry<UsageRecorded>) -> Result<()> {
    let Entry { seq, subject: peer, at, refs, .. } = entry;
    fold.execute("INSERT INTO view.usage_events (day, seq) VALUES (?1, ?2)", (day_of(*at), seq))?;
    fold.execute(
        "INSERT INTO view.usage_sessions (session, harness, peer, repository, last_at) VALUES (?1, ?2, ?3, ?4, ?5)
         ON CONFLICT DO UPDATE SET peer = ?3, repository = ?4, last_at = max(last_at, ?5)",
        (&refs.session, &refs.harness, peer, &refs.repository, at),
    )?;
    peers::was_present(fold, peer, *at)?;
    peers::was_active(fold, peer, *at)?;
    if let Some(repository) = &refs.repository {
        peers::worked_in(fold, peer, repository, *at)?;
    }
    Ok(())
}

fn add_responses(fold: &Fold, entry: &Entry<UsageRecorded>) -> Result<()> {
    for (index, key) in entry.refs.responses.iter().enumerate() {
        let count = entry.body.as_ref().and_then(|body| body.counts.get(index));
        fold.execute(
            "INSERT INTO view.usage_responses (key, output) VALUES (?1, ?2)
             ON CONFLICT DO UPDATE SET output = output + ?2",
            (key_as_number(key)?, count.map(|count| count.output)),
        )?;
    }
    Ok(())
}

/// With a `sign` of -1, takes the tally away.
fn add_to_sums(fold: &Fold, tally: &Tally, sign: i64) -> Result<()> {
    fold.execute(
        "INSERT INTO view.usage_sums (day, peer, session, repository, branch, model, band, fast,
                                      counts, input, cache_read, cache_write, cache_write_hour, output)
         VALUES (:day, :peer, :session, ifnull(:repository, ''), ifnull(:branch, ''), ifnull(:model, ''), :band, :fast,
                 :counts, :input, :cache_read, :cache_write, :cache_write_hour, :output)
         ON CONFLICT DO UPDATE SET counts = counts + :counts, input = input + :input, output = output + :output,
             cache_read = cache_read + :cache_read, cache_write = cache_write + :cache_write,
             cache_write_hour = cache_write_hour + :cache_write_hour",
        rusqlite::named_params! {
            ":day": tally.day,
            ":peer": tally.peer,
            ":session": tally.session,
            ":repository": tally.repository,
            ":branch": tally.branch,
            ":model": tally.model,
            ":band": tally.band,
            ":fast": tally.fast,
            ":counts": sign * tally.counts,
            ":input": sign * tally.input,
            ":cache_read": sign * tally.cache_read,
            ":cache_write": sign * tally.cache_write,
            ":cache_write_hour": sign * tally.cache_write_hour,
            ":output": sign * tally.output,
        },
    )?;
    Ok(())
}

fn key_as_number(key: &str) -> Result<i64> {
    match u64::from_str_radix(key, 16) {
        Ok(number) => Ok(number.cast_signed()),
        Err(_) => Err(Code::ChainBroken.because("a response's key is damaged")),
    }
}

/// Whether the trail has a response.
pub(super) enum Counted {
    Never,
    WithOutput(i64),
    AndErased,
}

pub(super) fn counted(db: &Db, key: &str) -> Result<Counted> {
    let stored = "SELECT output FROM view.usage_responses WHERE key = ?1";
    let outputs: Vec<Option<i64>> = db.values(stored, [key_as_number(key)?])?;
    Ok(match outputs.first() {
        None => Counted::Never,
        Some(Some(output)) => Counted::WithOutput(*output),
        Some(None) => Counted::AndErased,
    })
}

/// Newest first.
pub(super) fn events_of_day(db: &Db, at: Time) -> Result<Vec<Seq>> {
    db.values("SELECT seq FROM view.usage_events WHERE day = ?1 ORDER BY seq DESC", [day_of(at)])
}

/// A session as its latest usage has it.
pub struct KnownSession {
    pub harness: String,
    pub peer: PeerId,
    pub repository: Option<RepositoryId>,
    pub last_at: Time,
}
from_row!(KnownSession { harness, peer, repository, last_at });

pub fn known_session(db: &Db, session_key: &str) -> Result<Option<KnownSession>> {
    let known =
        "SELECT harness, peer, repository, last_at FROM view.usage_sessions WHERE session = ?1";
    db.row(known, [session_key])
}

/// How many sessions each peer last used between `since` and the reader's moment.
pub fn session_counts(reader: &Reader, since: Time) -> Result<Vec<(PeerId, i64)>> {
    let counts = "SELECT peer, count(*) FROM view.usage_sessions
                  WHERE last_at BETWEEN ?1 AND ?2 GROUP BY peer";
    reader.rows(counts, (since, reader.moment))
}

/// The keys of a card's latest such sessions, with when each was last used, newest first.
pub fn latest_sessions(
    reader: &Reader,
    group: &Group,
    since: Time,
    limit: usize,
) -> Result<Vec<(String, Time)>> {
    let latest = "SELECT session, last_at FROM view.usage_sessions
                  WHERE peer IN (SELECT value FROM json_each(?1)) AND last_at BETWEEN ?2 AND ?3
                  ORDER BY last_at DESC, session LIMIT ?4";
    reader.rows(latest, (group, since, reader.moment, limit as i64))
}

/// The deeds of the commits that an import found in a session's log, oldest first.
pub fn commits_of_session(db: &Db, session_key: &str) -> Result<Vec<Seq>> {
    db.values("SELECT deed FROM view.usage_commits WHERE session = ?1 ORDER BY deed", [session_key])
}

/// The branch on which a session's log has it making this deed's commit.
pub fn branch_of_logged(reader: &Reader, deed: Seq) -> Result<Option<String>> {
    let link = reader.value("SELECT seq FROM view.usage_commits WHERE deed = ?1", [deed])?;
    let Some(link) = link else { return Ok(None) };
    Ok(reader.entry::<SessionCommitted>(link)?.body.and_then(|body| body.branch))
}

pub fn tallies_since(reader: &Reader, group: &Group, since: Time) -> Result<Vec<Tally>> {
    // The plus keeps it on the key, which holds the whole row, and off the index by peer.
    let whole_days =
        format!("{SELECT_TALLIES} WHERE day >= ?1 AND +peer IN (SELECT value FROM json_each(?2))");
    let mut tallies = reader.rows(&whole_days, (since, group))?;
    // `since` cuts its own day short, so that day is summed from its events.
    let cut_day = "SELECT seq FROM view.usage_events WHERE day = ?1 AND day < ?2";
    for seq in reader.values(cut_day, (day_of(since), since))? {
        let entry = reader.entry::<UsageRecorded>(seq)?;
        if group.contains(&entry.subject) {
            tallies.extend(tallies_in(&entry, since));
        }
    }
    Ok(tallies)
}

/// Like [`tallies_since`], up to and including `until`.
pub fn tallies_between(
    reader: &Reader,
    group: &Group,
    since: Time,
    until: Time,
) -> Result<Vec<Tally>> {
    let mut tallies = tallies_since(reader, group, since)?;
    tallies.retain(|tally| tally.day < day_of(until));
    // `until` cuts its own day short too.
    let cut_day = "SELECT seq FROM view.usage_events WHERE day = ?1";
    for seq in reader.values(cut_day, [day_of(until)])? {
        let mut entry = reader.entry::<UsageRecorded>(seq)?;
        if let Some(body) = &mut entry.body {
            body.counts.retain(|count| count.at <= until);
        }
        if group.contains(&entry.subject) {
            tallies.extend(tallies_in(&entry, since));
        }
    }
    Ok(tallies)
}

/// Of the peer's sessions that were used at or after `since`, from the start of that day.
pub fn tallies_of_sessions_since(db: &Db, peer: &PeerId, since: Time) -> Result<Vec<Tally>> {
    let of_sessions = format!(
        "{SELECT_TALLIES} WHERE day >= ?1 AND peer = ?2
         AND (SELECT last_at FROM view.usage_sessions WHERE session = sums.session) >= ?3"
    );
    db.rows(&of_sessions, (day_of(since), peer, since))
}

/// By every peer, up to the end of the UTC day of `until`.
pub fn tallies_of_branch(
    db: &Db,
    repository: &RepositoryId,
    branch: &str,
    until: Time,
) -> Result<Vec<Tally>> {
    let of_branch = format!(
        "{SELECT_TALLIES} WHERE sums.branch = ?1 AND sums.repository = ?2 AND sums.day <= ?3"
    );
    db.rows(&of_branch, (branch, repository, until))
}

/// The unreadable lines that may have held usage of these peers from `since` on.
pub fn skipped_lines(db: &Db, group: &Group, since: Time) -> Result<i64> {
    let skipped = "SELECT sum(lines) FROM view.usage_gaps
                   WHERE at >= ?1 AND (subject = ?2 OR subject IN (SELECT value FROM json_each(?3)))";
    db.count(skipped, (since, Id::team(), group))
}
