//! An item on the list of what needs the operator's look.

use super::Who;
use crate::kernel::prelude::*;

/// In the order in which they are listed.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "lowercase")]
pub enum AttentionKind {
    /// A wake lapsed with work open. The target is the wake.
    Lapsed,
    /// Two work trees change one file. The target is one of the two claims.
    Overlap,
    /// A source spoke against a claim, as a conflict or a failed check does. The target is the claim.
    Refuted,
    /// A claim went stale. The target is the claim.
    Stale,
    /// A peer no longer holds something that the trail supports.
    Loss,
}

named_variants!(AttentionKind);

#[derive(Serialize, JsonSchema)]
pub struct AttentionItem {
    pub kind: AttentionKind,
    /// The event behind it, by which it is acknowledged.
    pub seq: Seq,
    pub at: Time,
    pub peer: Who,
    /// To be read after the peer's name.
    pub text: String,
    /// The id of what it is about.
    pub target: Option<String>,
}
