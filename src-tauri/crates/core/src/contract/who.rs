//! How the one that an item is about is displayed.

use crate::kernel::prelude::*;

/// A peer, an operator, a repository or Wakeline itself, as it is displayed.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[schemars(rename = "Who")]
pub struct Who<I = PeerId> {
    pub id: I,
    pub name: String,
    /// Only a peer has one.
    pub handle: Option<String>,
}
