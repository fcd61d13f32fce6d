//! Other peers that shared a peer's commits or worked in its main direction.

use super::{UNATTRIBUTED, WEEK};
use crate::kernel::prelude::*;
use crate::team::peers;

/// Another card that shares commits with a peer.
pub struct CoAuthor {
    pub card: PeerId,
    /// Its own latest deed among them.
    pub latest: Seq,
    pub commits: usize,
}

/// The cards that share the commits of these deeds of `peer`, those with the most first.
pub fn co_authors(reader: &Reader, peer: &PeerId, deeds: &[Seq]) -> Result<Vec<CoAuthor>> {
    let shared = "
        SELECT other.peer, other.seq FROM json_each(?2) JOIN view.records own ON own.seq = value
        JOIN view.records other ON other.commit_key = own.commit_key
        WHERE other.counted AND +other.peer NOT IN (SELECT value FROM json_each(?1))";
    let group = peers::group(reader, peer)?;
    let mut found: Vec<CoAuthor> = Vec::new();
    for (member, seq) in reader.rows::<(PeerId, Seq)>(shared, (group, Json(deeds)))? {
        let Some(card) = peers::card_of(reader, &member)? else { continue };
        match found.iter_mut().find(|known| known.card == card) {
            Some(known) => {
                known.latest = known.latest.max(seq);
                known.commits += 1;
            }
            None if peers::may_be_same(reader, peer, &card)? => {}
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
        if let Some(deed) = reader.value(its_deed, (&member.id, week, week_end, &direction))?
            && !peers::may_be_same(reader, peer, &member.root)?
        {
            neighbours.push(Neighbour { card: member.root, direction: direction.clone(), deed });
        }
    }
    Ok(neighbours)
}
