//! Commitments that one peer made for another.

use super::text_at;
use crate::contract::{Item, Section, Topic, Who, quote};
use crate::kernel::prelude::*;
use crate::team::peers;

/// The peers are the very ones of the event, which may since have been linked into others.
pub struct Owed {
    pub seq: Seq,
    pub at: Time,
    pub by: PeerId,
    pub to: PeerId,
    pub is_open: bool,
}
from_row!(Owed { seq, at, by, to, is_open });

/// Those that were open at some time from `?1` up to `?2`.
const OWED: &str = r#"
    SELECT seq, at, peer AS "by", owed_to AS "to", closed_at > ?2 AS is_open FROM view.pledges
    WHERE owed_to NOT NULL AND closed_at > ?1 AND at <= ?2"#;

/// Every one that was open at some time from `since` up to the reader's moment, newest first.
pub fn owed_between(reader: &Reader, since: Time) -> Result<Vec<Owed>> {
    let mut owed: Vec<Owed> = reader.rows(OWED, (since, reader.moment))?;
    owed.sort_by_key(|commitment| -commitment.seq);
    Ok(owed)
}

/// The open ones between this card and another that is not erased, newest first.
fn open_with(reader: &Reader, peer: &PeerId) -> Result<Vec<Owed>> {
    let in_team = owed_between(reader, reader.moment)?;
    if in_team.is_empty() {
        return Ok(in_team);
    }
    let group = peers::group(reader, peer)?;
    let mut open = Vec::new();
    for owed in in_team {
        if group.contains(&owed.by) != group.contains(&owed.to)
            && !peers::is_erased(reader, &owed.by)?
            && !peers::is_erased(reader, &owed.to)?
        {
            open.push(owed);
        }
    }
    Ok(open)
}

/// An open commitment of one peer for another.
#[derive(Serialize, JsonSchema)]
pub struct Promise {
    pub seq: Seq,
    pub at: Time,
    /// Its first line.
    pub text: String,
    pub by: Who,
    pub to: Who,
}

/// The newest that a card made or is owed, and how many more there are.
pub fn promises(reader: &Reader, peer: &PeerId, limit: usize) -> Result<(Vec<Promise>, usize)> {
    let open = open_with(reader, peer)?;
    let mut shown = Vec::new();
    for Owed { seq, at, by, to, .. } in open.iter().take(limit) {
        shown.push(Promise {
            seq: *seq,
            at: *at,
            text: text::headline(&text_at(reader, *seq)?),
            by: peers::who(reader, by)?,
            to: peers::who(reader, to)?,
        });
    }
    Ok((shown, open.len().saturating_sub(limit)))
}

/// What others have promised to this peer. Its own promises are among its commitments.
pub(super) fn section(reader: &Reader, peer: &PeerId) -> Result<Section> {
    let group = peers::group(reader, peer)?;
    let mut owed = open_with(reader, peer)?;
    owed.retain(|commitment| group.contains(&commitment.to));
    let item = |commitment: &Owed| {
        let name = quote(&peers::who(reader, &commitment.by)?.name);
        let text = quote(&text_at(reader, commitment.seq)?);
        let line = format!("{} {name} took on {text}", commitment.at.date());
        Ok(Item::new(line, commitment.seq).naming(commitment.by.clone()))
    };
    Section::lazy(Topic::Owed, owed.len(), owed.iter().map(item))
}
