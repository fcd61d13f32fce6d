//! An item in the review queue.

use super::Who;
use crate::kernel::prelude::*;

/// In the order in which they are listed.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    JsonSchema,
    ValueEnum,
)]
#[serde(rename_all = "lowercase")]
pub enum ReviewKind {
    /// The trail supports something that a peer no longer holds
    Loss,
    /// A peer holds something new or contrary, with no evidence
    Unclassified,
    /// A peer may be drifting toward the self that it is shown
    Probe,
    /// A sketched name waits for its bearer. The id is the round
    Name,
    /// Two peers may be the same one
    Link,
    /// A commit may be a peer's work. The id is the suggestion
    Credit,
}
named_variants!(ReviewKind);

/// Something for a human or another peer to judge.
#[derive(Serialize, JsonSchema)]
pub struct ReviewItem {
    /// What `review resolve` takes. It stays the same for as long as the item is open.
    pub id: String,
    pub kind: ReviewKind,
    pub peer: Who,
    /// A second peer that it concerns.
    pub other: Option<Who>,
    pub at: Time,
    /// The thing itself, such as a commitment or a name.
    pub text: String,
    /// Why it is listed.
    pub detail: String,
    /// The events behind it.
    pub evidence: Vec<Seq>,
}
