//! What nearly every file of a concept needs.

pub use clap::{Args, ValueEnum};
pub use schemars::JsonSchema;
pub use serde::{Deserialize, Serialize};

pub use super::{
    Access, Call, Code, Concept, Decode, Draft, Empty, Entry, Error, Event, FOREVER, Fold, Id,
    Kind, KindInfo, NotAuthority, Operation, OperationInfo, Reader, Result, Seq, Setting,
    SettingInfo, Span, Text, Tier, Time, Told, Writer, page_size, text,
};
pub(crate) use super::{kinds, named_variants, operations};
