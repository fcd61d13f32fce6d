//! A message is delivered once, so the run after a crash would not know what the operator had
//! written about the task. The self-view lists those messages among the follow-ups.

use super::MessageSent;
use crate::contract::{Item, Section, Topic};
use crate::kernel::prelude::*;
use crate::record::intent;
use crate::team::peers;

const OFFERED: i64 = 6;

pub(super) fn section(reader: &Reader, peer: &PeerId) -> Result<Section> {
    let mut items = Vec::new();
    let Some(task) = intent::of_peer(reader, peer)?.task else {
        return Ok(Section::whole(Topic::FollowUps, items));
    };
    let delivered = "SELECT seq FROM view.messages
                     WHERE recipient IN (SELECT value FROM json_each(?1)) AND kind = 'message'
                         AND by_operator AND at >= ?2 AND delivered_at <= ?3
                     ORDER BY seq DESC LIMIT ?4";
    let group = peers::group(reader, peer)?;
    for seq in reader.values(delivered, (group, task.at, reader.moment, OFFERED))? {
        if let Some(message) = reader.entry::<MessageSent>(seq)?.body {
            items.push(Item::with_long_quote("The operator wrote:", &message.text, seq));
        }
    }
    Ok(Section::whole(Topic::FollowUps, items))
}
