//! A moment on a peer's timeline.

use crate::kernel::prelude::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum MarkerKind {
    Name,
    Habit,
    Lane,
    Growth,
}

/// A moment worth pointing at on the timeline.
#[derive(Serialize, JsonSchema)]
pub struct Marker {
    pub kind: MarkerKind,
    pub at: Time,
    pub label: String,
    pub seq: Option<Seq>,
}
