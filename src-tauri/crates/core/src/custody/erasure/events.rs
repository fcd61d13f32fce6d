//! An erasure on the trail: its order, the bodies that it blanked, and its completion.

use wakeline_trail::ERASURE_KIND;

use super::mending::RULES;
use crate::kernel::Head;
use crate::kernel::prelude::*;

/// What is to go. It holds no text, and means the same in a copy of the trail.
#[derive(Clone, Serialize, Deserialize)]
pub struct ErasureOrdered {
    /// The same in every copy that the order reaches.
    pub id: String,
    pub subjects: Vec<Id>,
    /// With their hashes, since a restored trail reuses seqs.
    pub events: Vec<Head>,
    /// HMACs by which the subjects and commits are recognised if they turn up again.
    pub marks: Vec<String>,
}

impl Kind for ErasureOrdered {
    const NAME: &str = "erasure.ordered";
    type Subject = Id;
    type Body = Empty;

    fn tell(entry: &Entry<Self>, _: &Reader) -> Result<Told> {
        Told::new("ordered an erasure", entry.refs.describe())
    }
}

impl ErasureOrdered {
    pub(super) fn describe(&self) -> String {
        let mut parts: Vec<String> = self.subjects.iter().map(Id::to_string).collect();
        for event in &self.events {
            parts.push(format!("#{}", event.seq));
        }
        parts.join(", ")
    }
}

/// Accounts for the bodies that its transaction blanked. `verify` accepts no other missing body.
/// After a completion, it makes the erasure unfinished again.
#[derive(Serialize, Deserialize)]
pub struct BodiesErased {
    pub erasure: Seq,
    pub seqs: Vec<Seq>,
}

impl BodiesErased {
    pub(super) fn draft(erasure: Seq, seqs: Vec<Seq>) -> Draft {
        Draft::new(&Id::wakeline(), BodiesErased { erasure, seqs }, Empty {}).by(Id::wakeline())
    }
}

impl Kind for BodiesErased {
    const NAME: &str = ERASURE_KIND;
    type Subject = Id;
    type Body = Empty;

    fn tell(entry: &Entry<Self>, _: &Reader) -> Result<Told> {
        if entry.refs.seqs.is_empty() {
            return Told::new("reopened an erasure", format!("Ordered in #{}", entry.refs.erasure));
        }
        Told::new("erased text", format!("From {}", text::counted(entry.refs.seqs.len(), "event")))
    }
}

/// No file of the home holds the erased bytes any more.
#[derive(Serialize, Deserialize)]
pub struct ErasureCompleted {
    pub erasure: Seq,
    /// The version of the rules that found what repeats the erased text.
    #[serde(default)]
    pub rules: u32,
}

impl ErasureCompleted {
    pub(super) fn draft(erasure: Seq) -> Draft {
        let completed = ErasureCompleted { erasure, rules: RULES };
        Draft::new(&Id::wakeline(), completed, Empty {}).by(Id::wakeline())
    }
}

impl Kind for ErasureCompleted {
    const NAME: &str = "erasure.completed";
    type Subject = Id;
    type Body = Empty;

    fn tell(entry: &Entry<Self>, _: &Reader) -> Result<Told> {
        Told::new("completed an erasure", format!("Ordered in #{}", entry.refs.erasure))
    }
}
