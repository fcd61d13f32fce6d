//! Imported commits that name no engine. After enough of them in a row, the last mark says nothing
//! about the present.

use super::sightings::names_engine;
use crate::kernel::prelude::*;
use crate::record::deeds::{self, DeedCommitted, DeedSuperseded};
use crate::team::peers;

/// Tools leave their mark out now and then, but seldom this often in a row.
const ENDS_AN_ERA: usize = 20;

/// A commit that was made in a run does not count, since the run itself says its engine.
pub fn fold(fold: &Fold, event: &Event) -> Result<()> {
    if event.is::<DeedCommitted>()
        && event.body.is_some()
        && !names_engine(event)
        && let Ok(refs) = serde_json::from_str::<DeedCommitted>(&event.refs)
        && refs.wake.is_none()
        && !refs.in_run
        // Only the author's deed can bear a mark.
        && deeds::of_commit(fold, &refs.commit)?.first() == Some(&event.seq)
    {
        let insert = "INSERT INTO view.unmarked (peer, at, seq) VALUES (?1, ?2, ?3)";
        fold.execute(insert, (&event.subject, event.at, event.seq))?;
    } else if let Some(superseded) = event.decode::<DeedSuperseded>()? {
        remove(fold, &fold.event(superseded.refs.deed)?)?;
    }
    Ok(())
}

pub fn remove(fold: &Fold, deed: &Event) -> Result<()> {
    let delete = "DELETE FROM view.unmarked WHERE (peer, at, seq) = (?1, ?2, ?3)";
    fold.execute(delete, (&deed.subject, deed.at, deed.seq))?;
    Ok(())
}

/// The first unmarked commit after the card's last sighting, if enough have followed to end its era.
pub fn end_of_marks(reader: &Reader, peer: &PeerId, last_sighted: Time) -> Result<Option<Time>> {
    let following = "SELECT at FROM view.unmarked WHERE peer IN (SELECT value FROM json_each(?1))
                     AND at > ?2 AND at <= ?3 ORDER BY at LIMIT ?4";
    let params = (peers::group(reader, peer)?, last_sighted, reader.horizon(), ENDS_AN_ERA as i64);
    let times: Vec<Time> = reader.values(following, params)?;
    Ok(if times.len() == ENDS_AN_ERA { times.first().copied() } else { None })
}
