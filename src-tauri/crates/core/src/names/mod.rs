//! How a peer came by its names.

mod history;

pub use history::{NameAct, NameEntry, NameHistory, NameHistoryData};

use crate::drift::{Marker, MarkerKind};
use crate::kernel::prelude::*;
use crate::peers::{self, PeerBorn};
use crate::self_view::{Item, Section, Topic, quote};

/// An import found a lasting peer under a new name, which is the body. No assent was recorded.
#[derive(Serialize, Deserialize)]
pub struct NameObserved {}

impl Kind for NameObserved {
    const NAME: &str = "name.observed";
    type Body = Text;

    fn tell(entry: &Entry<Self>, _: &Reader) -> Result<Told> {
        Told::new("was seen under a new name", entry.text(|name| &name.text))
    }
}

pub struct Names;

impl Concept for Names {
    fn operations(&self) -> Vec<OperationInfo> {
        operations![NameHistory]
    }

    fn kinds(&self) -> Vec<KindInfo> {
        kinds![NameObserved]
    }

    fn fold(&self, fold: &Fold, event: &Event) -> Result<()> {
        match event.decode::<NameObserved>()? {
            Some(Entry { subject, seq, at, body: Some(name), .. }) => {
                peers::bear_name(fold, &subject, seq, at, &name.text)
            }
            _ => Ok(()),
        }
    }

    fn markers(&self, reader: &Reader, peer: &Id) -> Result<Vec<Marker>> {
        let renames =
            "SELECT at, seq, name FROM view.names WHERE peer = ?1 AND at > ?2 AND at <= ?3";
        let renames: Vec<(Time, Seq, String)> =
            reader.rows(renames, (peer, Time::MIN, reader.moment))?;
        let marker = |(at, seq, name)| Marker {
            kind: MarkerKind::Name,
            at,
            seq: Some(seq),
            label: format!("named {name}"),
        };
        Ok(renames.into_iter().map(marker).collect())
    }

    fn recall(&self, reader: &Reader, peer: &Id) -> Result<Vec<Section>> {
        let Some(name) = peers::name(reader, peer)? else { return Ok(Vec::new()) };
        let event = reader.event(name.seq)?;
        let provenance = match event.kind.as_str() {
            PeerBorn::NAME => "the name it joined under",
            _ => "as seen in Git, with no recorded assent",
        };
        let text = format!("Called {} since {}, {provenance}.", quote(&name.text), event.at.date());
        Ok(vec![Section::whole(Topic::Identity, vec![Item::new(text, name.seq)])])
    }
}
