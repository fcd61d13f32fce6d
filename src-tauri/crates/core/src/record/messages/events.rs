//! The events of sending, handing over and delivering. The subject of each is the recipient.

use crate::kernel::prelude::*;
use crate::team::peers;

/// The most bytes in a message or a note. With a self-view, one still fits in a hook's answer.
const SIZE_LIMIT: usize = 4000;

/// The text of a message or a note, checked. `what` names it in an error.
pub fn words(what: &str, text: &str) -> Result<String> {
    let size = text.trim().len();
    if size > SIZE_LIMIT {
        let cause = format!("{what} has {size} bytes, and the limit is {SIZE_LIMIT}");
        return Err(Code::TooLarge.because(cause).hint("Put it in a file, and send the path."));
    }
    text::prose(what, text)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum ExchangeKind {
    Message,
    Handover,
}
named_variants!(ExchangeKind);

/// Its actor is the sender.
#[derive(Serialize, Deserialize)]
pub struct MessageSent {}

impl Kind for MessageSent {
    const NAME: &str = "message.sent";
    const ACTORS_WORDS: bool = true;
    type Subject = PeerId;
    type Body = Text;

    fn tell(entry: &Entry<Self>, reader: &Reader) -> Result<Told> {
        let sender = peers::whoever(reader, &entry.actor)?.name;
        Told::new("was sent a message", format!("{sender}: {}", entry.text(|body| &body.text)))
    }

    fn searchable(message: Text) -> Option<String> {
        Some(message.text)
    }
}

/// Its actor is the operator or the peer that gave the work. The body is the note, which may be empty.
#[derive(Serialize, Deserialize)]
pub struct WorkHanded {
    pub from: PeerId,
    /// The giver's last wake, which says where the work is.
    pub wake: Option<WakeId>,
    pub commitments: Vec<Seq>,
    /// The event that carried the giver's task along.
    pub task: Option<Seq>,
}

impl Kind for WorkHanded {
    const NAME: &str = "work.handed";
    const ACTORS_WORDS: bool = true;
    type Subject = PeerId;
    type Body = Text;

    fn tell(entry: &Entry<Self>, reader: &Reader) -> Result<Told> {
        let giver = peers::who(reader, &entry.refs.from)?.name;
        let text = match &entry.body {
            Some(note) if !note.text.is_empty() => format!("From {giver}: {}", note.text),
            _ => format!("From {giver}"),
        };
        Told::new("took over work", text)
    }

    fn searchable(note: Text) -> Option<String> {
        Some(note.text)
    }
}

#[derive(Serialize, Deserialize)]
pub struct MessageDelivered {
    /// Messages and handovers.
    pub messages: Vec<Seq>,
    /// The readings of claims that it was told of.
    pub notices: Vec<Seq>,
}

impl Kind for MessageDelivered {
    const NAME: &str = "message.delivered";
    type Subject = PeerId;
    type Body = Empty;

    fn tell(entry: &Entry<Self>, _: &Reader) -> Result<Told> {
        let mut counts = Vec::new();
        for (seqs, noun) in [(&entry.refs.messages, "message"), (&entry.refs.notices, "notice")] {
            if !seqs.is_empty() {
                counts.push(text::counted(seqs.len(), noun));
            }
        }
        Told::new("received", counts.join(" and "))
    }
}
