//! What a self-view says of the work that its peer was handed, or handed on.

use super::WorkHanded;
use crate::contract::{Item, Section, Topic, quote};
use crate::kernel::prelude::*;
use crate::record::activity;
use crate::record::claims::{self, Aspect};
use crate::team::{leases, peers};

/// How long after its delivery a handover is still shown. Its commitments stay until they are closed.
const SHOWN_FOR: Span = Span::days(14);
const OFFERED: i64 = 3;

/// Whether the peer's work was handed to another after the event `since`.
pub fn was_handed_since(reader: &Reader, peer: &PeerId, since: Seq) -> Result<bool> {
    let handed = "SELECT 1 FROM view.messages
                  WHERE giver IN (SELECT value FROM json_each(?1)) AND seq > ?2 AND at <= ?3";
    reader.exists(handed, (peers::group(reader, peer)?, since, reader.moment))
}

pub(super) fn section(reader: &Reader, peer: &PeerId) -> Result<Section> {
    let group = peers::group(reader, peer)?;
    let recent = "
        SELECT seq FROM view.messages
        WHERE (giver IN (SELECT value FROM json_each(?1)) OR recipient IN (SELECT value FROM json_each(?1)))
            AND kind = 'handover' AND at <= ?2 AND (queued OR coalesce(delivered_at, at) > ?3)
        ORDER BY seq DESC LIMIT ?4";
    let oldest = reader.now() - SHOWN_FOR.duration();
    let mut items = Vec::new();
    for seq in reader.values(recent, (&group, reader.moment, oldest, OFFERED))? {
        let handed = reader.entry::<WorkHanded>(seq)?;
        if group.contains(&handed.subject) {
            items.extend(taken_over(reader, &handed)?);
        } else {
            let taker = quote(&peers::who(reader, &handed.subject)?.name);
            let line = format!("{}: its open work went to {taker}", handed.at.date());
            items.push(Item::new(line, seq).naming(handed.subject));
        }
    }
    Ok(Section::whole(Topic::Handed, items))
}

fn taken_over(reader: &Reader, handed: &Entry<WorkHanded>) -> Result<Vec<Item>> {
    let giver = &handed.refs.from;
    let by_operator = OperatorId::from_id(&handed.actor).is_some();
    let line = format!(
        "{}: took over the open work of {}, from {}",
        handed.at.date(),
        quote(&peers::who(reader, giver)?.name),
        if by_operator { "the operator" } else { "that peer" },
    );
    let item = match &handed.body {
        Some(note) if !note.text.is_empty() => {
            Item::with_long_quote(&format!("{line}, with the note"), &note.text, handed.seq)
        }
        _ => Item::new(line, handed.seq),
    };
    let mut items = vec![item.naming(giver.clone())];
    if let Some(wake) = handed.refs.wake
        && let Some(place) = whereabouts(&reader.at(handed.at), giver, wake)?
    {
        items.push(Item::new(place, handed.seq).naming(giver.clone()).quoting([wake.seq()]));
    }
    Ok(items)
}

/// Where the giver's work was at the reader's moment, and what was open there.
fn whereabouts(reader: &Reader, giver: &PeerId, wake: WakeId) -> Result<Option<String>> {
    let presence = activity::presence(reader, &leases::wake(reader, wake)?)?;
    let Some(tree) = presence.worktree else { return Ok(None) };
    let mut line = format!("That work was in {}", quote(&tree.display().to_string()));
    if let Some(branch) = presence.branch {
        line += &format!(", on branch {}", quote(&branch));
    }
    let mut open = Vec::new();
    if claims::is_open(reader, giver, Aspect::Merge)? {
        open.push("unmerged commits");
    }
    if claims::is_open(reader, giver, Aspect::Uncommitted)? {
        open.push("uncommitted files");
    }
    if !open.is_empty() {
        line += &format!(", with {}", open.join(" and "));
    }
    Ok(Some(line))
}
