//! Ids, with one type for each kind of thing, so that one cannot be passed for another.

use std::fmt;
use std::num::ParseIntError;
use std::str::FromStr;

use rusqlite::types::{Assign, FromSql, FromSqlResult, ToSql, ValueRef};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Seq;

/// An id that an event can be about.
pub trait Subject: Clone + Into<Id> {
    /// The id as an event's header holds it.
    fn from_stored(stored: String) -> Self;
}

/// Declares an id that is stored, sent and printed as its inner value.
macro_rules! id_type {
    ($(#[$doc:meta])* $name:ident($inner:ty)) => {
        $(#[$doc])*
        #[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
        #[schemars(inline, description = "")]
        pub struct $name($inner);

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
                self.0.fmt(f)
            }
        }

        impl ToSql for $name {
            fn to_sql(&self, assign: Assign) -> rusqlite::Result<()> {
                self.0.to_sql(assign)
            }
        }

        impl FromSql for $name {
            fn column_result(value: ValueRef) -> FromSqlResult<$name> {
                <$inner>::column_result(value).map($name)
            }
        }
    };
}

/// Declares an opaque id that starts with `prefix` and never changes.
macro_rules! subject_id {
    ($(#[$doc:meta])* $name:ident, $prefix:literal) => {
        id_type!($(#[$doc])* $name(String));

        impl $name {
            pub(crate) fn new(random_hex: &str) -> $name {
                $name(format!("{}{random_hex}", $prefix))
            }

            /// `id`, if it names this kind of thing.
            pub fn from_id(id: &Id) -> Option<$name> {
                if id.0.starts_with($prefix) { Some($name(id.0.clone())) } else { None }
            }

            pub fn to_id(&self) -> Id {
                Id(self.0.clone())
            }

            pub fn as_str(&self) -> &str {
                &self.0
            }
        }

        impl Subject for $name {
            fn from_stored(stored: String) -> $name {
                $name(stored)
            }
        }

        impl From<$name> for Id {
            fn from(id: $name) -> Id {
                Id(id.0)
            }
        }
    };
}

/// Declares an id that is the seq of the event which began the thing.
macro_rules! seq_id {
    ($(#[$doc:meta])* $name:ident) => {
        id_type!($(#[$doc])* #[derive(Copy)] $name(Seq));

        impl $name {
            pub fn of_event(seq: Seq) -> $name {
                $name(seq)
            }

            /// The event that began it.
            pub fn seq(self) -> Seq {
                self.0
            }
        }

        impl FromStr for $name {
            type Err = ParseIntError;

            fn from_str(typed: &str) -> Result<$name, ParseIntError> {
                typed.parse().map($name)
            }
        }
    };
}

subject_id!(
    /// A peer, through all its names and models.
    PeerId, "p_"
);
subject_id!(
    /// A person who runs the team.
    OperatorId, "o_"
);
subject_id!(
    /// A repository, in all its clones and work trees.
    RepositoryId, "r_"
);
seq_id!(
    /// One stretch of being a peer's primary.
    WakeId
);
seq_id!(
    /// A statement about the present, through all its readings.
    ClaimId
);
id_type!(
    /// Any subject or actor of an event: a peer, an operator, a repository, the team or Wakeline.
    Id(String)
);

impl Id {
    /// The subject of events that are about no one in particular.
    pub fn team() -> Id {
        Id("team".into())
    }

    /// The actor of events that Wakeline writes by itself, such as lapses.
    pub fn wakeline() -> Id {
        Id("wakeline".into())
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub(super) fn into_stored(self) -> String {
        self.0
    }
}

impl Subject for Id {
    fn from_stored(stored: String) -> Id {
        Id(stored)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_id_converts_only_to_its_own_kind() {
        let peer = PeerId::new("0a1b");
        assert_eq!(peer.as_str(), "p_0a1b");
        assert_eq!(OperatorId::from_id(&peer.to_id()), None);
        assert_eq!(RepositoryId::from_id(&peer.to_id()), None);
        assert_eq!(PeerId::from_id(&Id::team()), None);
        assert_eq!(PeerId::from_id(&peer.to_id()), Some(peer));
    }

    #[test]
    fn ids_are_sent_as_their_inner_values() {
        assert_eq!(serde_json::to_string(&RepositoryId::new("ff")).unwrap(), r#""r_ff""#);
        assert_eq!(serde_json::to_string(&WakeId::of_event(7)).unwrap(), "7");
        assert_eq!("7".parse(), Ok(ClaimId::of_event(7)));
        assert!("seven".parse::<ClaimId>().is_err());
    }
}
