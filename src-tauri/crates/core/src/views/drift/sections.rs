//! What a self-view says of a peer's trajectory, and of who shared it.

use super::{DirectionFigures, Lane, figures};
use crate::contract::{Item, Section, Topic, quote};
use crate::kernel::prelude::*;
use crate::record::deeds::{self, RecordKind, UNATTRIBUTED};
use crate::team::peers;

/// The trajectory looks this far back from the latest deed.
const HORIZON: Span = Span::days(182);
pub const LANES_NAMED: usize = 3;
const COLLEAGUES_NAMED: usize = 8;
const DEEDS_COMPARED: usize = 40;

pub fn sections(reader: &Reader, peer: &PeerId) -> Result<Vec<Section>> {
    let recent = deeds::recent(reader, peer, RecordKind::Deed, DEEDS_COMPARED)?;
    let Some(&latest) = recent.first() else { return Ok(Vec::new()) };
    let latest_at = reader.event(latest)?.at;
    let first = deeds::first_deed_at(reader, peer)?;
    let directions = recent_directions(reader, peer)?;

    let count = text::counted(deeds::count(reader, peer)?, "deed");
    let since = first.unwrap_or(latest_at).date();
    let trajectory =
        Item::new(format!("{count} since {since}, the latest on {}.", latest_at.date()), latest);
    let lanes = lanes(&directions).into_iter().map(|text| Item::new(text, latest));
    Ok(vec![
        Section::whole(Topic::Trajectory, vec![trajectory]),
        Section::whole(Topic::Lanes, lanes.collect()),
        Section::whole(Topic::Colleagues, colleagues(reader, peer, &recent, latest_at)?),
    ])
}

/// The directions that a self-view draws its lanes from, most motion first.
pub fn recent_directions(reader: &Reader, peer: &PeerId) -> Result<Vec<DirectionFigures>> {
    let Some(latest) = deeds::recent(reader, peer, RecordKind::Deed, 1)?.pop() else {
        return Ok(Vec::new());
    };
    let horizon = Time::from_millis(deeds::week_of(reader.event(latest)?.at - HORIZON.duration()));
    let since = (deeds::first_deed_at(reader, peer)? < Some(horizon)).then_some(horizon);
    let mut directions = figures(reader, peer, since, None, None)?.directions;
    directions.retain(|figures| figures.v > 0.0 && figures.direction != UNATTRIBUTED);
    Ok(directions)
}

fn lanes(directions: &[DirectionFigures]) -> Vec<String> {
    let named = |lane: Option<Lane>| {
        let chosen = directions
            .iter()
            .filter(|figures| lane.is_none() || figures.lane == lane)
            .take(LANES_NAMED);
        Some(chosen.map(|figures| quote(&figures.direction)).collect::<Vec<_>>().join(", "))
            .filter(|list| !list.is_empty())
    };
    let shift = |figures: &&DirectionFigures| figures.r.unwrap_or_default();
    let toward = directions
        .iter()
        .filter(|figures| shift(figures) > 0.1)
        .max_by(|a, b| shift(a).total_cmp(&shift(b)));
    let from = directions
        .iter()
        .filter(|figures| shift(figures) < -0.1)
        .min_by(|a, b| shift(a).total_cmp(&shift(b)));
    let lines = [
        named(None).map(|list| format!("Recent work was mostly in {list}.")),
        from.zip(toward).map(|(from, toward)| {
            format!(
                "It last moved from {} toward {}.",
                quote(&from.direction),
                quote(&toward.direction)
            )
        }),
        named(Some(Lane::New)).map(|list| format!("New lanes: {list}.")),
        named(Some(Lane::Quiet)).map(|list| format!("Lanes gone quiet: {list}.")),
    ];
    lines.into_iter().flatten().collect()
}

/// Those who share a recent commit, then those who served the same directions in the peer's last active week.
/// Each item cites the colleague's own deed.
fn colleagues(
    reader: &Reader,
    peer: &PeerId,
    recent: &[Seq],
    latest_at: Time,
) -> Result<Vec<Item>> {
    let mut found: Vec<(PeerId, Seq, String)> = Vec::new();
    for author in deeds::co_authors(reader, peer, recent)?.into_iter().take(COLLEAGUES_NAMED) {
        found.push((
            author.card,
            author.latest,
            format!("shared {}", text::counted(author.commits, "recent commit")),
        ));
    }
    for neighbour in deeds::neighbours(reader, peer, deeds::week_of(latest_at), COLLEAGUES_NAMED)? {
        if found.iter().all(|(known, ..)| *known != neighbour.card) {
            found.push((
                neighbour.card,
                neighbour.deed,
                format!("worked in {} in the same week", quote(&neighbour.direction)),
            ));
        }
    }
    let item = |(colleague, seq, how): (PeerId, Seq, String)| {
        let name = quote(&peers::who(reader, &colleague)?.name);
        Ok(Item::new(format!("{name} {how}."), seq).naming(colleague))
    };
    found.into_iter().take(COLLEAGUES_NAMED).map(item).collect()
}
