//! What a self-view says of a peer's trajectory, and of who shared it.

use super::{DirectionFigures, Lane, figures};
use crate::deeds::{self, RecordKind, UNATTRIBUTED, WEEK};
use crate::kernel::prelude::*;
use crate::peers::{self, GROUP};
use crate::self_view::{Item, Section, Topic, quote};

/// The trajectory looks this far back from the latest deed.
const HORIZON: Span = Span::days(182);
pub const LANES_NAMED: usize = 3;
const COLLEAGUES_NAMED: usize = 8;
const DEEDS_COMPARED: usize = 40;

pub fn sections(reader: &Reader, peer: &Id) -> Result<Vec<Section>> {
    let recent = deeds::recent(reader, peer, RecordKind::Deed, DEEDS_COMPARED)?;
    let Some(&latest) = recent.first() else { return Ok(Vec::new()) };
    let latest_at = reader.event(latest)?.at;
    let first = first_deed(reader, peer)?;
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

fn first_deed(reader: &Reader, peer: &Id) -> Result<Option<Time>> {
    let first = format!(
        "SELECT at FROM view.records WHERE peer IN {GROUP} AND +kind = 'deed' AND counted ORDER BY at LIMIT 1"
    );
    Ok(reader.value(&first, [peer])?)
}

/// The directions that a self-view draws its lanes from, most motion first.
pub fn recent_directions(reader: &Reader, peer: &Id) -> Result<Vec<DirectionFigures>> {
    let Some(latest) = deeds::recent(reader, peer, RecordKind::Deed, 1)?.pop() else {
        return Ok(Vec::new());
    };
    let horizon = Time::from_millis(deeds::week_of(reader.event(latest)?.at - HORIZON.duration()));
    let since = (first_deed(reader, peer)? < Some(horizon)).then_some(horizon);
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
fn colleagues(reader: &Reader, peer: &Id, recent: &[Seq], latest_at: Time) -> Result<Vec<Item>> {
    let co_authors = format!(
        "SELECT p.root, max(other.seq), count(*) FROM json_each(?2)
         JOIN view.records own ON own.seq = value JOIN view.records other ON other.commit_key = own.commit_key
         JOIN view.peers p ON p.id = other.peer
         WHERE p.id NOT IN {GROUP} AND NOT erased AND other.counted GROUP BY p.root ORDER BY 3 DESC, 2 DESC LIMIT {COLLEAGUES_NAMED}"
    );
    let mut found: Vec<(Id, Seq, String)> = Vec::new();
    for (colleague, seq, count) in
        reader.rows::<(Id, Seq, i64)>(&co_authors, (peer, serde_json::json!(recent).to_string()))?
    {
        found.push((colleague, seq, format!("shared {}", text::counted(count, "recent commit"))));
    }
    let neighbours = format!(
        "WITH own AS MATERIALIZED (
             SELECT repository, direction FROM view.motion
             WHERE peer IN {GROUP} AND week = ?2 AND direction != '{UNATTRIBUTED}' ORDER BY v DESC, direction LIMIT 1)
         SELECT p.id, p.root, own.direction FROM own CROSS JOIN view.peers p CROSS JOIN view.motion other
             ON (other.peer, other.week, other.repository, other.direction) = (p.id, ?2, own.repository, own.direction)
         WHERE p.id NOT IN {GROUP} AND NOT erased AND v > 0 ORDER BY v DESC, born_seq LIMIT {COLLEAGUES_NAMED}"
    );
    let its_deed = "SELECT seq FROM view.records WHERE peer = ?1 AND at BETWEEN ?2 AND ?3
                    AND ?4 IN (SELECT value FROM json_each(directions)) ORDER BY at DESC LIMIT 1";
    let week = deeds::week_of(latest_at);
    for (member, colleague, direction) in
        reader.rows::<(Id, Id, String)>(&neighbours, (peer, week))?
    {
        let deed = reader.value(
            its_deed,
            (member, week, reader.moment.millis().min(week + WEEK - 1), &direction),
        )?;
        if let Some(seq) = deed.filter(|_| found.iter().all(|(known, ..)| *known != colleague)) {
            found.push((
                colleague,
                seq,
                format!("worked in {} in the same week", quote(&direction)),
            ));
        }
    }
    let item = |(colleague, seq, how): (Id, Seq, String)| {
        let name = quote(&peers::who(reader, &colleague)?.name);
        Ok(Item::new(format!("{name} {how}."), seq).naming(colleague))
    };
    found.into_iter().take(COLLEAGUES_NAMED).map(item).collect()
}
