//! One transaction on a trail: appends events to the chain, and runs queries.

use std::cell::Cell;

use rusqlite::types::FromSql;
use rusqlite::{
    CachedStatement, Connection, OptionalExtension, Params, Row, Transaction, TransactionBehavior,
    params,
};

use crate::chain::{self, Digest, Link};
use crate::{Event, Head, NewEvent, Result, Seq, Time, format, views};

/// The end of the chain. It is stored apart from the events, so that a removed last event shows as a gap.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Tip {
    pub seq: Seq,
    pub hash: Digest,
    recorded_at: Time,
}

/// The one row of the table `state`.
struct State {
    secret: Vec<u8>,
    tip: Tip,
    generation: i64,
    fold_version: u32,
}

impl State {
    const SELECT: &str =
        "SELECT secret, head_seq, head_hash, recorded_at, generation, fold_version FROM state";

    fn from_row(row: &Row) -> rusqlite::Result<State> {
        Ok(State {
            secret: row.get(0)?,
            tip: Tip { seq: row.get(1)?, hash: row.get(2)?, recorded_at: row.get(3)? },
            generation: row.get(4)?,
            fold_version: row.get(5)?,
        })
    }
}

const INSERT_EVENT: &str = "
    INSERT INTO events (seq, kind, version, subject, actor, tier, at, recorded_at, refs, digest, salt, body, hash)
    VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13)";

/// One transaction. Dropping it rolls back.
///
/// In SQL, `view.NAME` stands for a read model's table or index in the current generation.
pub struct Db<'c> {
    transaction: Transaction<'c>,
    secret: Vec<u8>,
    stored_tip: Tip,
    pub(crate) tip: Cell<Tip>,
    pub(crate) generation: Cell<i64>,
    fold_version: u32,
}

