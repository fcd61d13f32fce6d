//! The review queue. Each concept offers its open items, and a resolution takes one off the list.

mod operations;

pub use operations::{ListReview, Resolution, Resolve, ReviewList};

use crate::contract::ReviewKind;
use crate::kernel::prelude::*;

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema, ValueEnum,
)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    /// It was looked at, and needs nothing more
    #[default]
    Noted,
    /// A loss or an unclassified divergence is the peer changing, and shows on its timeline
    Growth,
    /// It is mistaken
    Dismissed,
}
named_variants!(Verdict);

/// The subject is the peer that the item was about. The body is the reason, which may be empty.
#[derive(Serialize, Deserialize)]
pub struct ReviewResolved {
    pub item: String,
    pub kind: ReviewKind,
    pub verdict: Verdict,
}

impl Kind for ReviewResolved {
    const NAME: &str = "review.resolved";
    const ACTORS_WORDS: bool = true;
    type Subject = PeerId;
    type Body = Text;

    fn tell(entry: &Entry<Self>, _: &Reader) -> Result<Told> {
        let ReviewResolved { kind, verdict, .. } = entry.refs;
        let reason = entry.text(|reason| &reason.text);
        Told::new(
            "had a review item resolved",
            format!("{kind}: {verdict}{}{reason}", if reason.is_empty() { "" } else { ". " }),
        )
    }
}

pub struct Reviews;

impl Concept for Reviews {
    fn operations(&self) -> Vec<OperationInfo> {
        operations![ListReview, Resolve]
    }

    fn kinds(&self) -> Vec<KindInfo> {
        kinds![ReviewResolved]
    }

    fn views(&self) -> &'static str {
        "CREATE TABLE view.resolutions (
             item TEXT PRIMARY KEY, seq INTEGER NOT NULL, at INTEGER NOT NULL, verdict TEXT NOT NULL
         ) WITHOUT ROWID;"
    }

    fn fold(&self, fold: &Fold, event: &Event) -> Result<()> {
        if let Some(Entry { seq, at, refs, .. }) = event.decode::<ReviewResolved>()? {
            fold.execute(
                "INSERT INTO view.resolutions (item, seq, at, verdict) VALUES (?1, ?2, ?3, ?4)",
                (refs.item, seq, at, refs.verdict),
            )?;
        }
        Ok(())
    }
}

/// The event that had resolved an item by the reader's moment.
pub fn resolution(reader: &Reader, item: &str) -> Result<Option<Seq>> {
    reader.value(
        "SELECT seq FROM view.resolutions WHERE item = ?1 AND at <= ?2",
        (item, reader.moment),
    )
}
