//! Evidence of a peer's engine, and its sum for each UTC day.

use super::{EngineObserved, EraDeclared};
use crate::kernel::is_misdated;
use crate::kernel::prelude::*;
use crate::record::deeds::{DeedCommitted, RecordAdded};
use crate::record::engines;
use crate::team::peers;

const DAY: i64 = Span::days(1).as_millis();

pub const TABLES: &str = "
    CREATE TABLE view.sightings (
        peer TEXT, at INTEGER, seq INTEGER, key TEXT NOT NULL, engine TEXT NOT NULL, PRIMARY KEY (peer, at, seq)
    ) WITHOUT ROWID;
    CREATE TABLE view.spells (
        peer TEXT, day INTEGER, key TEXT, count INTEGER NOT NULL,
        first_at INTEGER NOT NULL, first_seq INTEGER NOT NULL, last_at INTEGER NOT NULL, engine TEXT NOT NULL,
        PRIMARY KEY (peer, day, key)
    ) WITHOUT ROWID;
    CREATE TABLE view.declared_eras (peer TEXT, seq INTEGER, PRIMARY KEY (peer, seq)) WITHOUT ROWID;
    CREATE TABLE view.unmarked (peer TEXT, at INTEGER, seq INTEGER, PRIMARY KEY (peer, at, seq)) WITHOUT ROWID;
";

/// Sightings of one engine, taken together.
#[derive(Clone)]
pub struct EngineRun {
    pub key: String,
    /// Its latest spelling.
    pub engine: String,
    pub count: i64,
    pub first_at: Time,
    pub first_seq: Seq,
    pub last_at: Time,
}
from_row!(EngineRun { key, engine, count, first_at, first_seq, last_at });

/// One event's evidence of an engine.
struct Sighting {
    at: Time,
    seq: Seq,
    key: String,
    engine: String,
}
from_row!(Sighting { at, seq, key, engine });

impl EngineRun {
    /// Takes in later sightings of the same engine.
    pub fn extend(&mut self, later: &EngineRun) {
        self.count += later.count;
        if later.last_at >= self.last_at {
            self.last_at = later.last_at;
            self.engine = later.engine.clone();
        }
    }
}

fn day_of(at: Time) -> i64 {
    at.millis() - at.millis().rem_euclid(DAY)
}

/// Most records name no engine, and this spares reading them again.
pub fn names_engine(record: &Event) -> bool {
    record.body.as_ref().is_some_and(|body| body.contains("\"engine\":"))
}

/// The engine that an event names.
fn sighted(event: &Event) -> Result<Option<String>> {
    let engine = match event.kind.as_str() {
        EngineObserved::NAME => event.entry::<EngineObserved>()?.body.map(|engine| engine.text),
        _ if !names_engine(event) => None,
        DeedCommitted::NAME => {
            event.entry::<DeedCommitted>()?.body.and_then(|committed| committed.engine)
        }
        RecordAdded::NAME if Tier::of(event) == Tier::Shared => {
            event.entry::<RecordAdded>()?.body.and_then(|body| body.engine)
        }
        _ => None,
    };
    Ok(engine)
}

pub fn fold(fold: &Fold, event: &Event) -> Result<()> {
    if !is_misdated(event.at, event.recorded_at)
        && let Some(engine) = sighted(event)?
    {
        let sighting =
            Sighting { at: event.at, seq: event.seq, key: engines::key(&engine), engine };
        let insert =
            "INSERT INTO view.sightings (peer, at, seq, key, engine) VALUES (?1, ?2, ?3, ?4, ?5)";
        fold.execute(
            insert,
            (&event.subject, sighting.at, sighting.seq, &sighting.key, &sighting.engine),
        )?;
        add_to_day(fold, &event.subject, &sighting)?;
    } else if let Some(Entry { subject, seq, refs, .. }) = event.decode::<EraDeclared>()? {
        fold.execute(
            "INSERT INTO view.declared_eras (peer, seq) VALUES (?1, ?2)",
            (&subject, seq),
        )?;
        peers::was_present(fold, &subject, refs.since)?;
    }
    Ok(())
}

