//! Selects events by their headers, which are public. No condition can look into a body.

use rusqlite::{Params, ToSql, params_from_iter};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Db, Event, Json, Kind, PeerId, Result, Seq, Tier, Time};

/// SQLite takes a negative limit for none.
const NO_LIMIT: i64 = -1;

/// Which events a query wants. They come oldest first, unless it says otherwise.
#[derive(Default)]
pub struct Filter<'a> {
    conditions: Vec<&'static str>,
    /// One for each `?` in `conditions`.
    params: Vec<Box<dyn ToSql + 'a>>,
    newest_first: bool,
    limit: Option<usize>,
}

impl<'a> Filter<'a> {
    pub fn all() -> Filter<'a> {
        Filter::default()
    }

    pub fn of<K: Kind>() -> Filter<'a> {
        Filter::all().kind(K::NAME)
    }

    pub fn among(seqs: &'a [Seq]) -> Filter<'a> {
        Filter::all().with("seq IN (SELECT value FROM json_each(?))", Json(seqs))
    }

    pub fn kind(self, kind: &'a str) -> Filter<'a> {
        self.with("kind = ?", kind)
    }

    pub fn kinds(self, kinds: &'a [&str]) -> Filter<'a> {
        self.with("kind IN (SELECT value FROM json_each(?))", Json(kinds))
    }

    pub fn except_kinds(self, kinds: &'a [&str]) -> Filter<'a> {
        self.with("kind NOT IN (SELECT value FROM json_each(?))", Json(kinds))
    }

    /// Events whose subject is one of these ids.
    pub fn about(self, subjects: &'a [impl Serialize]) -> Filter<'a> {
        self.with("subject IN (SELECT value FROM json_each(?))", Json(subjects))
    }

    /// Events whose actor is one of these ids.
    pub fn by(self, actors: &'a [impl Serialize]) -> Filter<'a> {
        self.with("actor IN (SELECT value FROM json_each(?))", Json(actors))
    }

    pub fn after(self, seq: Seq) -> Filter<'a> {
        self.with("seq > ?", seq)
    }

    pub fn before(self, seq: Seq) -> Filter<'a> {
        self.with("seq < ?", seq)
    }

    pub fn happened_by(self, moment: Time) -> Filter<'a> {
        // The half covers the rounding of a time that is stored as text.
        self.with("unixepoch(at, 'subsec') * 1000 < ? + 0.5", moment)
    }

    /// Shared events, and the private ones of `viewer`.
    pub fn readable_by(self, viewer: Option<&'a PeerId>) -> Filter<'a> {
        self.with("(tier = 'shared' OR subject = ?)", viewer)
    }

    pub fn private(mut self) -> Filter<'a> {
        self.conditions.push("tier != 'shared'");
        self
    }

    /// Events whose body is neither empty nor erased.
    pub fn with_text(mut self) -> Filter<'a> {
        self.conditions.push("body != '{}'");
        self
    }

    pub fn newest_first(self) -> Filter<'a> {
        Filter { newest_first: true, ..self }
    }

    pub fn limit(self, limit: usize) -> Filter<'a> {
        Filter { limit: Some(limit), ..self }
    }

    fn with(mut self, condition: &'static str, param: impl ToSql + 'a) -> Filter<'a> {
        self.conditions.push(condition);
        self.params.push(Box::new(param));
        self
    }

    fn into_clause(mut self) -> Clause<impl Params> {
        let conditions = if self.conditions.is_empty() {
            "TRUE".to_owned()
        } else {
            self.conditions.join(" AND ")
        };
        let order = if self.newest_first { "DESC" } else { "ASC" };
        let limit = match self.limit {
            Some(limit) => limit as i64,
            None => NO_LIMIT,
        };
        self.params.push(Box::new(limit));
        let sql = format!("{conditions} ORDER BY seq {order} LIMIT ?");
        Clause { sql, params: params_from_iter(self.params) }
    }
}

/// What follows `WHERE`, and its parameters.
struct Clause<P> {
    sql: String,
    params: P,
}

/// The refs of one event.
pub struct Refs<T> {
    pub seq: Seq,
    pub refs: T,
}

