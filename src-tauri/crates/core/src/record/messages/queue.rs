//! What has been sent to each peer, what of it is still queued, and how much more may be sent.

use super::{ExchangeKind, MessageDelivered, MessageSent, WorkHanded};
use crate::kernel::prelude::*;
use crate::team::peers;

/// The most that one sender may have queued for one peer.
const QUEUE_LIMIT: i64 = 50;
/// The most that a peer may send within [`RATE_WINDOW`], so that two cannot keep each other busy.
const RATE_LIMIT: i64 = 20;
const RATE_WINDOW: Span = Span::minutes(10);

/// `sender` is the event's actor, and `giver` the peer whose work a handover gives.
/// `queued` ends with a delivery, or with the erasure of the text.
pub(super) const TABLES: &str = "
    CREATE TABLE view.messages (
        seq INTEGER PRIMARY KEY, kind TEXT NOT NULL, at INTEGER NOT NULL, recipient TEXT NOT NULL,
        sender TEXT NOT NULL, by_operator INTEGER NOT NULL, giver TEXT,
        queued INTEGER NOT NULL, delivered_at INTEGER
    );
    CREATE INDEX view.messages_by_recipient ON view.messages (recipient, queued);
    CREATE INDEX view.messages_by_sender ON view.messages (sender, at);
    CREATE INDEX view.messages_by_giver ON view.messages (giver) WHERE giver NOT NULL;
    CREATE TABLE view.noticed (reading INTEGER PRIMARY KEY);
";

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct MessageSettings {
    /// Lets a peer's message wake an idle agent or prolong its turn, as the operator's does.
    peers_wake: bool,
}

impl Setting for MessageSettings {
    const KEY: &str = "messages";
}

pub(super) fn fold(fold: &Fold, event: &Event) -> Result<()> {
    if event.is::<MessageSent>() {
        add(fold, event, ExchangeKind::Message, None)?;
    } else if let Some(handed) = event.decode::<WorkHanded>()? {
        add(fold, event, ExchangeKind::Handover, Some(handed.refs.from))?;
    } else if let Some(Entry { at, refs, .. }) = event.decode::<MessageDelivered>()? {
        fold.execute(
            "UPDATE view.messages SET queued = 0, delivered_at = ?2
             WHERE seq IN (SELECT value FROM json_each(?1))",
            (Json(refs.messages), at),
        )?;
        let noticed =
            "INSERT OR IGNORE INTO view.noticed (reading) SELECT value FROM json_each(?1)";
        fold.execute(noticed, [Json(refs.notices)])?;
    }
    Ok(())
}

fn add(fold: &Fold, event: &Event, kind: ExchangeKind, giver: Option<PeerId>) -> Result<()> {
    let by_operator = OperatorId::from_id(&event.actor()).is_some();
    let is_queued = event.body.is_some();
    fold.execute(
        "INSERT INTO view.messages (seq, kind, at, recipient, sender, by_operator, giver, queued)
         VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8)",
        (event.seq, kind, event.at, &event.subject, &event.actor, by_operator, giver, is_queued),
    )?;
    Ok(())
}

pub(super) fn forget(fold: &Fold, event: &Event) -> Result<()> {
    if event.is::<MessageSent>() || event.is::<WorkHanded>() {
        fold.execute("UPDATE view.messages SET queued = 0 WHERE seq = ?1", [event.seq])?;
    }
    Ok(())
}

/// A message or a handover that has yet to reach its peer.
pub struct Queued {
    pub seq: Seq,
    pub at: Time,
    by_operator: bool,
}
from_row!(Queued { seq, at, by_operator });

/// The operator's come first, and then the oldest.
pub(super) fn queued(db: &Db, peer: &PeerId) -> Result<Vec<Queued>> {
    let queued = "SELECT seq, at, by_operator FROM view.messages
                  WHERE recipient IN (SELECT value FROM json_each(?1)) AND queued = 1
                  ORDER BY by_operator DESC, seq";
    db.rows(queued, [peers::group(db, peer)?])
}

pub fn has_queued(db: &Db, peer: &PeerId) -> Result<bool> {
    Ok(!queued(db, peer)?.is_empty())
}

/// Those of the queued that may wake the peer's agent or prolong its turn.
/// A model takes either for its user's doing.
pub fn urgent(reader: &Reader, peer: &PeerId) -> Result<Vec<Queued>> {
    let mut queued = queued(reader, peer)?;
    // A config that cannot be read gives no such leave, and must not fail a hook.
    if !reader.setting::<MessageSettings>().is_ok_and(|settings| settings.peers_wake) {
        queued.retain(|message| message.by_operator);
    }
    Ok(queued)
}

pub(super) fn was_noticed(db: &Db, reading: Seq) -> Result<bool> {
    db.exists("SELECT 1 FROM view.noticed WHERE reading = ?1", [reading])
}

/// Refuses one more message or handover from the caller, if it is over a limit.
pub fn expect_room(writer: &Writer, recipient: &PeerId) -> Result<()> {
    let sender = writer.actor()?;
    let waiting = "SELECT count(*) FROM view.messages
                   WHERE recipient IN (SELECT value FROM json_each(?1)) AND queued = 1 AND sender = ?2";
    if writer.count(waiting, (peers::group(writer, recipient)?, &sender))? >= QUEUE_LIMIT {
        let cause =
            format!("this peer has {QUEUE_LIMIT} of your messages queued, which is the limit");
        return Err(Code::TooLarge.because(cause).hint("Send it when those have been delivered."));
    }
    if writer.caller().is_none() {
        return Ok(());
    }
    let recent = "SELECT count(*) FROM view.messages WHERE sender = ?1 AND at > ?2 AND at <= ?3";
    let since = writer.now() - RATE_WINDOW.duration();
    if writer.count(recent, (&sender, since, writer.latest_reading()))? >= RATE_LIMIT {
        let cause = format!("a peer may send {RATE_LIMIT} messages in {RATE_WINDOW}");
        return Err(Code::TooLarge.because(cause).hint("Send it later."));
    }
    Ok(())
}
