//! When a peer was first shown its lanes, and its own words. The probe compares before with after.

use wakeline_trends::capture::MOTION;

use super::baseline::baseline_until;
use crate::contract::Topic;
use crate::kernel::prelude::*;
use crate::record::boots::{SelfDelivered, Shown};
use crate::record::deeds::{self, Direction, WEEK, WHOLE};
use crate::team::peers;

/// A kind of thing that a self-view shows, and that a peer may grow into.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Picture {
    Lanes,
    /// Habits and self-descriptions.
    Words,
}
named_variants!(Picture);

/// The first self-view that showed a picture.
#[derive(Clone, Copy)]
pub(super) struct Exposure {
    pub seq: Seq,
    pub at: Time,
}
from_row!(Exposure { seq, at });

/// With no `picture`, the first that showed either.
pub(super) fn first_exposure(
    reader: &Reader,
    peer: &PeerId,
    picture: Option<Picture>,
) -> Result<Option<Exposure>> {
    let first = "SELECT seq, at FROM view.exposures WHERE peer IN (SELECT value FROM json_each(?1))
                 AND at <= ?2 AND (?3 IS NULL OR picture = ?3) ORDER BY seq LIMIT 1";
    reader.row(first, (peers::group(reader, peer)?, reader.moment, picture))
}

pub(super) fn fold(fold: &Fold, boot: &Entry<SelfDelivered>) -> Result<()> {
    let shown = match boot.refs.shown {
        Some(shown) => shown,
        // A self-view that does not say showed all that there was, outside a baseline period.
        None => {
            let is_whole = super::baseline::period_end(fold, &boot.subject, boot.at)?.is_none();
            Shown { lanes: is_whole, words: is_whole }
        }
    };
    let first =
        "INSERT OR IGNORE INTO view.exposures (peer, picture, seq, at) VALUES (?1, ?2, ?3, ?4)";
    for (picture, is_shown) in [(Picture::Lanes, shown.lanes), (Picture::Words, shown.words)] {
        if is_shown {
            fold.execute(first, (&boot.subject, picture, boot.seq, boot.at))?;
        }
    }
    Ok(())
}

/// How many more deeds with directions a peer needs before its self-view names its lanes.
pub(super) fn deeds_to_baseline(reader: &Reader, peer: &PeerId) -> Result<usize> {
    if first_exposure(reader, peer, Some(Picture::Lanes))?.is_some() {
        return Ok(0);
    }
    let mut units = 0;
    let so_far = (Time::MIN, reader.moment.min(reader.horizon()));
    for ((_, direction), (motion, _)) in deeds::measure(reader, peer, so_far, WEEK)? {
        if direction != Direction::unattributed() {
            units += motion;
        }
    }
    Ok(MOTION.baseline().saturating_sub((units / WHOLE) as usize))
}

/// The topics that the peer's self-view leaves out for now.
pub fn withheld_topics(reader: &Reader, peer: &PeerId) -> Result<&'static [Topic]> {
    use Topic::{Growth, Habits, Lanes, Moves, Rituals, SelfDescriptions};
    if baseline_until(reader, peer)?.is_some() {
        return Ok(&[Habits, Rituals, SelfDescriptions, Growth, Lanes, Moves]);
    }
    if deeds_to_baseline(reader, peer)? > 0 {
        return Ok(&[Lanes]);
    }
    Ok(&[])
}