impl Db<'_> {
    pub fn seqs(&self, filter: Filter) -> Result<Vec<Seq>> {
        let Clause { sql, params } = filter.into_clause();
        self.values(&format!("SELECT seq FROM events WHERE {sql}"), params)
    }

    /// The refs of the selected events. This is quicker than reading them whole.
    pub fn refs<T: DeserializeOwned>(&self, filter: Filter) -> Result<Vec<Refs<T>>> {
        let Clause { sql, params } = filter.into_clause();
        let rows: Vec<(Seq, Json<T>)> =
            self.rows(&format!("SELECT seq, refs FROM events WHERE {sql}"), params)?;
        Ok(rows.into_iter().map(|(seq, Json(refs))| Refs { seq, refs }).collect())
    }

    /// The selected events that are shared and not erased, as their seqs and the JSON of their bodies.
    pub fn shared_bodies(&self, mut filter: Filter) -> Result<Vec<(Seq, String)>> {
        filter.conditions.push("tier = 'shared' AND body NOT NULL");
        let Clause { sql, params } = filter.into_clause();
        self.rows(&format!("SELECT seq, body FROM events WHERE {sql}"), params)
    }

    pub fn is_body_erased(&self, seq: Seq) -> Result<bool> {
        self.exists("SELECT 1 FROM events WHERE seq = ?1 AND body IS NULL", [seq])
    }

    /// The tier of a text that repeats these events.
    pub fn strictest_tier(&self, seqs: &[Seq]) -> Result<Tier> {
        let tiers = "SELECT DISTINCT tier FROM json_each(?1) JOIN events ON seq = value";
        let names: Vec<String> = self.values(tiers, [Json(seqs)])?;
        Ok(names.iter().map(|name| Tier::named(name)).max().unwrap_or(Tier::Shared))
    }

    pub(super) fn stored_events(&self, filter: Filter) -> Result<Vec<Event>> {
        let Clause { sql, params } = filter.into_clause();
        Ok(self.trail.stored_events(&sql, params)?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Events 2 and 3 are private, to different peers. The body of 3 is erased, and that of 1 empty.
    const EVENTS: &str = r#"
        CREATE TABLE events (seq, kind, subject, actor, tier, at, body);
        INSERT INTO events (seq, kind, subject, actor, tier, at, body) VALUES
            (1, 'born', 'p_a', 'o_x', 'shared', '2026-02-03T14:00:00Z', '{}'),
            (2, 'note', 'p_a', 'p_a', 'private', '2026-02-03T14:00:00.001Z', '{"text":"a"}'),
            (3, 'note', 'p_b', 'p_b', 'private', '2026-02-03T14:00:00.002Z', NULL),
            (4, 'deed', 'p_b', 'o_x', 'shared', '2026-02-03T15:00:00Z', '{"text":"b"}');
    "#;

    fn select(filter: Filter) -> Vec<Seq> {
        let connection = rusqlite::Connection::open_in_memory().unwrap();
        connection.execute_batch(EVENTS).unwrap();
        let Clause { sql, params } = filter.into_clause();
        let mut statement =
            connection.prepare(&format!("SELECT seq FROM events WHERE {sql}")).unwrap();
        let rows = statement.query_map(params, |row| row.get(0)).unwrap();
        rows.map(|seq| seq.unwrap()).collect()
    }

    #[test]
    fn conditions_combine_before_the_order_and_the_limit() {
        assert_eq!(select(Filter::all()), [1, 2, 3, 4]);
        assert_eq!(select(Filter::all().after(1).before(4)), [2, 3]);
        assert_eq!(select(Filter::all().kinds(&["note", "deed"]).about(&["p_b"])), [3, 4]);
        assert_eq!(select(Filter::all().by(&["o_x"]).newest_first().limit(1)), [4]);
        assert_eq!(select(Filter::among(&[4, 2])), [2, 4]);
        assert_eq!(select(Filter::all().with_text()), [2, 4]);
    }

    #[test]
    fn a_private_event_is_readable_by_its_subject_alone() {
        let peer = PeerId::new("a");
        assert_eq!(select(Filter::all().readable_by(Some(&peer))), [1, 2, 4]);
        assert_eq!(select(Filter::all().readable_by(None)), [1, 4]);
        assert_eq!(select(Filter::all().private()), [2, 3]);
    }

    #[test]
    fn a_moment_counts_to_the_millisecond() {
        let moment = "2026-02-03T14:00:00.001Z".parse().unwrap();
        assert_eq!(select(Filter::all().happened_by(moment)), [1, 2]);
    }

    #[test]
    fn a_value_is_never_read_as_sql() {
        assert!(select(Filter::all().kind("' OR TRUE --")).is_empty());
    }
}
