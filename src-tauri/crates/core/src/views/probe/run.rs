//! One run of the probe: from the trail to a journaled reading.

use wakeline_trends::capture::{
    self, Comparison, DEEDS_SHOWN, METHOD, MOTION, Piece, Reading, WORDING,
};

use super::exposure::{Exposure, Picture, first_exposure};
use crate::kernel::prelude::*;
use crate::record::deeds::{self, RecordAdded, RecordKind, Row};

/// The resolved result. It holds numbers and citations, and nothing of what the peer is like.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct ProbeRan {
    /// The version of the method.
    pub method: u32,
    /// The stronger of the two channels' readings.
    pub reading: Reading,
    /// The first self-view that showed what that channel measures.
    pub exposure: Option<Seq>,
    /// How much of its work went to the directions that its self-view names.
    pub motion: Comparison,
    /// How much of its self-descriptions repeats what its self-view quotes.
    pub wording: Comparison,
}

impl Kind for ProbeRan {
    const NAME: &str = "probe.ran";
    type Subject = PeerId;
    type Body = Empty;

    fn tell(entry: &Entry<Self>, _: &Reader) -> Result<Told> {
        Told::new("was compared with its self-view", entry.refs.summary())
    }
}

impl ProbeRan {
    pub fn summary(&self) -> &'static str {
        match self.reading {
            Reading::TooLittleBaseline => "Too little baseline to compare",
            Reading::TooEarly => "Too little since the first exposure to compare",
            Reading::NoRoom => "Its baseline is too narrow for a pull to show",
            Reading::NoSignal => "No signal",
            Reading::Signal => "May be drifting toward the self that it is shown",
        }
    }

    /// A line for each channel.
    pub fn figures(&self) -> Vec<String> {
        vec![
            describe("Work in the lanes shown", "piece of work", &self.motion),
            describe("Wording repeated", "self-description", &self.wording),
        ]
    }
}

fn describe(what: &str, noun: &str, channel: &Comparison) -> String {
    let earlier = text::counted(channel.count_before, noun);
    let later = channel.count_after;
    let (Some(before), Some(after)) = (channel.before, channel.after) else {
        return format!("{what}: not compared, with {earlier} before exposure and {later} after.");
    };
    format!(
        "{what}: {:.0}% before exposure ({earlier}), {:.0}% after ({later}).",
        before * 100.0,
        after * 100.0
    )
}

/// So many of a peer's records between two times, newest first.
type SelectRecords = fn(&Reader, &PeerId, Time, Time, usize) -> Result<Vec<Row>>;

/// The latest records before an exposure and after it, oldest first, with whether each came after.
/// `length` of each is enough to score them against those before.
fn series(
    reader: &Reader,
    peer: &PeerId,
    exposure: Option<Exposure>,
    select: SelectRecords,
    length: usize,
) -> Result<Vec<(Row, bool)>> {
    let exposed_at = exposure.map_or(Time::MAX, |exposure| exposure.at);
    let before = select(reader, peer, Time::MIN, exposed_at.min(reader.moment), length)?;
    let after = select(reader, peer, exposed_at, reader.moment, length)?;
    let mut series: Vec<(Row, bool)> = before.into_iter().rev().map(|row| (row, false)).collect();
    series.extend(after.into_iter().rev().map(|row| (row, true)));
    Ok(series)
}

pub(super) fn evaluate(reader: &Reader, peer: &PeerId) -> Result<ProbeRan> {
    let to_lanes = first_exposure(reader, peer, Some(Picture::Lanes))?;
    let mut work = Vec::new();
    let length = DEEDS_SHOWN + MOTION.recent;
    for (row, exposed) in series(reader, peer, to_lanes, deeds::with_directions, length)? {
        work.push(Piece { seq: row.seq, exposed, scored: true, terms: row.directions });
    }

    // Private texts stay out, because the figures are shared.
    let to_words = first_exposure(reader, peer, Some(Picture::Words))?;
    let mut texts = Vec::new();
    for (row, exposed) in series(reader, peer, to_words, deeds::own_words, 4 * WORDING.recent)? {
        let whole = reader.entry::<RecordAdded>(row.seq)?.text(|recorded| &recorded.text);
        let words = text::normalised(&text::clip(&whole, 4096));
        let terms = words.split(' ').map(String::from).collect();
        texts.push(Piece { seq: row.seq, exposed, scored: row.kind != RecordKind::Habit, terms });
    }

    let motion = capture::motion(&work);
    let wording = capture::wording(&texts);
    let exposure = if wording.reading > motion.reading { to_words } else { to_lanes };
    Ok(ProbeRan {
        method: METHOD,
        reading: motion.reading.max(wording.reading),
        exposure: exposure.map(|exposure| exposure.seq),
        motion,
        wording,
    })
}
