//! Queries on a concept's own tables, and the types that rows and lists are made of.

use rusqlite::types::{Assign, FromSql, FromSqlError, FromSqlResult, ToSql, ValueRef};
use rusqlite::{Params, Row};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Head, Product, Result, Seq, Time};

/// One transaction, as far as reading tables goes. It hands out no event's body.
///
/// In SQL, `view.NAME` is a read model. A concept's SQL names its own tables only.
#[derive(Clone, Copy)]
pub struct Db<'a> {
    pub(super) trail: &'a wakeline_trail::Db<'a>,
    product: &'static Product,
}

impl<'a> Db<'a> {
    pub(super) fn new(trail: &'a wakeline_trail::Db<'a>, product: &'static Product) -> Db<'a> {
        Db { trail, product }
    }

    pub fn product(&self) -> &'static Product {
        self.product
    }

    pub fn head(&self) -> Head {
        self.trail.head()
    }

    pub fn last_seq(&self) -> Seq {
        self.trail.last_seq()
    }

    pub fn hash_of(&self, seq: Seq) -> Result<Option<String>> {
        Ok(self.trail.hash_of(seq)?)
    }

    /// An HMAC under this trail's key: it recognises `parts` again without storing them.
    pub fn keyed(&self, purpose: &str, parts: &[&str]) -> String {
        self.trail.keyed(purpose, parts)
    }

    /// The time that an event appended at `now` is recorded at. It never decreases.
    pub(super) fn recording_time(&self, now: Time) -> Time {
        self.trail.recording_time(now)
    }

    /// Checks the chain from the event `first` to the head.
    pub fn verify_since(&self, first: Seq) -> Result<()> {
        Ok(self.trail.verify_since(first)?)
    }

    /// Every row, as a struct that has been through [`from_row`], or as a pair.
    pub fn rows<T>(&self, sql: &str, params: impl Params) -> Result<Vec<T>>
    where
        T: for<'r> TryFrom<&'r Row<'r>, Error = rusqlite::Error>,
    {
        Ok(self.trail.rows(sql, params)?)
    }

    /// The first row.
    pub fn row<T>(&self, sql: &str, params: impl Params) -> Result<Option<T>>
    where
        T: for<'r> TryFrom<&'r Row<'r>, Error = rusqlite::Error>,
    {
        Ok(self.trail.row(sql, params)?)
    }

    /// The first column of every row.
    pub fn values<T: FromSql>(&self, sql: &str, params: impl Params) -> Result<Vec<T>> {
        Ok(self.trail.values(sql, params)?)
    }

    /// The first column of the first row; `None` for no row or NULL.
    pub fn value<T: FromSql>(&self, sql: &str, params: impl Params) -> Result<Option<T>> {
        Ok(self.trail.value(sql, params)?)
    }

    /// The number that a query gives; 0 for no row or NULL.
    pub fn count(&self, sql: &str, params: impl Params) -> Result<i64> {
        Ok(self.trail.count(sql, params)?)
    }

    pub fn exists(&self, sql: &str, params: impl Params) -> Result<bool> {
        Ok(self.trail.exists(sql, params)?)
    }
}

/// Reads a row's columns by name. Searching for a name is slow, so it first tries the next column.
pub(crate) struct Columns<'r> {
    row: &'r Row<'r>,
    next: usize,
}

impl<'r> Columns<'r> {
    pub fn of(row: &'r Row<'r>) -> Columns<'r> {
        Columns { row, next: 0 }
    }

    pub fn get<T: FromSql>(&mut self, name: &str) -> rusqlite::Result<T> {
        let statement = self.row.as_ref();
        let index = match statement.column_name(self.next) {
            Ok(next) if next == name => self.next,
            _ => statement.column_index(name)?,
        };
        self.next = index + 1;
        self.row.get(index)
    }
}

/// Lets a struct be read from a row. Each field comes from the column of its name.
macro_rules! from_row {
    ($row:ident { $($field:ident),+ $(,)? }) => {
        impl TryFrom<&rusqlite::Row<'_>> for $row {
            type Error = rusqlite::Error;

            fn try_from(row: &rusqlite::Row) -> rusqlite::Result<$row> {
                let mut columns = $crate::kernel::Columns::of(row);
                Ok($row { $($field: columns.get(stringify!($field))?),+ })
            }
        }
    };
}
pub(crate) use from_row;

/// A column or a parameter that holds JSON. A list is matched with `IN (SELECT value FROM json_each(?N))`.
#[derive(Clone, Debug, Default)]
pub struct Json<T>(pub T);

impl<T: Serialize> ToSql for Json<T> {
    fn to_sql(&self, assign: Assign) -> rusqlite::Result<()> {
        let json = serde_json::to_string(&self.0)
            .map_err(|cause| rusqlite::Error::ToSqlConversionFailure(cause.into()))?;
        json.to_sql(assign)
    }
}

impl<T: DeserializeOwned> FromSql for Json<T> {
    fn column_result(value: ValueRef) -> FromSqlResult<Json<T>> {
        let parsed = serde_json::from_str(value.as_str()?).map_err(FromSqlError::other)?;
        Ok(Json(parsed))
    }
}

#[cfg(test)]
mod tests {
    #[derive(Debug, PartialEq)]
    struct Three {
        a: i64,
        b: i64,
        c: i64,
    }
    from_row!(Three { a, b, c });

    #[test]
    fn a_field_comes_from_its_column_in_whatever_order() {
        let connection = rusqlite::Connection::open_in_memory().unwrap();
        let read = |select| connection.query_row(select, [], |row| Three::try_from(row));
        for select in ["SELECT 1 a, 2 b, 3 c", "SELECT 3 c, 9 other, 2 b, 1 a"] {
            assert_eq!(read(select).unwrap(), Three { a: 1, b: 2, c: 3 });
        }
        assert!(read("SELECT 1 a, 2 b, 3 d").is_err());
    }
}
