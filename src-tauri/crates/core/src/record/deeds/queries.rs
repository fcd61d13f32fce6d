//! Typed reads of records, for the concepts that show or measure them.

use wakeline_git::Repository;

use super::{RecordKind, Row, UNATTRIBUTED, WEEK, repository_of};
use crate::kernel::prelude::*;
use crate::team::{peers, repositories};

/// Which of a card's counted records a list shows.
pub struct RecordQuery<'a> {
    pub kind: RecordKind,
    pub since: Time,
    /// The last moment that counts.
    pub through: Time,
    pub repository: Option<RepositoryId>,
    pub direction: Option<&'a str>,
    pub limit: usize,
    pub offset: u32,
}

/// In SQL, the records of one kind, through the index that suits it.
fn is_of_kind(kind: RecordKind) -> String {
    let indexed = if kind == RecordKind::Deed { "" } else { "AND kind != 'deed'" };
    format!("kind = '{kind}' {indexed}")
}

/// Newest first.
pub fn records(reader: &Reader, peer: &PeerId, query: RecordQuery) -> Result<Vec<Row>> {
    let condition = format!(
        "peer IN (SELECT value FROM json_each(?1)) AND {} AND counted
         AND at >= ?2 AND at <= ?3 AND (?4 IS NULL OR repository = ?4)
         AND (?5 IS NULL OR ?5 IN (SELECT value FROM json_each(directions)) OR (?5 = '{UNATTRIBUTED}' AND directions = '[]'))
         ORDER BY at DESC, seq DESC LIMIT ?6 OFFSET ?7",
        is_of_kind(query.kind)
    );
    let group = peers::group(reader, peer)?;
    let params = (
        group,
        query.since,
        query.through,
        query.repository,
        query.direction,
        query.limit as i64,
        query.offset,
    );
    Row::select(reader, &condition, params)
}

/// The events of the card's latest records of one kind.
pub fn recent(reader: &Reader, peer: &PeerId, kind: RecordKind, limit: usize) -> Result<Vec<Seq>> {
    let latest = format!(
        "SELECT seq FROM view.records WHERE peer IN (SELECT value FROM json_each(?1)) AND {} AND counted AND at <= ?2
         ORDER BY at DESC, seq DESC LIMIT ?3",
        is_of_kind(kind)
    );
    reader.values(&latest, (peers::group(reader, peer)?, reader.moment, limit as i64))
}

/// The card's latest deeds that served any direction, after `since` and up to `through`. Newest first.
pub fn with_directions(
    reader: &Reader,
    peer: &PeerId,
    since: Time,
    through: Time,
    limit: usize,
) -> Result<Vec<Row>> {
    let condition = "peer IN (SELECT value FROM json_each(?1)) AND at > ?2 AND at <= ?3 AND counted
                     AND +kind = 'deed' AND directions != '[]' ORDER BY at DESC, seq DESC LIMIT ?4";
    Row::select(reader, condition, (peers::group(reader, peer)?, since, through, limit as i64))
}

/// Like [`with_directions`], for the habits and self-descriptions that anyone can read.
pub fn own_words(
    reader: &Reader,
    peer: &PeerId,
    since: Time,
    through: Time,
    limit: usize,
) -> Result<Vec<Row>> {
    let condition = "peer IN (SELECT value FROM json_each(?1)) AND at > ?2 AND at <= ?3 AND counted
                     AND kind != 'deed' AND kind IN ('self-description', 'habit') ORDER BY at DESC, seq DESC";
    let mut rows = Row::select(reader, condition, (peers::group(reader, peer)?, since, through))?;
    let seqs: Vec<Seq> = rows.iter().map(|row| row.seq).collect();
    let readable = reader.seqs(Filter::among(&seqs).readable_by(None).with_text())?;
    rows.retain(|row| readable.binary_search(&row.seq).is_ok());
    rows.truncate(limit);
    Ok(rows)
}

/// The latest deeds of one wake that still stand.
pub fn of_wake(db: &Db, peer: &PeerId, wake: WakeId, limit: usize) -> Result<Vec<Seq>> {
    let latest = "SELECT seq FROM view.records WHERE seq > ?1 AND wake = ?1 AND +peer = ?2 AND +kind = 'deed'
                  AND NOT superseded ORDER BY seq DESC LIMIT ?3";
    db.values(latest, (wake, peer, limit as i64))
}

/// Every deed that a commit gave, superseded or not.
pub fn all_of_commit(db: &Db, commit_key: &str) -> Result<Vec<Seq>> {
    db.values("SELECT seq FROM view.records WHERE commit_key = ?1", [commit_key])
}

/// When this very peer last recorded anything, up to the reader's moment.
pub fn last_recorded_at(reader: &Reader, peer: &PeerId) -> Result<Option<Time>> {
    reader.value(
        "SELECT max(at) FROM view.records WHERE peer = ?1 AND at <= ?2",
        (peer, reader.moment),
    )
}

pub fn first_deed_at(reader: &Reader, peer: &PeerId) -> Result<Option<Time>> {
    let first = "SELECT at FROM view.records WHERE peer IN (SELECT value FROM json_each(?1))
                 AND +kind = 'deed' AND counted ORDER BY at LIMIT 1";
    reader.value(first, [peers::group(reader, peer)?])
}

