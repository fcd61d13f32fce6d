//! What every concept is built from: operations, transactions, typed events, ids and errors.
//!
//! The kernel names no concept. It reaches them through the [`Product`] that a home is opened with.

mod app;
mod bulk;
mod call;
mod caller;
mod clock;
mod concept;
mod config;
mod db;
mod destination;
mod error;
mod event;
mod filter;
mod fold;
mod home;
mod id;
mod key;
mod locks;
mod memo;
mod migrations;
mod operation;
pub mod prelude;
mod product;
mod progress;
mod reader;
mod rebuild;
pub mod schemas;
mod secrets;
mod shared;
mod span;
mod stand_in;
pub mod text;
mod unfiltered;
mod writer;

pub(crate) use app::PATIENCE;
pub use app::{Revision, Wakeline};
pub use call::Call;
pub use caller::{Admission, Caller, Gatekeeper, Identity};
pub use clock::is_misdated;
pub use concept::Concept;
pub use config::{Config, Setting, SettingInfo};
pub(crate) use db::{Columns, from_row};
pub use db::{Db, Json};
pub(crate) use destination::Destination;
pub use error::{Code, Error, Fault, Result};
pub use event::{Decode, Draft, ERASED, Empty, Entry, Kind, KindInfo, REDACTED, Text, Tier, Told};
pub use filter::{Filter, Refs};
pub use fold::Fold;
pub(crate) use home::was_emptied;
pub use home::{HomeCreated, TRAIL_FILE};
pub use id::{ClaimId, Id, OperatorId, PeerId, RepositoryId, Subject, WakeId};
pub use key::{AccessKey, KeyScope};
pub use migrations::Migrations;
pub use operation::{
    Access, NotAuthority, Operation, OperationInfo, Receipt, Refresh, page_size, parse_request,
};
pub use product::Product;
pub use progress::Progress;
pub use reader::Reader;
pub use secrets::{EVERY_FIELD, mask_place, mask_secrets};
pub use shared::Shared;
pub use span::Span;
pub use unfiltered::Unfiltered;
pub use wakeline_trail::{Event, Head, Seq, Time};
pub use writer::Writer;

/// In a read model, the end of something that has not ended. It is later than every [`Time`].
pub const FOREVER: i64 = i64::MAX;

/// Gives an enum of unit variants its serde names in SQL and as `Display`.
macro_rules! named_variants {
    ($($enum:ty),+) => {$(
        impl std::fmt::Display for $enum {
            fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
                serde::Serialize::serialize(self, f)
            }
        }

        impl rusqlite::ToSql for $enum {
            fn to_sql(&self, assign: rusqlite::types::Assign) -> rusqlite::Result<()> {
                self.to_string().to_sql(assign)
            }
        }

        impl rusqlite::types::FromSql for $enum {
            fn column_result(value: rusqlite::types::ValueRef) -> rusqlite::types::FromSqlResult<Self> {
                let name = serde::de::value::StrDeserializer::<serde::de::value::Error>::new(value.as_str()?);
                serde::Deserialize::deserialize(name).map_err(rusqlite::types::FromSqlError::other)
            }
        }
    )+};
}
pub(crate) use named_variants;

/// The list that [`Concept::operations`] returns.
macro_rules! operations {
    ($($operation:ty),+ $(,)?) => { vec![$($crate::kernel::OperationInfo::of::<$operation>()),+] };
}
pub(crate) use operations;

/// The list that [`Concept::kinds`] returns.
macro_rules! kinds {
    ($($kind:ty),+ $(,)?) => { vec![$($crate::kernel::KindInfo::of::<$kind>()),+] };
}
pub(crate) use kinds;
