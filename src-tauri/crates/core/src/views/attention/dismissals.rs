//! Taking items off the list, and putting them back. Neither changes anything but the list.

use crate::kernel::prelude::*;

#[derive(Serialize, Deserialize)]
pub struct Acknowledged {
    pub seqs: Vec<Seq>,
}

impl Kind for Acknowledged {
    const NAME: &str = "attention.acknowledged";
    type Subject = Id;
    type Body = Empty;

    fn tell(entry: &Entry<Self>, _: &Reader) -> Result<Told> {
        Told::new("dismissed", text::counted(entry.refs.seqs.len(), "item"))
    }
}

#[derive(Serialize, Deserialize)]
pub struct Restored {
    pub seqs: Vec<Seq>,
}

impl Kind for Restored {
    const NAME: &str = "attention.restored";
    type Subject = Id;
    type Body = Empty;

    fn tell(entry: &Entry<Self>, _: &Reader) -> Result<Told> {
        Told::new("brought back", text::counted(entry.refs.seqs.len(), "dismissed item"))
    }
}

pub(super) const TABLES: &str = "
    CREATE TABLE view.dismissals (
        item INTEGER, seq INTEGER, at INTEGER NOT NULL, is_dismissed INTEGER NOT NULL, PRIMARY KEY (item, seq)
    ) WITHOUT ROWID;
";

pub(super) fn fold(fold: &Fold, event: &Event) -> Result<()> {
    let items = if let Some(acknowledged) = event.decode::<Acknowledged>()? {
        acknowledged.refs.seqs
    } else if let Some(restored) = event.decode::<Restored>()? {
        restored.refs.seqs
    } else {
        return Ok(());
    };
    let insert = "INSERT OR IGNORE INTO view.dismissals (item, seq, at, is_dismissed) VALUES (?1, ?2, ?3, ?4)";
    for item in items {
        fold.execute(insert, (item, event.seq, event.at, event.is::<Acknowledged>()))?;
    }
    Ok(())
}

pub(super) fn is_dismissed(reader: &Reader, item: Seq) -> Result<bool> {
    let latest = "SELECT is_dismissed FROM view.dismissals WHERE item = ?1 AND at <= ?2
                  ORDER BY seq DESC LIMIT 1";
    Ok(reader.value(latest, (item, reader.moment))?.unwrap_or(false))
}