/// When the card's first and last deed or blocker happened, from `since` up to `through`.
pub fn extent(
    reader: &Reader,
    peer: &PeerId,
    since: Time,
    through: Time,
) -> Result<(Option<Time>, Option<Time>)> {
    let group = peers::group(reader, peer)?;
    let end = |order: &str| {
        let sql = format!(
            "SELECT at FROM view.records WHERE peer IN (SELECT value FROM json_each(?1)) AND at BETWEEN ?2 AND ?3
             AND counted AND +kind IN ('deed', 'stall') ORDER BY at {order} LIMIT 1"
        );
        reader.value(&sql, (&group, since, through))
    };
    Ok((end("ASC")?, end("DESC")?))
}

/// Every direction that the card has served, by name.
pub fn directions_served(reader: &Reader, peer: &PeerId) -> Result<Vec<String>> {
    let served = "SELECT DISTINCT direction FROM view.motion
                  WHERE peer IN (SELECT value FROM json_each(?1)) AND direction != ?2 ORDER BY direction";
    reader.values(served, (peers::group(reader, peer)?, UNATTRIBUTED))
}

pub fn latest_in_direction(
    reader: &Reader,
    peer: &PeerId,
    direction: &str,
    limit: usize,
) -> Result<Vec<Seq>> {
    let latest = "SELECT seq FROM view.records WHERE peer IN (SELECT value FROM json_each(?1)) AND counted AND +kind = 'deed'
                  AND ?2 IN (SELECT value FROM json_each(directions)) ORDER BY at DESC, seq DESC LIMIT ?3";
    reader.values(latest, (peers::group(reader, peer)?, direction, limit as i64))
}

/// Another card that shares commits with a peer.
pub struct CoAuthor {
    pub card: PeerId,
    /// Its own latest deed among them.
    pub latest: Seq,
    pub commits: usize,
}

/// The cards that share the commits of these deeds of `peer`, those with the most first.
pub fn co_authors(reader: &Reader, peer: &PeerId, deeds: &[Seq]) -> Result<Vec<CoAuthor>> {
    let shared =
        "SELECT other.peer, other.seq FROM json_each(?2) JOIN view.records own ON own.seq = value
                  JOIN view.records other ON other.commit_key = own.commit_key
                  WHERE other.counted AND +other.peer NOT IN (SELECT value FROM json_each(?1))";
    let mut found: Vec<CoAuthor> = Vec::new();
    for (member, seq) in
        reader.rows::<(PeerId, Seq)>(shared, (peers::group(reader, peer)?, Json(deeds)))?
    {
        let Some(card) = peers::card_of(reader, &member)? else { continue };
        match found.iter_mut().find(|known| known.card == card) {
            Some(known) => {
                known.latest = known.latest.max(seq);
                known.commits += 1;
            }
            None => found.push(CoAuthor { card, latest: seq, commits: 1 }),
        }
    }
    found.sort_by_key(|author| std::cmp::Reverse((author.commits, author.latest)));
    Ok(found)
}

/// Another card that served a peer's main direction of some week.
pub struct Neighbour {
    pub card: PeerId,
    pub direction: String,
    /// Its latest deed there in that week.
    pub deed: Seq,
}

/// Of the `limit` peers that did most there, those with a deed by the reader's moment.
pub fn neighbours(
    reader: &Reader,
    peer: &PeerId,
    week: i64,
    limit: usize,
) -> Result<Vec<Neighbour>> {
    let group = peers::group(reader, peer)?;
    let main = "SELECT repository, direction FROM view.motion WHERE peer IN (SELECT value FROM json_each(?1))
                AND week = ?2 AND direction != ?3 ORDER BY v DESC, direction LIMIT 1";
    let Some((repository, direction)) =
        reader.row::<(String, String)>(main, (&group, week, UNATTRIBUTED))?
    else {
        return Ok(Vec::new());
    };
    let others = "SELECT peer, v FROM json_each(?1) CROSS JOIN view.motion
                  ON (peer, week, repository, direction) = (value, ?2, ?3, ?4) WHERE v > 0";
    let team = peers::group_or_team(reader, None)?;
    let mut members = Vec::new();
    for (other, motion) in
        reader.rows::<(PeerId, i64)>(others, (team, week, repository, &direction))?
    {
        if !group.contains(&other)
            && let Some(member) = peers::member(reader, &other)?
        {
            members.push((motion, member));
        }
    }
    members.sort_by_key(|(motion, member)| (-motion, member.born_seq));

    let its_deed = "SELECT seq FROM view.records WHERE peer = ?1 AND at BETWEEN ?2 AND ?3
                    AND ?4 IN (SELECT value FROM json_each(directions)) ORDER BY at DESC LIMIT 1";
    let week_end = reader.moment.millis().min(week + WEEK - 1);
    let mut neighbours = Vec::new();
    for (_, member) in members.into_iter().take(limit) {
        if let Some(deed) = reader.value(its_deed, (&member.id, week, week_end, &direction))? {
            neighbours.push(Neighbour { card: member.root, direction: direction.clone(), deed });
        }
    }
    Ok(neighbours)
}

/// The id of a repository, which is added if it is new. `history` holds its commits, oldest first, or
/// at least the first. A shallow clone and a full one differ in their first commit, but share recent ones.
pub fn register_repository(
    writer: &Writer,
    repository: &Repository,
    history: &[String],
    watch: bool,
) -> Result<RepositoryId> {
    const COMPARED_AT_EACH_END: usize = 2000;
    repositories::register(writer, repository, history.first().map(String::as_str), watch, || {
        let (oldest, rest) = history.split_at(history.len().min(COMPARED_AT_EACH_END));
        for commit in oldest.iter().chain(rest.iter().rev().take(COMPARED_AT_EACH_END)) {
            if let Some(known) = repository_of(writer, commit)? {
                return Ok(Some(known));
            }
        }
        Ok(None)
    })
}