fn add_to_day(fold: &Fold, peer: &str, sighting: &Sighting) -> Result<()> {
    let upsert = "
        INSERT INTO view.spells (peer, day, key, count, first_at, first_seq, last_at, engine)
        VALUES (?1, ?2, ?3, 1, ?4, ?5, ?4, ?6)
        ON CONFLICT DO UPDATE SET count = count + 1,
            first_seq = iif(?4 < first_at, ?5, first_seq), first_at = min(first_at, ?4),
            engine = iif(?4 >= last_at, ?6, engine), last_at = max(last_at, ?4)";
    let Sighting { at, seq, key, engine } = sighting;
    fold.execute(upsert, (peer, day_of(*at), key, at, seq, engine))?;
    Ok(())
}

/// Drops an erased event's sighting, and sums its day again from the rest.
pub fn forget(fold: &Fold, event: &Event) -> Result<()> {
    let peer = &event.subject;
    let delete = "DELETE FROM view.sightings WHERE (peer, at, seq) = (?1, ?2, ?3)";
    let deleted = fold.execute(delete, (peer, event.at, event.seq))?;
    if deleted == 0 {
        return Ok(());
    }
    let day = day_of(event.at);
    fold.execute("DELETE FROM view.spells WHERE peer = ?1 AND day = ?2", (peer, day))?;
    let rest = "SELECT at, seq, key, engine FROM view.sightings
                WHERE peer = ?1 AND at >= ?2 AND at < ?3 ORDER BY seq";
    for sighting in fold.rows::<Sighting>(rest, (peer, day, day + DAY))? {
        add_to_day(fold, peer, &sighting)?;
    }
    Ok(())
}

/// Reads each sighting as a run of one.
const SELECT_SIGHTINGS: &str = "SELECT key, engine, 1 AS count, at AS first_at, seq AS first_seq, at AS last_at FROM view.sightings";

/// One run for each day and engine up to the reader's horizon, in order of their start.
pub fn daily(reader: &Reader, peer: &PeerId) -> Result<Vec<EngineRun>> {
    let group = peers::group(reader, peer)?;
    let open_day = day_of(reader.horizon());
    let whole_days = "SELECT key, engine, count, first_at, first_seq, last_at FROM view.spells
                      WHERE peer IN (SELECT value FROM json_each(?1)) AND day < ?2";
    let mut runs: Vec<EngineRun> = reader.rows(whole_days, (&group, open_day))?;

    // The horizon cuts its own day short, so that day is summed here.
    let open_day_start = runs.len();
    let rest = format!(
        "{SELECT_SIGHTINGS} WHERE peer IN (SELECT value FROM json_each(?1)) AND at BETWEEN ?2 AND ?3
         ORDER BY at, seq"
    );
    for sighting in reader.rows::<EngineRun>(&rest, (&group, open_day, reader.horizon()))? {
        match runs[open_day_start..].iter_mut().find(|run| run.key == sighting.key) {
            Some(run) => run.extend(&sighting),
            None => runs.push(sighting),
        }
    }
    runs.sort_by_key(|run| (run.first_at, run.first_seq));
    Ok(runs)
}

pub fn latest(reader: &Reader, peer: &PeerId) -> Result<Option<EngineRun>> {
    let latest = format!(
        "{SELECT_SIGHTINGS} WHERE peer IN (SELECT value FROM json_each(?1)) AND at <= ?2
         ORDER BY at DESC, seq DESC LIMIT 1"
    );
    reader.row(&latest, (peers::group(reader, peer)?, reader.horizon()))
}

/// Whether this very peer's engine at that time is on record.
pub fn was_sighted_at(db: &Db, peer: &PeerId, at: Time) -> Result<bool> {
    db.exists("SELECT 1 FROM view.sightings WHERE peer = ?1 AND at = ?2", (peer, at))
}

/// The first sighting after `after` of an engine other than `engine`.
pub fn first_other(
    reader: &Reader,
    peer: &PeerId,
    engine: &str,
    after: Time,
) -> Result<Option<Time>> {
    let first = "SELECT at FROM view.sightings WHERE peer IN (SELECT value FROM json_each(?1))
                 AND at >= ?2 AND at <= ?3 AND key != ?4 ORDER BY at LIMIT 1";
    reader
        .value(first, (peers::group(reader, peer)?, after, reader.horizon(), engines::key(engine)))
}
