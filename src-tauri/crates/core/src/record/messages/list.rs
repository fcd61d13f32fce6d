//! `message list`, and the typed read of who reached whom.

use super::{ExchangeKind, MessageSent, WorkHanded};
use crate::contract::Who;
use crate::kernel::prelude::*;
use crate::kernel::{ERASED, REDACTED};
use crate::team::peers;

/// List messages and handovers, and whether each has been delivered
#[derive(Args, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ListMessages {
    /// Only those that this peer sent or was sent
    #[arg(long)]
    pub peer: Option<String>,
    /// The most to list [default: 50]
    #[arg(long, value_name = "N")]
    pub limit: Option<u32>,
}

#[derive(Serialize, JsonSchema)]
pub struct MessageList {
    /// Newest first.
    pub messages: Vec<Message>,
    /// How many older ones there are.
    pub omitted: usize,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Message {
    pub seq: Seq,
    pub at: Time,
    pub kind: ExchangeKind,
    /// The peer or the operator who sent it.
    pub from: Who<Id>,
    pub from_operator: bool,
    pub to: Who,
    /// For a handover, the peer whose work it gave.
    pub work_of: Option<Who>,
    /// For a handover, its note.
    pub text: String,
    /// False once it is delivered, or erased.
    pub queued: bool,
    pub delivered_at: Option<Time>,
}

struct Row {
    seq: Seq,
    at: Time,
    kind: ExchangeKind,
    recipient: PeerId,
    sender: Id,
    by_operator: bool,
    giver: Option<PeerId>,
    queued: bool,
    delivered_at: Option<Time>,
}
from_row!(Row { seq, at, kind, recipient, sender, by_operator, giver, queued, delivered_at });

const COLUMNS: &str = "seq, at, kind, recipient, sender, by_operator, giver, queued, delivered_at";
const OF_PEERS: &str = "
    FROM view.messages WHERE recipient IN (SELECT value FROM json_each(?1))
        OR sender IN (SELECT value FROM json_each(?1)) OR giver IN (SELECT value FROM json_each(?1))";

impl Operation for ListMessages {
    const NAME: &str = "message.list";
    const ACCESS: Access = Access::Read;
    const EXAMPLE: &str = "message list --peer heron";
    type Data = MessageList;

    fn run(self, call: &Call) -> Result<MessageList> {
        let limit = page_size(self.limit, 50)?;
        call.read(|reader| {
            let peer = match &self.peer {
                Some(typed) => Some(peers::resolve(reader, typed)?),
                None => None,
            };
            let group = peers::group_or_team(reader, peer.as_ref())?;
            let total = reader.count(&format!("SELECT count(*) {OF_PEERS}"), [&group])? as usize;
            let newest = format!("SELECT {COLUMNS} {OF_PEERS} ORDER BY seq DESC LIMIT ?2");
            let mut messages = Vec::new();
            for row in reader.rows(&newest, (&group, limit as i64))? {
                messages.push(message(reader, row)?);
            }
            Ok(MessageList { omitted: total - messages.len(), messages })
        })
    }
}

fn message(reader: &Reader, row: Row) -> Result<Message> {
    let body = match row.kind {
        ExchangeKind::Message => reader.entry::<MessageSent>(row.seq)?.body,
        ExchangeKind::Handover => reader.entry::<WorkHanded>(row.seq)?.body,
    };
    let text = match body {
        Some(body) => body.text,
        None if reader.is_body_erased(row.seq)? => ERASED.to_owned(),
        None => REDACTED.to_owned(),
    };
    let work_of = match &row.giver {
        Some(giver) => Some(peers::who(reader, giver)?),
        None => None,
    };
    Ok(Message {
        seq: row.seq,
        at: row.at,
        kind: row.kind,
        from: peers::whoever(reader, &row.sender)?,
        from_operator: row.by_operator,
        to: peers::who(reader, &row.recipient)?,
        work_of,
        text,
        queued: row.queued,
        delivered_at: row.delivered_at,
    })
}

/// A message or a handover, without its text.
pub struct Exchange {
    pub seq: Seq,
    pub at: Time,
    pub kind: ExchangeKind,
    /// The peer that sent the message or gave the work. None for the operator's message.
    pub from: Option<PeerId>,
    pub to: PeerId,
}
from_row!(Exchange { seq, at, kind, from, to });

/// The newest `limit` from `since` up to the reader's moment, newest first.
pub fn exchanges(reader: &Reader, since: Time, limit: usize) -> Result<Vec<Exchange>> {
    let between = r#"
        SELECT seq, at, kind, coalesce(giver, iif(by_operator, NULL, sender)) AS "from", recipient AS "to"
        FROM view.messages WHERE at >= ?1 AND at <= ?2 ORDER BY seq DESC LIMIT ?3"#;
    reader.rows(between, (since, reader.moment, limit as i64))
}