impl<'c> Db<'c> {
    pub(crate) fn begin(
        connection: &'c Connection,
        behavior: TransactionBehavior,
    ) -> Result<Db<'c>> {
        let transaction = Transaction::new_unchecked(connection, behavior)?;
        // Checked each time, because a long-running process can outlive an upgrade.
        let version =
            transaction.prepare_cached("PRAGMA user_version")?.query_row([], |row| row.get(0))?;
        format::supported(version)?;
        let State { secret, tip, generation, fold_version } =
            transaction.prepare_cached(State::SELECT)?.query_row([], State::from_row)?;
        Ok(Db {
            transaction,
            secret,
            stored_tip: tip,
            tip: tip.into(),
            generation: Cell::new(generation),
            fold_version,
        })
    }

    pub fn commit(self) -> Result<()> {
        let tip = self.tip.get();
        if tip != self.stored_tip {
            self.execute(
                "UPDATE state SET head_seq = ?1, head_hash = ?2, recorded_at = ?3",
                (tip.seq, tip.hash, tip.recorded_at),
            )?;
        }
        Ok(self.transaction.commit()?)
    }

    pub fn head(&self) -> Head {
        let tip = self.tip.get();
        Head { seq: tip.seq, hash: hex::encode(tip.hash) }
    }

    pub(crate) fn is_in_memory(&self) -> bool {
        self.transaction.path() == Some("")
    }

    pub fn last_seq(&self) -> Seq {
        self.tip.get().seq
    }

    pub fn hash_of(&self, seq: Seq) -> Result<Option<String>> {
        self.value("SELECT lower(hex(hash)) FROM events WHERE seq = ?1", [seq])
    }

    /// The version of the rules that filled the read models; 0 before the first fill.
    pub fn fold_version(&self) -> u32 {
        self.fold_version
    }

    /// An HMAC under this trail's key: it recognises `parts` again without storing them.
    pub fn keyed(&self, purpose: &str, parts: &[&str]) -> String {
        chain::keyed(&self.secret, purpose, parts)
    }

    /// The time that an event appended at `now` is recorded at. It never decreases.
    pub fn recording_time(&self, now: Time) -> Time {
        now.max(self.tip.get().recorded_at)
    }

    pub fn append(&self, new: NewEvent, now: Time) -> Result<Event> {
        let previous = self.tip.get();
        let recorded_at = self.recording_time(now);
        let at = new.at.unwrap_or(now);
        let link = Link {
            seq: previous.seq + 1,
            kind: new.kind,
            version: new.version,
            subject: &new.subject,
            actor: &new.actor,
            tier: new.tier,
            at: &at.to_string(),
            recorded_at: &recorded_at.to_string(),
            refs: &new.refs,
            digest: &chain::body_digest(&new.salt, new.body.as_bytes()),
            salt: Some(&new.salt),
            body: Some(&new.body),
            hash: &[],
        };
        let seq = link.seq;
        let hash = link.hash_after(&previous.hash);
        self.execute(
            INSERT_EVENT,
            params![
                seq,
                link.kind,
                link.version,
                link.subject,
                link.actor,
                link.tier,
                link.at,
                link.recorded_at,
                link.refs,
                link.digest,
                link.salt,
                link.body,
                hash
            ],
        )?;
        self.tip.set(Tip { seq, hash, recorded_at });
        Ok(Event {
            seq,
            kind: new.kind.to_owned(),
            version: new.version,
            subject: new.subject,
            actor: new.actor,
            tier: new.tier.to_owned(),
            at,
            recorded_at,
            refs: new.refs,
            body: Some(new.body),
        })
    }

    /// Removes a body with its salt. The same transaction must append an erasure event that lists `seq`.
    pub fn blank(&self, seq: Seq) -> Result<()> {
        self.execute("UPDATE events SET body = NULL, salt = NULL WHERE seq = ?1", [seq])?;
        Ok(())
    }

    /// An event with its body, whoever may see it.
    pub fn stored_event(&self, seq: Seq) -> Result<Option<Event>> {
        Ok(self.stored_events("seq = ?1", [seq])?.pop())
    }

    /// The events that an SQL condition selects, with their bodies, whoever may see them.
    pub fn stored_events(&self, condition: &str, params: impl Params) -> Result<Vec<Event>> {
        let mut statement =
            self.prepare(&format!("SELECT {} FROM events WHERE {condition}", Event::COLUMNS))?;
        collect(statement.query_map(params, Event::from_row)?)
    }

    pub(crate) fn prepare(&self, sql: &str) -> Result<CachedStatement<'_>> {
        Ok(self.transaction.prepare_cached(&views::in_generation(sql, self.generation.get()))?)
    }

    pub fn has_table(&self, name: &str) -> Result<bool> {
        Ok(self.transaction.table_exists(None, name)?)
    }

    /// Runs one statement and counts the rows that it changed.
    pub fn execute(&self, sql: &str, params: impl Params) -> Result<usize> {
        Ok(self.prepare(sql)?.execute(params)?)
    }

    pub fn execute_batch(&self, sql: &str) -> Result<()> {
        Ok(self.transaction.execute_batch(&views::in_generation(sql, self.generation.get()))?)
    }

    /// Every row.
    pub fn rows<T>(&self, sql: &str, params: impl Params) -> Result<Vec<T>>
    where
        T: for<'r> TryFrom<&'r Row<'r>, Error = rusqlite::Error>,
    {
        let mut statement = self.prepare(sql)?;
        collect(statement.query_map(params, |row| row.try_into())?)
    }

    /// The first row.
    pub fn row<T>(&self, sql: &str, params: impl Params) -> Result<Option<T>>
    where
        T: for<'r> TryFrom<&'r Row<'r>, Error = rusqlite::Error>,
    {
        Ok(self.prepare(sql)?.query_row(params, |row| row.try_into()).optional()?)
    }

    /// The first column of every row.
    pub fn values<T: FromSql>(&self, sql: &str, params: impl Params) -> Result<Vec<T>> {
        let mut statement = self.prepare(sql)?;
        collect(statement.query_map(params, |row| row.get(0))?)
    }

    /// The first column of the first row; `None` for no row or NULL.
    pub fn value<T: FromSql>(&self, sql: &str, params: impl Params) -> Result<Option<T>> {
        Ok(self.prepare(sql)?.query_row(params, |row| row.get(0)).optional()?.flatten())
    }

    /// The number that a query gives; 0 for no row or NULL.
    pub fn count(&self, sql: &str, params: impl Params) -> Result<i64> {
        Ok(self.value(sql, params)?.unwrap_or_default())
    }

    pub fn exists(&self, sql: &str, params: impl Params) -> Result<bool> {
        Ok(self.prepare(sql)?.exists(params)?)
    }
}

fn collect<T>(rows: impl Iterator<Item = rusqlite::Result<T>>) -> Result<Vec<T>> {
    let mut all = Vec::new();
    for row in rows {
        all.push(row?);
    }
    Ok(all)
}
