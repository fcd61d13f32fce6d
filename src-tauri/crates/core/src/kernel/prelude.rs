//! What nearly every file of a concept needs.

pub use clap::{Args, ValueEnum};
pub use schemars::JsonSchema;
pub use serde::{Deserialize, Serialize};

pub use super::{
    Access, Call, ClaimId, Code, Concept, Db, Decode, Draft, Empty, Entry, Error, Event, FOREVER,
    Filter, Fold, Id, Json, Kind, KindInfo, Migrations, NotAuthority, Operation, OperationInfo,
    OperatorId, PeerId, Reader, Refresh, RepositoryId, Result, Seq, Setting, SettingInfo, Span,
    Text, Tier, Time, Told, Unfiltered, WakeId, Writer, page_size, text,
};
pub(crate) use super::{from_row, kinds, named_variants, operations};
