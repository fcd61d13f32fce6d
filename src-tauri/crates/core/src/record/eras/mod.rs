//! Which engine a peer ran on, and when. Eras are derived from sightings and from the operator's declarations.

mod operations;
mod runs;
mod sightings;
mod timeline;
mod unmarked;

pub use operations::{AddEra, EraList, ListEras};
pub use sightings::was_sighted_at;
pub use timeline::{Basis, Era, current_engine, list};

use crate::contract::{Contributor, Item, Section, Topic, quote};
use crate::kernel::mask_secrets;
use crate::kernel::prelude::*;
use crate::record::engines::{same_engine, unmasked_engine_name};

/// A wake said which engine it runs on, or a commit's mark was read late. The engine is the body.
#[derive(Serialize, Deserialize)]
pub struct EngineObserved {}

impl Kind for EngineObserved {
    const NAME: &str = "engine.observed";
    type Subject = PeerId;
    type Body = Text;

    fn tell(entry: &Entry<Self>, _: &Reader) -> Result<Told> {
        Told::new("runs on", entry.text(|engine| &engine.text))
    }
}

/// The operator's word on an era, which outranks sightings.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct EraDeclared {
    pub since: Time,
    pub until: Option<Time>,
    /// What the clock showed when it was declared. In older events, `recorded_at` stands for it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub declared_at: Option<Time>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Declaration {
    pub engine: String,
    pub tier: Option<String>,
    pub harness: Option<String>,
    pub capabilities: Vec<String>,
}

impl Kind for EraDeclared {
    const NAME: &str = "era.declared";
    type Subject = PeerId;
    type Body = Declaration;

    fn tell(entry: &Entry<Self>, _: &Reader) -> Result<Told> {
        Told::new(
            "had a model entered",
            format!("{} from {}", entry.text(|declared| &declared.engine), entry.refs.since.date()),
        )
    }
}

pub struct Eras;

impl Concept for Eras {
    fn operations(&self) -> Vec<OperationInfo> {
        operations![ListEras, AddEra]
    }

    fn kinds(&self) -> Vec<KindInfo> {
        kinds![EngineObserved, EraDeclared]
    }

    fn views(&self) -> &'static str {
        sightings::TABLES
    }

    fn fold(&self, fold: &Fold, event: &Event) -> Result<()> {
        sightings::fold(fold, event)?;
        unmarked::fold(fold, event)
    }

    fn forget(&self, fold: &Fold, event: &Event) -> Result<()> {
        sightings::forget(fold, event)?;
        unmarked::remove(fold, event)
    }
}

impl Contributor for Eras {
    fn self_view_sections(&self, reader: &Reader, peer: &PeerId) -> Result<Vec<Section>> {
        let eras = timeline::so_far(reader, peer)?;
        let Some((era, earlier)) = eras.split_last() else { return Ok(Vec::new()) };
        let engine = quote(&era.engine);
        let since = era.since.date();
        let mut line = match era.until {
            Some(until) => format!("Ran on {engine} from {since} to {}", until.date()),
            None => format!("On {engine} since {since}"),
        };
        let previous = earlier.last();
        if let Some(previous) = previous {
            line += &format!(", era {}, after {}", eras.len(), quote(&previous.engine));
        }
        line.push('.');
        let item = Item::new(line, era.seq).quoting(previous.map(|previous| previous.seq));
        Ok(vec![Section::whole(Topic::Identity, vec![item])])
    }
}

/// Records the engine that a wake reports. An empty one opens no era, and the present one adds no event.
pub fn observe(writer: &Writer, peer: &PeerId, model: &str) -> Result<()> {
    let Some(engine) = unmasked_engine_name(model)? else { return Ok(()) };
    if let Some(last) = timeline::so_far(writer, peer)?.last()
        && last.until.is_none()
        && same_engine(&last.engine, &mask_secrets(&engine))
    {
        return Ok(());
    }
    writer.append(Draft::new(peer, EngineObserved {}, Text { text: engine }))?;
    Ok(())
}
