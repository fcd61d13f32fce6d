//! What a self-view says of a peer's trajectory, and of who shared it.

use std::collections::HashSet;

use wakeline_trends::LANES_NAMED;

use super::{DirectionFigures, Figures, Lane, figures};
use crate::contract::{Item, Section, Topic, quote};
use crate::kernel::prelude::*;
use crate::record::deeds::{self, RecordKind, UNATTRIBUTED};
use crate::team::peers;
use crate::views::team::is_service_bot;

/// The trajectory looks this far back from the latest deed.
const HORIZON: Span = Span::days(182);
const COLLEAGUES_NAMED: usize = 8;
/// More than are named, since some are left out.
const COLLEAGUES_WEIGHED: usize = 2 * COLLEAGUES_NAMED;
const DEEDS_COMPARED: usize = 40;

pub fn sections(reader: &Reader, peer: &PeerId) -> Result<Vec<Section>> {
    let recent = deeds::recent(reader, peer, RecordKind::Deed, DEEDS_COMPARED)?;
    let Some(&latest) = recent.first() else { return Ok(Vec::new()) };
    let latest_at = reader.event(latest)?.at;
    let first = deeds::first_deed_at(reader, peer)?;
    let figures = recent_figures(reader, peer, latest_at)?;

    let count = text::counted(deeds::count(reader, peer)?, "piece of work");
    let since = first.unwrap_or(latest_at).date();
    let trajectory =
        Item::new(format!("{count} since {since}, the latest on {}.", latest_at.date()), latest);
    let lanes = name_first(leading(&figures))
        .map(|list| Item::new(format!("Recent work was mostly in {list}."), latest));
    let moves = move_lines(&figures).into_iter().map(|text| Item::new(text, latest));
    Ok(vec![
        Section::whole(Topic::Trajectory, vec![trajectory]),
        Section::whole(Topic::Lanes, Vec::from_iter(lanes)),
        Section::whole(Topic::Moves, moves.collect()),
        Section::whole(Topic::Colleagues, colleagues(reader, peer, &recent, latest_at)?),
    ])
}

/// The directions in which a self-view says that recent work mostly was.
pub fn leading_lanes(reader: &Reader, peer: &PeerId) -> Result<Vec<DirectionFigures>> {
    let Some(latest) = deeds::recent(reader, peer, RecordKind::Deed, 1)?.pop() else {
        return Ok(Vec::new());
    };
    let figures = recent_figures(reader, peer, reader.event(latest)?.at)?;
    Ok(leading(&figures).cloned().collect())
}

fn recent_figures(reader: &Reader, peer: &PeerId, latest_at: Time) -> Result<Figures> {
    let horizon = Time::from_millis(deeds::week_of(latest_at - HORIZON.duration()));
    let goes_further_back = deeds::first_deed_at(reader, peer)? < Some(horizon);
    let since = if goes_further_back { Some(horizon) } else { None };
    figures(reader, peer, since, None, None)
}

/// Those with most motion that have not gone quiet.
fn leading(figures: &Figures) -> impl Iterator<Item = &DirectionFigures> {
    let is_live = |lane: &&DirectionFigures| {
        lane.v > 0.0 && lane.direction != UNATTRIBUTED && lane.lane != Some(Lane::Quiet)
    };
    figures.directions.iter().filter(is_live).take(LANES_NAMED)
}

fn move_lines(figures: &Figures) -> Vec<String> {
    let mut lines = Vec::new();
    if let Some(last) = figures.moves.last() {
        lines.push(format!("It last moved {}, around {}.", last.heading(quote), last.at.date()));
    }
    for (lane, heading) in [(Lane::New, "New lanes"), (Lane::Quiet, "Lanes gone quiet")] {
        let lanes = figures.directions.iter().filter(|direction| direction.lane == Some(lane));
        if let Some(list) = name_first(lanes) {
            lines.push(format!("{heading}: {list}."));
        }
    }
    lines
}

/// The first few as a list of quotes, if there are any.
fn name_first<'a>(directions: impl Iterator<Item = &'a DirectionFigures>) -> Option<String> {
    let mut names = Vec::new();
    for figures in directions.take(LANES_NAMED) {
        // Two repositories may have a folder of one name.
        let name = quote(&figures.direction);
        if !names.contains(&name) {
            names.push(name);
        }
    }
    if names.is_empty() { None } else { Some(names.join(", ")) }
}

struct Colleague {
    card: PeerId,
    deed: Seq,
    /// To be read after its name.
    how: String,
}

/// Those who share a recent commit, then those who served the same directions in the peer's last active week.
/// Each item cites the colleague's own deed. A name is listed once, and a service's bot not at all.
fn colleagues(
    reader: &Reader,
    peer: &PeerId,
    recent: &[Seq],
    latest_at: Time,
) -> Result<Vec<Item>> {
    let mut found = Vec::new();
    for author in deeds::co_authors(reader, peer, recent)?.into_iter().take(COLLEAGUES_WEIGHED) {
        let how = format!("shared {}", text::counted(author.commits, "recent commit"));
        found.push(Colleague { card: author.card, deed: author.latest, how });
    }
    let week = deeds::week_of(latest_at);
    for neighbour in deeds::neighbours(reader, peer, week, COLLEAGUES_WEIGHED)? {
        let how = format!("worked in {} in the same week", quote(&neighbour.direction));
        found.push(Colleague { card: neighbour.card, deed: neighbour.deed, how });
    }
    let mut names = HashSet::new();
    let mut items = Vec::new();
    for Colleague { card, deed, how } in found {
        let name = peers::who(reader, &card)?.name;
        if !is_service_bot(&name) && names.insert(name.to_lowercase()) {
            items.push(Item::new(format!("{} {how}.", quote(&name)), deed).naming(card));
        }
    }
    items.truncate(COLLEAGUES_NAMED);
    Ok(items)
}
