use std::fmt;

use rusqlite::types::{Assign, FromSql, FromSqlResult, ToSql, ValueRef};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// An opaque id that never changes: `p_…` for a peer, `o_…` for an operator, `r_…` for a repository.
#[derive(
    Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema,
)]
#[schemars(inline)]
pub struct Id(pub(crate) String);

impl Id {
    /// The subject of events that are about no one in particular.
    pub fn team() -> Id {
        Id("team".into())
    }

    /// The actor of events that Wakeline writes by itself, such as lapses.
    pub fn wakeline() -> Id {
        Id("wakeline".into())
    }

    pub fn is_peer(&self) -> bool {
        self.0.starts_with("p_")
    }

    pub fn is_operator(&self) -> bool {
        self.0.starts_with("o_")
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for Id {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl ToSql for Id {
    fn to_sql(&self, assign: Assign) -> rusqlite::Result<()> {
        self.0.to_sql(assign)
    }
}

impl FromSql for Id {
    fn column_result(value: ValueRef) -> FromSqlResult<Id> {
        String::column_result(value).map(Id)
    }
}
