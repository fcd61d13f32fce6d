//! Evidence of a peer's engine, and its sum for each UTC day.

use super::{EngineObserved, EraDeclared};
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
";

/// Sightings of one engine, taken together.
#[derive(Clone)]
pub struct Spell {
    pub key: String,
    /// Its latest spelling.
    pub engine: String,
    pub count: i64,
    pub first_at: Time,
    pub first_seq: Seq,
    pub last_at: Time,
}

impl Spell {
    /// Takes in later sightings of the same engine.
    pub fn extend(&mut self, later: &Spell) {
        self.count += later.count;
        if later.last_at >= self.last_at {
            (self.last_at, self.engine) = (later.last_at, later.engine.clone());
        }
    }
}

fn day_of(at: Time) -> i64 {
    at.millis() - at.millis().rem_euclid(DAY)
}

fn sighted(event: &Event) -> Result<Option<String>> {
    Ok(match event.kind.as_str() {
        EngineObserved::NAME => event.entry::<EngineObserved>()?.body.map(|engine| engine.text),
        // Most records name no engine, and this spares reading them again.
        _ if !event.body.as_ref().is_some_and(|body| body.contains("\"engine\":")) => None,
        DeedCommitted::NAME => {
            event.entry::<DeedCommitted>()?.body.and_then(|committed| committed.engine)
        }
        RecordAdded::NAME if Tier::of(event) == Tier::Shared => {
            event.entry::<RecordAdded>()?.body.and_then(|body| body.engine)
        }
        _ => None,
    })
}

pub fn fold(fold: &Fold, event: &Event) -> Result<()> {
    if let Some(engine) = sighted(event)? {
        let sighting = (event.at, event.seq, engines::key(&engine), engine);
        let (at, seq, key, engine) = &sighting;
        let row = (&event.subject, at, seq, key, engine);
        fold.execute(
            "INSERT INTO view.sightings (peer, at, seq, key, engine) VALUES (?1, ?2, ?3, ?4, ?5)",
            row,
        )?;
        add_to_spell(fold, &event.subject, sighting)?;
    } else if let Some(Entry { subject, seq, refs, .. }) = event.decode::<EraDeclared>()? {
        fold.execute(
            "INSERT INTO view.declared_eras (peer, seq) VALUES (?1, ?2)",
            (&subject, seq),
        )?;
        peers::was_present(fold, &subject, refs.since)?;
    }
    Ok(())
}

fn add_to_spell(
    fold: &Fold,
    peer: &str,
    (at, seq, key, engine): (Time, Seq, String, String),
) -> Result<()> {
    fold.execute(
        "INSERT INTO view.spells (peer, day, key, count, first_at, first_seq, last_at, engine) VALUES (?1, ?2, ?3, 1, ?4, ?5, ?4, ?6) ON CONFLICT DO UPDATE SET count = count + 1,
             first_seq = iif(?4 < first_at, ?5, first_seq), first_at = min(first_at, ?4),
             engine = iif(?4 >= last_at, ?6, engine), last_at = max(last_at, ?4)",
        (peer, day_of(at), key, at, seq, engine),
    )?;
    Ok(())
}

pub fn forget(fold: &Fold, event: &Event) -> Result<()> {
    let (peer, day) = (&event.subject, day_of(event.at));
    if fold.execute(
        "DELETE FROM view.sightings WHERE (peer, at, seq) = (?1, ?2, ?3)",
        (peer, event.at, event.seq),
    )? > 0
    {
        fold.execute("DELETE FROM view.spells WHERE peer = ?1 AND day = ?2", (peer, day))?;
        let rest = "SELECT at, seq, key, engine FROM view.sightings WHERE peer = ?1 AND at >= ?2 AND at < ?3 ORDER BY seq";
        for sighting in fold.rows(rest, (peer, day, day + DAY))? {
            add_to_spell(fold, peer, sighting)?;
        }
    }
    Ok(())
}

fn select(reader: &Reader, sql: &str, params: impl rusqlite::Params) -> Result<Vec<Spell>> {
    let spell = |(key, engine, count, first_at, first_seq, last_at)| Spell {
        key,
        engine,
        count,
        first_at,
        first_seq,
        last_at,
    };
    Ok(reader.rows(sql, params)?.into_iter().map(spell).collect())
}

const AS_SPELL: &str = "SELECT key, engine, 1, at, seq, at FROM view.sightings";

/// One spell for each day and engine up to the reader's moment, in order of their start.
pub fn daily(reader: &Reader, peer: &PeerId) -> Result<Vec<Spell>> {
    let open_day = day_of(reader.moment);
    let whole_days = "SELECT key, engine, count, first_at, first_seq, last_at FROM view.spells WHERE peer IN (SELECT value FROM json_each(?1)) AND day < ?2";
    let mut spells = select(reader, whole_days, (peers::group(reader, peer)?, open_day))?;
    let earlier = spells.len();
    let rest = format!(
        "{AS_SPELL} WHERE peer IN (SELECT value FROM json_each(?1)) AND at BETWEEN ?2 AND ?3 ORDER BY at, seq"
    );
    for sighting in select(reader, &rest, (peers::group(reader, peer)?, open_day, reader.moment))? {
        match spells[earlier..].iter_mut().find(|spell| spell.key == sighting.key) {
            Some(spell) => spell.extend(&sighting),
            None => spells.push(sighting),
        }
    }
    spells.sort_by_key(|spell| (spell.first_at, spell.first_seq));
    Ok(spells)
}

pub fn latest(reader: &Reader, peer: &PeerId) -> Result<Option<Spell>> {
    let latest = format!(
        "{AS_SPELL} WHERE peer IN (SELECT value FROM json_each(?1)) AND at <= ?2 ORDER BY at DESC, seq DESC LIMIT 1"
    );
    Ok(select(reader, &latest, (peers::group(reader, peer)?, reader.moment))?.pop())
}

/// The first sighting after `after` of an engine other than `engine`.
pub fn first_other(
    reader: &Reader,
    peer: &PeerId,
    engine: &str,
    after: Time,
) -> Result<Option<Time>> {
    let first = "SELECT at FROM view.sightings WHERE peer IN (SELECT value FROM json_each(?1)) AND at >= ?2 AND at <= ?3 AND key != ?4 ORDER BY at LIMIT 1";
    reader.value(first, (peers::group(reader, peer)?, after, reader.moment, engines::key(engine)))
}
