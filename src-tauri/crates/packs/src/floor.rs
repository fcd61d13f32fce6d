//! The safety floor. It is code rather than a file, so no folder of packs can replace it.

use schemars::JsonSchema;
use serde::Serialize;

use crate::Pack;

/// Only what Wakeline refuses to do, whichever pack is chosen, belongs here.
const FLOOR: [(&str, &str); 7] = [
    ("one_primary", "A peer has one lease, and a write under an older fence is refused."),
    ("private_stays_private", "Only its owner's live token reads a private entry."),
    (
        "state_needs_a_source_read",
        "A claim about merging, a lane or a lifecycle is fresh only after Wakeline read its source.",
    ),
    ("allowlisted_files_only", "A model is given, and may cite, only allowlisted files."),
    ("quotes_must_resolve", "An answer with a quote that is not in its file is rejected whole."),
    ("no_stored_reasoning", "A model's reasoning is dropped before anything is stored."),
    ("operator_promotes_packs", "Only the operator can ratify or promote a pack."),
];

/// A limit on work, from the safety floor or declared by a pack.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[schemars(rename = "PackBoundary")]
pub struct Boundary {
    pub id: String,
    /// False for a boundary that the pack declares and Wakeline does not know.
    pub enforced: bool,
    /// What Wakeline does to enforce it.
    pub rule: Option<String>,
}

impl Pack {
    /// The whole floor, then whatever else this pack declares.
    pub fn boundaries(&self) -> Vec<Boundary> {
        let floor = FLOOR.iter().map(|&(id, rule)| Boundary {
            id: id.to_owned(),
            enforced: true,
            rule: Some(rule.to_owned()),
        });
        let mut boundaries: Vec<_> = floor.collect();
        for id in &self.boundary_ids {
            if boundaries.iter().all(|known| known.id != *id) {
                boundaries.push(Boundary { id: id.clone(), enforced: false, rule: None });
            }
        }
        boundaries
    }
}
