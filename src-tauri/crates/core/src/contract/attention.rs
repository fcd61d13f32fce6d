//! An item on the list of what needs the operator.

use super::Who;
use crate::kernel::prelude::*;

/// The most urgent first, which is the order in which they are listed.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "lowercase")]
pub enum AttentionKind {
    /// An agent waits for permission. The target is the wake.
    Permission,
    /// An agent waits for an answer. The target is the wake.
    Question,
    /// An error, such as a rate limit, ended an agent's turn. The target is the wake.
    Error,
    /// A wake lapsed in mid-turn, or with work open. The target is the wake.
    Lapsed,
    /// An agent has sent nothing for a long time in mid-turn. The target is the wake.
    Silent,
    /// A source spoke against a claim, as a conflict or a failed check does. The target is the claim.
    Refuted,
    /// Two work trees change one file. The target is one of the two claims.
    Overlap,
    /// An agent has finished, and its branch can be merged. The target is the wake.
    Ready,
    /// A claim went stale. The target is the claim.
    Stale,
    /// A peer no longer holds something that the trail supports.
    Loss,
}

named_variants!(AttentionKind);

impl AttentionKind {
    /// Whether an agent gets no further until someone acts.
    pub fn blocks(self) -> bool {
        self <= AttentionKind::Silent
    }
}

#[derive(Serialize, JsonSchema)]
pub struct AttentionItem {
    pub kind: AttentionKind,
    /// The event behind it, by which it is dismissed.
    pub seq: Seq,
    pub at: Time,
    pub peer: Who,
    /// To be read after the peer's name.
    pub text: String,
    /// The agent's own words with which `text` ends: the command, the question or the error.
    pub detail: Option<String>,
    /// The id of what it is about.
    pub target: Option<String>,
}
