//! The journal of what each peer was shown of itself.

mod operations;

pub use operations::{Boot, BootList, ListBoots};

use crate::kernel::prelude::*;

pub struct Boots;

impl Concept for Boots {
    fn operations(&self) -> Vec<OperationInfo> {
        operations![ListBoots]
    }

    fn kinds(&self) -> Vec<KindInfo> {
        kinds![SelfDelivered]
    }

    fn views(&self) -> &'static str {
        "CREATE TABLE view.boots (peer TEXT, at INTEGER, seq INTEGER, PRIMARY KEY (peer, at, seq)) WITHOUT ROWID;"
    }

    fn fold(&self, fold: &Fold, event: &Event) -> Result<()> {
        if event.is::<SelfDelivered>() {
            fold.execute(
                "INSERT INTO view.boots (peer, at, seq) VALUES (?1, ?2, ?3)",
                (&event.subject, event.at, event.seq),
            )?;
        }
        Ok(())
    }
}

/// Which pictures of a peer a self-view held.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Shown {
    /// The directions that it mostly works in.
    pub lanes: bool,
    /// Its habits or self-descriptions.
    pub words: bool,
}

/// The body is the text. It has the strictest tier of what it repeats.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct SelfDelivered {
    pub watermark: Seq,
    pub fold_version: u32,
    pub tokens: usize,
    /// The events whose text it may repeat.
    pub cites: Vec<Seq>,
    /// None from a version that did not say.
    pub shown: Option<Shown>,
}

impl Kind for SelfDelivered {
    const NAME: &str = "self.delivered";
    const QUOTES: bool = true;
    type Subject = PeerId;
    type Body = Text;

    fn tell(entry: &Entry<Self>, _: &Reader) -> Result<Told> {
        Told::new("booted", format!("Self-view of {}", text::counted(entry.refs.tokens, "token")))
    }
}
