//! Selects events by their headers, which are public. No condition can look into a body.

use rusqlite::{Params, ToSql, params_from_iter};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Db, Event, Json, Kind, PeerId, Result, Seq, Time};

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

    /// What follows `WHERE`, and its parameters.
    fn into_sql(mut self) -> (String, impl Params) {
        let conditions = if self.conditions.is_empty() {
            "TRUE".to_owned()
        } else {
            self.conditions.join(" AND ")
        };
        let order = if self.newest_first { "DESC" } else { "ASC" };
        let limit = self.limit.map_or(-1, |limit| limit as i64);
        self.params.push(Box::new(limit));
        (format!("{conditions} ORDER BY seq {order} LIMIT ?"), params_from_iter(self.params))
    }
}

/// The refs of one event.
pub struct Refs<T> {
    pub seq: Seq,
    pub refs: T,
}

impl Db<'_> {
    pub fn seqs(&self, filter: Filter) -> Result<Vec<Seq>> {
        let (condition, params) = filter.into_sql();
        self.values(&format!("SELECT seq FROM events WHERE {condition}"), params)
    }

    /// The refs of the selected events. This is quicker than reading them whole.
    pub fn refs<T: DeserializeOwned>(&self, filter: Filter) -> Result<Vec<Refs<T>>> {
        let (condition, params) = filter.into_sql();
        let rows: Vec<(Seq, Json<T>)> =
            self.rows(&format!("SELECT seq, refs FROM events WHERE {condition}"), params)?;
        Ok(rows.into_iter().map(|(seq, Json(refs))| Refs { seq, refs }).collect())
    }

    /// The selected events that are shared and not erased, as their seqs and the JSON of their bodies.
    pub fn shared_bodies(&self, mut filter: Filter) -> Result<Vec<(Seq, String)>> {
        filter.conditions.push("tier = 'shared' AND body NOT NULL");
        let (condition, params) = filter.into_sql();
        self.rows(&format!("SELECT seq, body FROM events WHERE {condition}"), params)
    }

    pub fn is_body_erased(&self, seq: Seq) -> Result<bool> {
        self.exists("SELECT 1 FROM events WHERE seq = ?1 AND body IS NULL", [seq])
    }

    /// Whether any of these events is not shared.
    pub fn any_private(&self, seqs: &[Seq]) -> Result<bool> {
        let private =
            "SELECT 1 FROM json_each(?1) JOIN events ON seq = value WHERE tier != 'shared'";
        self.exists(private, [Json(seqs)])
    }

    pub(super) fn stored_events(&self, filter: Filter) -> Result<Vec<Event>> {
        let (condition, params) = filter.into_sql();
        Ok(self.trail.stored_events(&condition, params)?)
    }
}
