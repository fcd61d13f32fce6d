//! Dropped work: a deed whose commit no branch leads to any more. It was done, so it still counts.

use crate::kernel::prelude::*;

/// No branch, tag or work tree leads to these deeds' commits any more.
#[derive(Serialize, Deserialize)]
pub struct DeedsDropped {
    pub deeds: Vec<Seq>,
}

impl Kind for DeedsDropped {
    const NAME: &str = "deeds.dropped";
    type Subject = PeerId;
    type Body = Empty;

    fn tell(entry: &Entry<Self>, _: &Reader) -> Result<Told> {
        let deeds = text::counted(entry.refs.deeds.len(), "commit");
        Told::new("had work dropped", format!("{deeds} no longer on any branch"))
    }
}

/// The work of these dropped deeds is in use again.
#[derive(Serialize, Deserialize)]
pub struct DeedsRestored {
    pub deeds: Vec<Seq>,
}

impl Kind for DeedsRestored {
    const NAME: &str = "deeds.restored";
    type Subject = PeerId;
    type Body = Empty;

    fn tell(entry: &Entry<Self>, _: &Reader) -> Result<Told> {
        let deeds = text::counted(entry.refs.deeds.len(), "commit");
        Told::new("had work restored", format!("{deeds} on a branch again"))
    }
}

pub fn fold(fold: &Fold, event: &Event) -> Result<()> {
    let deeds = if let Some(dropped) = event.decode::<DeedsDropped>()? {
        dropped.refs.deeds
    } else if let Some(restored) = event.decode::<DeedsRestored>()? {
        restored.refs.deeds
    } else {
        return Ok(());
    };
    for deed in deeds {
        fold.execute(
            "INSERT INTO view.drops (deed, seq, at, is_dropped) VALUES (?1, ?2, ?3, ?4)",
            (deed, event.seq, event.at, event.is::<DeedsDropped>()),
        )?;
    }
    Ok(())
}

/// When Wakeline found that no branch leads to a deed's commit.
#[derive(Serialize, JsonSchema)]
pub struct Dropped {
    pub seq: Seq,
    pub at: Time,
}
from_row!(Dropped { seq, at });

/// None for a deed whose work is in use at the reader's moment.
pub fn dropped(reader: &Reader, deed: Seq) -> Result<Option<Dropped>> {
    let latest = "SELECT seq, at FROM (
        SELECT seq, at, is_dropped FROM view.drops WHERE deed = ?1 AND at <= ?2 ORDER BY seq DESC LIMIT 1
    ) WHERE is_dropped";
    reader.row(latest, (deed, reader.moment))
}
